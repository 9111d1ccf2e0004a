#include "protocols/tally/tally.hpp"

#include "core/topic.hpp"
#include "protocols/proofs/knowledge.hpp"
#include "protocols/proofs/permutation.hpp"
#include "protocols/proofs/shuffle.hpp"
#include "protocols/tally/audit.hpp"
#include "protocols/tally/logarithms.hpp"
#include "schemes/elgamal/keys.hpp"
#include "schemes/signature.hpp"

namespace pkx::tally {
namespace {

// Ciphertext i of a list is its elements 2i and 2i + 1.

void require_one_key(std::span<const Transcript> inputs) {
    const Transcript& first = inputs.front();
    const std::string& scheme = first.result().scheme->name();
    const auto odd = std::ranges::find_if(inputs, [&](const Transcript& input) {
        return input.result().scheme->name() != scheme ||
               input.result().recipient != first.result().recipient;
    });
    if (odd == inputs.end()) return;
    const std::string& other = odd->result().scheme->name();
    const std::string difference = scheme == other
                                       ? "under different keys"
                                       : "in different groups, " + scheme + " and " + other;
    throw Error(Fault::bad_input, first.name + " and " + odd->name + " are " + difference,
                "give only lists that were encrypted to one key");
}

const Step* first_unproved(std::span<const Transcript> inputs) {
    for (const Transcript& input : inputs) {
        const auto step = std::ranges::find(input.steps, Origin::unproved, &Step::origin);
        if (step != input.steps.end()) return &*step;
    }
    return nullptr;
}

void require_joinable(std::span<const Transcript> inputs, Unproved unproved) {
    require_one_round(inputs);
    const Step* step = first_unproved(inputs);
    if (step == nullptr || inputs.size() == 1 || unproved == Unproved::allowed) return;
    throw Error(Fault::usage,
                step->name + ": nothing shows how this list arose, and one made from the "
                             "ciphertexts of others would reveal their numbers",
                "in its place, give a transcript that goes back to the contributions",
                Topic::tally_transcript);
}

std::size_t all_ciphertexts(std::span<const Transcript> inputs) {
    std::size_t count = 0;
    for_each_step(inputs, [&](const Step& step, auto /*inputs*/) { count += step.list.count; });
    return count;
}

/// The checks that need no arithmetic. Returns the number of ciphertexts to mix.
std::size_t begin_mix(const PublicKey& key, std::span<const Transcript> inputs, Unproved unproved,
                      Progress& progress) {
    for (const Transcript& input : inputs) {
        concerning(input.name,
                   [&] { input.result().require_key(key.scheme(), key.fingerprint()); });
    }
    const std::size_t count = total_count(inputs);
    require_list_length(count);
    require_joinable(inputs, unproved);
    progress.expect(all_ciphertexts(inputs) + count);
    return count;
}

/// Without its elements, proof and signature.
Step new_step(Origin origin, const PublicKey& key, std::size_t count, const SecretKey* signer) {
    Step step{origin, {&key.scheme(), key.fingerprint(), count}};
    if (signer != nullptr) step.signer = signer->public_key();
    return step;
}

void sign_step(Step& step, std::span<const Transcript> inputs, const SecretKey* signer, Rng& rng) {
    if (signer == nullptr) return;
    std::vector<const Step*> taken;
    for (const Transcript& input : inputs) taken.push_back(&input.last());
    step.signature = Signer(*signer).sign(step.digest(taken), rng);
}

/// On a small torus a whole value is longer than one digit of an exponent, and costs all eight.
/// Pieces of it, each with a table of its own, cost a third of that.
template <ProtocolGroup G>
constexpr std::size_t piece_bits = std::same_as<G, Torus> ? 16 : value_bits;

template <ProtocolGroup G>
void encrypt_in(const G& group, const PublicKey& key, std::span<const std::uint64_t> values,
                Step& step, Rng& rng, Progress& progress) {
    const ScalarField& field = group.scalars();
    const auto a = group.fixed_base(elgamal::public_element(group, key, Use::tally));
    std::vector g{group.fixed_base(group.generator())}; // g[p] is the base of piece p
    for (std::size_t shift = piece_bits<G>; shift < value_bits; shift += piece_bits<G>) {
        g.push_back(group.fixed_base(group.power(g[0], field.from_u64(std::uint64_t{1} << shift))));
    }
    Elements<G> list(2 * values.size());
    std::vector<Scalar> witness(values.size());
    for_each_exponent(group, values.size(), rng, progress, [&](std::size_t i, const auto& k) {
        constexpr std::size_t size = piece_bits<G> / 8;
        auto e = group.power(a, k);
        for (std::size_t p = 0; p < g.size(); ++p) {
            const ByteView piece = bytes_of(values.subspan(i, 1)).subspan(p * size, size);
            e = group.multiply(e, group.power(g[p], field.reduce(piece)));
        }
        list[2 * i] = group.power(g[0], k);
        list[2 * i + 1] = std::move(e);
        witness[i] = group.scalar_of(k);
    });
    auto ciphertexts = proofs::Ciphertexts<G>::publish(group, std::move(list));
    step.proof = proofs::prove_knowledge(group, step.context(), ciphertexts, witness, rng);
    step.list.elements = std::move(ciphertexts.encoding);
}

template <ProtocolGroup G>
Bytes mix_unproved_in(const G& group, const PublicKey& key, Elements<G> list, Rng& rng,
                      Progress& progress) {
    const auto g = group.fixed_base(group.generator());
    const auto a = group.fixed_base(elgamal::public_element(group, key, Use::tally));
    for_each_exponent(group, list.size() / 2, rng, progress, [&](std::size_t i, const auto& k) {
        list[2 * i] = group.multiply(list[2 * i], group.power(g, k));
        list[2 * i + 1] = group.multiply(list[2 * i + 1], group.power(a, k));
    });
    proofs::Permutation(list.size() / 2, rng).apply(proofs::movables_of(list, 2));
    return publish_list(group, list);
}

template <ProtocolGroup G>
Values decrypt_in(const G& group, const SecretKey& key, const Transcript& input,
                  std::uint64_t limit, Progress& progress, Progress& search) {
    const auto a = elgamal::secret_exponent(group, key, Use::tally);
    const KeyedList& list = input.result();
    Elements<G> elements = audit(group, {&input, 1}, Wanted::list, Progress::ignored()).elements;
    Elements<G> powers(list.count);
    for_each_item(list.count, group.power_cost(), progress, [&](std::size_t i) {
        const auto d = std::move(elements[2 * i]);
        powers[i] = group.multiply(elements[2 * i + 1], group.power(group.invert(d), a));
    });
    return LogarithmSearch<G>(group, powers).run_vartime(limit, search);
}

} // namespace

std::size_t total_count(std::span<const Transcript> inputs) {
    std::size_t count = 0;
    for (const Transcript& input : inputs) count += input.result().count;
    return count;
}

std::size_t transcript_size(std::span<const Transcript> inputs, Origin next) {
    std::size_t size = 0;
    for_each_step(inputs, [&](const Step& step, auto /*inputs*/) {
        size += step.list.elements.size() + step.proof.size();
    });
    const std::size_t count = total_count(inputs);
    return size + elgamal::visit_group(*inputs.front().result().scheme, [&](const auto& group) {
               return next == Origin::sum
                          ? group.list_size(2)
                          : group.list_size(2 * count) + proofs::shuffle_proof_size(group, count);
           });
}

Transcript encrypt(const PublicKey& key, std::span<const std::uint64_t> values,
                   const Contributor& contributor, Rng& rng, Progress& progress) {
    require_list_length(values.size());
    std::uint64_t excess = 0;
    for (const std::uint64_t value : values) excess |= value >> value_bits;
    // The verdict is the same for every list that is encrypted.
    if (!ct::declassify(ct::is_zero(excess))) {
        throw Error(Fault::bad_input, "a value is past the limit of 2^48 - 1", "use larger units");
    }
    progress.expect(values.size());
    Step step = new_step(Origin::contribution, key, values.size(), contributor.signer);
    step.round = contributor.round;
    elgamal::visit_group(key.scheme(), [&](const auto& group) {
        encrypt_in(group, key, values, step, rng, progress);
    });
    sign_step(step, {}, contributor.signer, rng);
    return extend({}, std::move(step));
}

Transcript add(std::vector<Transcript> inputs, Unproved unproved, Progress& progress) {
    require_one_key(inputs);
    require_joinable(inputs, unproved);
    progress.expect(all_ciphertexts(inputs));
    const KeyedList& first = inputs.front().result();
    Step step{Origin::sum, {first.scheme, first.recipient, 1}};
    step.list.elements = elgamal::visit_group(*first.scheme, [&](const auto& group) {
        return audit(group, inputs, Wanted::sum, progress).encoding;
    });
    return extend(std::move(inputs), std::move(step));
}

Transcript mix(const PublicKey& key, std::vector<Transcript> inputs, Unproved unproved,
               const SecretKey* signer, Rng& rng, Progress& progress) {
    Step step = new_step(Origin::mix, key, begin_mix(key, inputs, unproved, progress), signer);
    elgamal::visit_group(key.scheme(), [&](const auto& group) {
        auto [output, proof] =
            proofs::shuffle(group, step.context(), elgamal::public_element(group, key, Use::tally),
                            audit(group, inputs, Wanted::list, progress), rng, progress);
        step.list.elements = std::move(output.encoding);
        step.proof = std::move(proof);
    });
    sign_step(step, inputs, signer, rng);
    Transcript result = extend(std::move(inputs), std::move(step));
    result.key = key;
    return result;
}

Transcript mix_unproved(const PublicKey& key, std::span<const Transcript> inputs, Unproved unproved,
                        Rng& rng, Progress& progress) {
    Step step =
        new_step(Origin::unproved, key, begin_mix(key, inputs, unproved, progress), nullptr);
    step.list.elements = elgamal::visit_group(key.scheme(), [&](const auto& group) {
        return mix_unproved_in(group, key, audit(group, inputs, Wanted::list, progress).elements,
                               rng, progress);
    });
    return extend({}, std::move(step));
}

std::vector<Transcript> verify(std::vector<Transcript> files, Progress& progress) {
    require_one_key(files);
    std::vector<Transcript> account = link(std::move(files));
    if (const Step* step = first_unproved(account)) {
        throw Error(Fault::bad_input, step->name + ": nothing shows how this list arose",
                    "also give the transcript that ends in it; a list from release 1 has none, and "
                    "must be encrypted again");
    }
    require_one_round(account);
    progress.expect(all_ciphertexts(account));
    elgamal::visit_group(*account.front().result().scheme, [&](const auto& group) {
        (void)audit(group, account, Wanted::sum, progress);
    });
    return account;
}

Values decrypt_vartime(const SecretKey& key, const Transcript& input, std::uint64_t limit,
                       Progress& progress, Progress& search) {
    concerning(input.name, [&] { input.result().require_key(key.scheme(), key.fingerprint()); });
    progress.expect(input.result().count);
    Values values = elgamal::visit_group(key.scheme(), [&](const auto& group) {
        return decrypt_in(group, key, input, limit, progress, search);
    });
    const auto beyond = std::ranges::find_if(values, [&](std::uint64_t m) { return m > limit; });
    if (beyond != values.end()) {
        throw Error(Fault::bad_input,
                    "value " + std::to_string(beyond - values.begin() + 1) +
                        " is out of range: it is not a number from 0 to " + std::to_string(limit),
                    limit < largest_value ? "search further, unless the list was altered"
                                          : "add fewer values; a sum must stay below 2^48",
                    limit < largest_value ? Topic::search_limit : Topic::none)
            .about(input.name);
    }
    return values;
}

} // namespace pkx::tally
