#include "protocols/vote/proofs.hpp"

#include "groups/ristretto255.hpp"
#include "groups/torus.hpp"

namespace pkx::vote {
namespace {

Scalar negated_sum(const ScalarField& field, std::span<const Scalar> terms) {
    Scalar result = field.from_u64(0);
    for (const Scalar& term : terms) result = field.subtract(result, term);
    return result;
}

Bytes publish_answer(const ScalarField& field, const proofs::Answer& answer) {
    ByteWriter writer;
    ct::declassify(bytes_of(answer.challenges)); // a proof is posted
    writer.raw(bytes_of(answer.challenges));
    for (const Scalar& z : answer.responses) proofs::publish_scalar(writer, field, z);
    return to_bytes(writer.view());
}

proofs::Answer decode_answer(const ScalarField& field, ByteView bytes, std::size_t challenges,
                             std::size_t responses) {
    ByteReader reader(bytes, "its proof");
    proofs::Answer answer;
    while (answer.challenges.size() < challenges) {
        answer.challenges.push_back(reader.array<sizeof(proofs::Challenge)>());
    }
    while (answer.responses.size() < responses) {
        answer.responses.push_back(proofs::read_scalar(reader, field));
    }
    reader.finish();
    return answer;
}

/// values[j] = bases[j]^x_j. A prover's commitments do not depend on the values, so it gives the
/// bases in their place.
template <ProtocolGroup G>
proofs::Statement<G> logarithms_claim(const G& group, const Elements<G>& bases,
                                      const Elements<G>& values) {
    proofs::Statement<G> claim(group);
    proofs::Relation relation;
    for (std::size_t j = 0; j < bases.size(); ++j) {
        relation.push_back({claim.add(values[j]), {{claim.add(bases[j]), j}}});
    }
    claim.require(std::move(relation));
    return claim;
}

template <ProtocolGroup G>
proofs::Statement<G> yes_or_no_claim(const G& group,
                                     const typename Proofs<G>::BallotClaim& ballot) {
    proofs::Statement<G> claim(group);
    const proofs::Equation key{claim.add(ballot.key), {{claim.add(group.generator()), 0}}};
    const proofs::ElementId received = claim.add(ballot.received);
    proofs::Clause clause;
    for (const auto& mask : ballot.masks) {
        clause.push_back({key, {received, {{claim.add(mask), 0}}}});
    }
    claim.require_one_of(std::move(clause));
    return claim;
}

} // namespace

std::vector<Scalar> shares_of_zero(const ScalarField& field, std::size_t count, Rng& rng) {
    std::vector<Scalar> shares;
    while (shares.size() + 1 < count) shares.push_back(field.random(rng));
    shares.push_back(negated_sum(field, shares));
    return shares;
}

template <ProtocolGroup G>
proofs::Challenge Proofs<G>::challenge(const Elements<G>& commitments) const {
    Hash hash("vote-challenge");
    hash.add(statement_.digest());
    for (const Element& commitment : commitments) hash.add(group_.coordinates(commitment));
    return proofs::challenge_of(hash);
}

template <ProtocolGroup G>
proofs::Answer Proofs<G>::answer(const proofs::Statement<G>& claim,
                                 std::span<const proofs::Witness> witness,
                                 proofs::Answer draft) const {
    claim.complete(draft, witness, challenge(claim.commit(draft)));
    return draft;
}

template <ProtocolGroup G>
bool Proofs<G>::accepts(const proofs::Statement<G>& claim, const proofs::Answer& answer) const {
    return challenge(claim.commitments_vartime(answer)) == proofs::exclusive_or(answer.challenges);
}

template <ProtocolGroup G>
Bytes Proofs<G>::prove_key(const Scalar& a, Rng& rng) const {
    const Elements<G> bases{group_.generator()};
    const auto claim = logarithms_claim(group_, bases, bases);
    const std::array witness{proofs::Witness{{a}}};
    return publish_answer(group_.scalars(), answer(claim, witness, claim.draft(witness, rng)));
}

template <ProtocolGroup G>
bool Proofs<G>::verify_key(const Element& key, ByteView bytes) const {
    return accepts(logarithms_claim(group_, {group_.generator()}, {key}),
                   decode_answer(group_.scalars(), bytes, 1, 1));
}

template <ProtocolGroup G>
Bytes Proofs<G>::prove_shares(const Elements<G>& keys, const std::vector<Scalar>& s,
                              Rng& rng) const {
    proofs::Answer proof =
        answer(logarithms_claim(group_, keys, keys), std::array{proofs::Witness{s}},
               {{proofs::Challenge{}}, shares_of_zero(group_.scalars(), s.size(), rng)});
    proof.responses.pop_back();
    return publish_answer(group_.scalars(), proof);
}

template <ProtocolGroup G>
bool Proofs<G>::verify_shares(const Elements<G>& keys, const Elements<G>& shares,
                              ByteView bytes) const {
    proofs::Answer proof = decode_answer(group_.scalars(), bytes, 1, keys.size() - 1);
    proof.responses.push_back(negated_sum(group_.scalars(), proof.responses));
    return accepts(logarithms_claim(group_, keys, shares), proof);
}

template <ProtocolGroup G>
Bytes Proofs<G>::prove_ballot(const BallotClaim& claim, const Scalar& a, ct::Mask is_yes,
                              Rng& rng) const {
    const auto either = yes_or_no_claim(group_, claim);
    const std::array witness{proofs::Witness{{a}, is_yes.bits() & 1}};
    return publish_answer(group_.scalars(), answer(either, witness, either.draft(witness, rng)));
}

template <ProtocolGroup G>
bool Proofs<G>::verify_ballot(const BallotClaim& claim, ByteView bytes) const {
    return accepts(yes_or_no_claim(group_, claim), decode_answer(group_.scalars(), bytes, 2, 2));
}

template class Proofs<Ristretto255>;
template class Proofs<Torus>;

} // namespace pkx::vote
