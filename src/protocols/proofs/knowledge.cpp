#include "protocols/proofs/knowledge.hpp"

#include "core/long_vector.hpp"
#include "groups/ristretto255.hpp"
#include "groups/torus.hpp"

namespace pkx::proofs {
namespace {

Digest knowledge_statement(const Context& context, std::size_t count, ByteView list) {
    return context.hash("knowledge-statement").add(count).add(list).digest();
}

/// A whole scalar, since a list of n has n challenges that a cheat could answer.
Scalar knowledge_challenge(const ScalarField& field, const Digest& statement, ByteView commitment) {
    Rng stream = Hash("knowledge-challenge").add(statement).add(commitment).stream();
    return field.random(stream);
}

/// first c^i, for each i below count.
std::vector<Scalar> progression(const ScalarField& field, const Scalar& first, const Scalar& c,
                                std::size_t count) {
    constexpr std::size_t run = 1024;
    auto terms = vector_with_room<Scalar>(count + 2); // a check adds two
    terms.resize(count);
    terms[0] = first;
    Scalar leap = c;
    for (std::size_t i = 1; i < run && count > run; i *= 2) leap = field.multiply(leap, leap);
    for (std::size_t i = run; i < count; i += run) terms[i] = field.multiply(terms[i - run], leap);
    parallel_for(divide_rounding_up(count, run), Microseconds(run / 4.0), [&](std::size_t r) {
        for (std::size_t i = r * run + 1; i < std::min(count, (r + 1) * run); ++i) {
            terms[i] = field.multiply(terms[i - 1], c);
        }
    });
    return terms;
}

} // namespace

template <ProtocolGroup G>
Bytes prove_knowledge(const G& group, const Context& context, const Ciphertexts<G>& list,
                      std::span<const Scalar> k, Rng& rng) {
    const ScalarField& field = group.scalars();
    const Digest statement = knowledge_statement(context, list.size(), list.encoding);
    Rng nonces = hedged_nonces(statement, k, rng);
    const Scalar w = field.random(nonces);
    Elements<G> t{power(group, group.generator(), w)};
    const Bytes commitment = publish_list(group, t);
    const Scalar c = knowledge_challenge(field, statement, commitment);
    Scalar sum = field.from_u64(0); // of k_i c^i, with i from zero
    for (std::size_t i = k.size(); i-- > 0;) sum = field.add(field.multiply(sum, c), k[i]);
    ByteWriter proof;
    publish_scalar(proof, field, respond(field, w, c, sum));
    return to_bytes(proof.raw(commitment).view());
}

template <ProtocolGroup G>
Check<G> check_knowledge(const G& group, const Context& context, const Ciphertexts<G>& list,
                         ByteView proof) {
    const ScalarField& field = group.scalars();
    ByteReader reader(proof, "its proof");
    const Scalar z = read_scalar(reader, field);
    const ByteView commitment = reader.rest();
    const Scalar c = knowledge_challenge(
        field, knowledge_statement(context, list.size(), list.encoding), commitment);

    // (g^z d_1^c d_2^(c^2) ... / T)^weight
    Rng rng = Rng::system();
    const Scalar weight = random_weight(field, rng);
    Check<G> check{{}, progression(field, field.multiply(weight, c), c, list.size())};
    check.borrowed.reserve(list.size());
    for (std::size_t i = 0; i < list.size(); ++i) check.borrowed.push_back(&list.d(i));
    check.bases.push_back(group.generator());
    check.exponents.push_back(field.multiply(weight, z));
    check.bases.push_back(group.invert(read_list(group, commitment, 1).front()));
    check.exponents.push_back(weight);
    return check;
}

template Bytes prove_knowledge(const Ristretto255&, const Context&,
                               const Ciphertexts<Ristretto255>&, std::span<const Scalar>, Rng&);
template Bytes prove_knowledge(const Torus&, const Context&, const Ciphertexts<Torus>&,
                               std::span<const Scalar>, Rng&);
template Check<Ristretto255> check_knowledge(const Ristretto255&, const Context&,
                                             const Ciphertexts<Ristretto255>&, ByteView);
template Check<Torus> check_knowledge(const Torus&, const Context&, const Ciphertexts<Torus>&,
                                      ByteView);

} // namespace pkx::proofs
