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

// Long lists are cut into runs and shared among threads, and no run may go unchecked.

TEST_CASE("one unknown logarithm anywhere in a long list is pinned on that list") {
    const Torus& group = small_torus();
    const ScopedSettings settings(backend(), 2);
    Rng rng = seeded(2);
    std::vector<Scalar> k;
    Elements<Torus> elements;
    for (auto d = group.generator(); k.size() < 1100; d = group.multiply(d, group.generator())) {
        k.push_back(group.scalars().from_u64(k.size() + 1));
        elements.insert(elements.end(), 2, d);
    }
    const auto list = proofs::Ciphertexts<Torus>::publish(group, elements);
    const auto check = [&](std::span<const Scalar> claimed) {
        return proofs::check_knowledge(group, here, list,
                                       proofs::prove_knowledge(group, here, list, claimed, rng));
    };
    std::vector<proofs::Check<Torus>> checks;
    for (const std::size_t place : Indices{0, 1023, 1024, 1099}) {
        std::vector<Scalar> guessed = k;
        guessed[place] = group.scalars().from_u64(0);
        checks.push_back(check(k));
        checks.push_back(check(guessed));
    }
    CHECK(proofs::failures_vartime(group, checks) == Indices{1, 3, 5, 7});
}

TEST_CASE("every run of a long shuffle is checked") {
    constexpr std::size_t count = 520;
    const Torus& group = small_torus();
    const ScopedSettings settings(backend(), 2);
    Rng rng = seeded(3);
    const auto key = group.hash_to_element(Hash("key"));
    Elements<Torus> elements{key};
    while (elements.size() < 2 * count) elements.push_back(group.multiply(elements.back(), key));
    const auto input = proofs::Ciphertexts<Torus>::publish(group, elements);
    const proofs::Shuffled<Torus> mixed = proofs::shuffle(group, here, key, input, rng);
    const auto passes = [&](ByteView proof) {
        return proofs::verify_shuffle_vartime(group, here, key, input, mixed.output, proof);
    };
    CHECK(passes(mixed.proof));
    // The response for q_i is in no hash, and in no equation but that of link i.
    for (const std::size_t link : Indices{511, 512, count - 1}) {
        Bytes proof = mixed.proof;
        proof[proof.size() - (2 * count - link) * group.scalars().encoded_size()] ^= 1;
        CHECK(!passes(proof));
    }
}

} // namespace
} // namespace pkx::test
