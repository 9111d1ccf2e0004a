// The proofs that the protocols share. tests/cli/proof_model.py has provers that cheat.
#include "protocols/proofs/knowledge.hpp"
#include "protocols/proofs/shuffle.hpp"
#include "protocols/proofs/sigma.hpp"
#include "support.hpp"

namespace pkx::test {
namespace {

using Indices = std::vector<std::size_t>;

const proofs::Context here{"scheme", {1}, {2}};
const std::array<proofs::Context, 3> elsewhere{
    {{"other", {1}, {2}}, {"scheme", {3}, {2}}, {"scheme", {1}, {3}}}};

template <class Action>
void in_each_group(const Action& action) {
    const std::string scheme = GENERATE(from_range(protocol_schemes));
    CAPTURE(scheme);
    Rng rng = seeded(1);
    elgamal::visit_group(find_scheme(scheme), [&](const auto& group) { action(group, rng); });
}

/// Changes one bit in each stretch of `step` bytes in turn, and then the length.
template <class Verify>
void require_no_change_passes(const Bytes& proof, std::size_t step, const Verify& verify) {
    std::vector<Bytes> changed{Bytes(proof.begin(), proof.end() - 1), proof};
    changed.back().push_back(0);
    for (std::size_t at = 0; at < proof.size(); at += step) changed.emplace_back(proof)[at] ^= 2;
    for (const Bytes& bytes : changed) {
        bool passes = false;
        (void)cause_of([&] { return passes = verify(bytes); });
        REQUIRE(!passes);
    }
}

TEST_CASE("a statement is proved by any true alternative, and by no false one") {
    in_each_group([]<class G>(const G& group, Rng& rng) {
        const ScalarField& field = group.scalars();
        const Scalar x = field.random(rng);
        const Scalar y = field.random(rng);
        const auto h = group.hash_to_element(Hash("h"));
        // One of three values is g^x, and another value is g^x h^y.
        const auto statement = [&](std::size_t true_branch) {
            proofs::Statement<G> s(group);
            const auto g = s.add(group.generator());
            proofs::Clause one_of;
            for (std::size_t i = 0; i < 3; ++i) {
                one_of.push_back(
                    {{s.add(i == true_branch ? power(group, group.generator(), x) : h), {{g, 0}}}});
            }
            s.require_one_of(one_of);
            s.require({{s.add(product(group, {{group.generator(), x}, {h, y}})),
                        {{g, 0}, {s.add(h), 1}}}});
            return s;
        };
        const Hash binding = here.hash("test");
        const auto prove = [&](std::size_t true_branch, std::size_t claimed, const Scalar& second) {
            const std::array<proofs::Witness, 2> witnesses{{{{x}, claimed}, {{x, second}}}};
            return statement(true_branch).prove(binding, witnesses, rng);
        };
        std::vector<proofs::Check<G>> checks;
        for (std::size_t i = 0; i < 9; ++i) {
            checks.push_back(statement(i / 3).check(binding, prove(i / 3, i % 3, y)));
        }
        checks.push_back(statement(0).check(binding, prove(0, 0, x)));
        CHECK(proofs::failures_vartime(group, checks) == Indices{1, 2, 3, 5, 6, 7, 9});
        CHECK(proofs::failures_vartime<G>(group, {}).empty());

        const Bytes proof = prove(1, 1, y);
        CHECK(!statement(2).verify_vartime(binding, proof));
        CHECK(!statement(1).verify_vartime(here.hash("other"), proof));
        for (const auto& context : elsewhere) {
            CHECK(!statement(1).verify_vartime(context.hash("test"), proof));
        }
        require_no_change_passes(proof, proof.size() / 16, [&](ByteView bytes) {
            return statement(1).verify_vartime(binding, bytes);
        });
    });
}

TEST_CASE("a proof of knowledge covers both halves of every ciphertext") {
    in_each_group([]<class G>(const G& group, Rng& rng) {
        std::vector<Scalar> k;
        Elements<G> elements;
        for (std::size_t i = 0; i < 3; ++i) {
            const auto exponent = group.random_exponent(rng);
            k.push_back(group.scalar_of(exponent));
            elements.push_back(group.power(group.generator(), exponent));
            elements.push_back(group.hash_to_element(Hash("e").add(i)));
        }
        const auto list = proofs::Ciphertexts<G>::publish(group, elements);
        const auto passes = [&](const auto& context, const auto& claimed, ByteView proof) {
            return proofs::failures_vartime<G>(
                       group, {proofs::check_knowledge(group, context, claimed, proof)})
                .empty();
        };
        const Bytes proof = proofs::prove_knowledge(group, here, list, k, rng);
        CHECK(passes(here, list, proof));
        for (const auto& context : elsewhere) CHECK(!passes(context, list, proof));
        for (std::size_t i = 0; i < elements.size(); ++i) {
            Elements<G> changed = elements;
            changed[i] = group.multiply(changed[i], group.generator());
            const auto other = proofs::Ciphertexts<G>::publish(group, changed);
            CHECK(!passes(here, other, proof));
            CHECK(passes(here, other, proofs::prove_knowledge(group, here, other, k, rng)) ==
                  (i % 2 == 1));
        }
        require_no_change_passes(proof, 16, [&](ByteView b) { return passes(here, list, b); });
    });
}

TEST_CASE("a shuffle keeps the messages, and its proof fits nothing else") {
    const std::size_t count = GENERATE(1, 3);
    in_each_group([&]<class G>(const G& group, Rng& rng) {
        const auto a = group.random_exponent(rng);
        const auto key = group.power(group.generator(), a);
        const auto messages = [&](const proofs::Ciphertexts<G>& list) {
            std::vector<std::uint64_t> keys;
            for (std::size_t i = 0; i < list.size(); ++i) {
                keys.push_back(group.lookup_key(
                    group.multiply(list.e(i), group.invert(group.power(list.d(i), a)))));
            }
            std::ranges::sort(keys);
            return keys;
        };
        Elements<G> elements;
        while (elements.size() < 2 * count) {
            elements.push_back(group.hash_to_element(Hash("item").add(elements.size())));
        }
        const auto input = proofs::Ciphertexts<G>::publish(group, elements);
        const proofs::Shuffled<G> mixed = proofs::shuffle(group, here, key, input, rng);
        const auto& output = mixed.output;
        CHECK(messages(output) == messages(input));
        const auto passes = [&](ByteView proof) {
            return proofs::verify_shuffle_vartime(group, here, key, input, output, proof);
        };
        CHECK(passes(mixed.proof));
        for (const auto& context : elsewhere) {
            CHECK(!proofs::verify_shuffle_vartime(group, context, key, input, output, mixed.proof));
        }
        CHECK(!proofs::verify_shuffle_vartime(group, here, input.d(0), input, output, mixed.proof));
        CHECK(!proofs::verify_shuffle_vartime(group, here, key, input, input, mixed.proof));
        CHECK(!proofs::verify_shuffle_vartime(group, here, key, output, output, mixed.proof));
        require_no_change_passes(mixed.proof, group.scalars().encoded_size(), passes);
    });
}

} // namespace
} // namespace pkx::test
