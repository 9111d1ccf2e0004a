#include "protocols/proofs/sigma.hpp"

#include "groups/ristretto255.hpp"
#include "groups/torus.hpp"

namespace pkx::proofs {
namespace {

std::size_t place_of(ElementId id) {
    return static_cast<std::size_t>(id);
}

std::size_t secret_count(const Relation& relation) {
    std::size_t count = 0;
    for (const Equation& equation : relation) {
        for (const Term& term : equation.terms) count = std::max(count, term.secret + 1);
    }
    return count;
}

/// A relation, and where it stands in a statement and in an answer.
struct Branch {
    const Relation& relation;
    std::size_t clause;
    std::size_t index; ///< in its clause
    bool is_last;      ///< in its clause
    std::size_t first_response;
    std::size_t responses;
};

std::vector<Branch> branches_of(std::span<const Clause> clauses) {
    std::vector<Branch> branches;
    std::size_t responses = 0;
    for (std::size_t c = 0; c < clauses.size(); ++c) {
        for (std::size_t i = 0; i < clauses[c].size(); ++i) {
            const std::size_t count = secret_count(clauses[c][i]);
            branches.push_back({clauses[c][i], c, i, i + 1 == clauses[c].size(), responses, count});
            responses += count;
        }
    }
    return branches;
}

void hash_clauses(Hash& hash, std::span<const Clause> clauses) {
    hash.add(clauses.size());
    for (const Clause& clause : clauses) {
        hash.add(clause.size());
        for (const Relation& relation : clause) {
            hash.add(relation.size());
            for (const auto& [value, terms] : relation) {
                hash.add(place_of(value)).add(terms.size());
                for (const Term& term : terms) hash.add(place_of(term.base)).add(term.secret);
            }
        }
    }
}

Challenge challenge_for(const Digest& statement, ByteView commitments) {
    return challenge_of(Hash("proof-challenge").add(statement).add(commitments));
}

/// The last challenge of each clause is left out, since the others decide it.
void write_answer(ByteWriter& writer, const ScalarField& field, std::span<const Branch> branches,
                  const Answer& answer) {
    ct::declassify(bytes_of(answer.challenges)); // they are uniform whichever relation is true
    for (std::size_t b = 0; b < branches.size(); ++b) {
        if (!branches[b].is_last) writer.raw(answer.challenges[b]);
    }
    for (const Scalar& response : answer.responses) publish_scalar(writer, field, response);
}

Answer read_answer(ByteReader& reader, const ScalarField& field, std::span<const Branch> branches,
                   const Challenge& challenge) {
    Answer answer;
    for (const Branch& branch : branches) {
        answer.challenges.push_back(branch.is_last ? challenge : reader.array<sizeof(Challenge)>());
        if (!branch.is_last) continue;
        answer.challenges.back() =
            exclusive_or(std::span(answer.challenges).last(branch.index + 1));
    }
    for (const Branch& branch : branches) {
        for (std::size_t i = 0; i < branch.responses; ++i) {
            answer.responses.push_back(read_scalar(reader, field));
        }
    }
    return answer;
}

} // namespace

Challenge exclusive_or(std::span<const Challenge> challenges) {
    Challenge result{};
    for (const Challenge& challenge : challenges) {
        std::ranges::transform(result, challenge, result.begin(), std::bit_xor<std::uint8_t>());
    }
    return result;
}

template <ProtocolGroup G>
ElementId Statement<G>::add(Element element) {
    elements_.push_back(std::move(element));
    return ElementId{elements_.size() - 1};
}

template <ProtocolGroup G>
Digest Statement<G>::digest(const Hash& binding) const {
    Hash hash("proof-statement");
    hash.add(binding.digest()).add(elements_.size());
    for (const Element& element : elements_) hash.add(group_.coordinates(element));
    hash_clauses(hash, clauses_);
    return hash.digest();
}

template <ProtocolGroup G>
Answer Statement<G>::draft(std::span<const Witness> witnesses, Rng& nonces) const {
    Answer answer;
    for (const Branch& branch : branches_of(clauses_)) {
        Challenge& challenge = answer.challenges.emplace_back();
        nonces.fill(challenge);
        ct::copy_if(ct::equal(branch.index, witnesses[branch.clause].branch), challenge,
                    Challenge{});
        for (std::size_t i = 0; i < branch.responses; ++i) {
            answer.responses.push_back(group_.scalars().random(nonces));
        }
    }
    return answer;
}

template <ProtocolGroup G>
Elements<G> Statement<G>::evaluate(const Answer& answer, bool is_draft) const {
    const std::vector<Branch> branches = branches_of(clauses_);
    std::vector<Scalar> challenges;
    challenges.reserve(branches.size()); // the products refer to them
    std::vector<Product<Element>> batch;
    for (const Branch& branch : branches) {
        const Scalar& challenge =
            challenges.emplace_back(group_.scalars().reduce(answer.challenges[challenges.size()]));
        // Everyone knows that a relation with no alternative is drafted with a challenge of zero.
        const bool is_zero = is_draft && clauses_[branch.clause].size() == 1;
        for (const auto& [value, terms] : branch.relation) {
            Product<Element>& powers = batch.emplace_back();
            for (const Term& term : terms) {
                powers.push_back({elements_[place_of(term.base)],
                                  answer.responses[branch.first_response + term.secret]});
            }
            if (!is_zero) powers.push_back({elements_[place_of(value)], challenge});
        }
    }
    return is_draft ? group_.products(batch) : group_.products_vartime(batch);
}

template <ProtocolGroup G>
Elements<G> Statement<G>::commit(const Answer& draft) const {
    return evaluate(draft, true);
}

template <ProtocolGroup G>
Elements<G> Statement<G>::commitments_vartime(const Answer& answer) const {
    return evaluate(answer, false);
}

template <ProtocolGroup G>
void Statement<G>::complete(Answer& draft, std::span<const Witness> witnesses,
                            const Challenge& challenge) const {
    const ScalarField& field = group_.scalars();
    const std::vector<Branch> branches = branches_of(clauses_);
    SecretVector<Challenge> rest(1); // beside the proof, it would tell which relation is true
    for (std::size_t b = 0; b < branches.size(); ++b) {
        const Branch& branch = branches[b];
        const Witness& witness = witnesses[branch.clause];
        if (branch.index == 0) {
            rest[0] = exclusive_or(
                std::span(draft.challenges).subspan(b, clauses_[branch.clause].size()));
            std::ranges::transform(rest[0], challenge, rest[0].begin(),
                                   std::bit_xor<std::uint8_t>());
        }
        const ct::Mask is_true = ct::equal(branch.index, witness.branch);
        ct::copy_if(is_true, draft.challenges[b], rest[0]);
        const Scalar c = field.reduce(rest[0]);
        for (std::size_t i = 0; i < branch.responses; ++i) {
            Scalar& z = draft.responses[branch.first_response + i];
            z = field.select(is_true, respond(field, z, c, witness.secrets[i]), z);
        }
    }
}

template <ProtocolGroup G>
Bytes Statement<G>::prove(const Hash& binding, std::span<const Witness> witnesses, Rng& rng) const {
    const ScalarField& field = group_.scalars();
    const Digest statement = digest(binding);
    std::vector<Scalar> secrets;
    for (const Witness& witness : witnesses) {
        secrets.insert(secrets.end(), witness.secrets.begin(), witness.secrets.end());
        secrets.push_back(field.from_u64(witness.branch));
    }
    Rng nonces = hedged_nonces(statement, secrets, rng);
    Answer answer = draft(witnesses, nonces);
    Elements<G> commitments = commit(answer);
    const Bytes encoding = publish_list(group_, commitments);
    complete(answer, witnesses, challenge_for(statement, encoding));
    ByteWriter writer;
    write_answer(writer.blob(encoding), field, branches_of(clauses_), answer);
    return to_bytes(writer.view());
}

template <ProtocolGroup G>
Check<G> Statement<G>::check(const Hash& binding, ByteView proof) const {
    const ScalarField& field = group_.scalars();
    const std::vector<Branch> branches = branches_of(clauses_);
    ByteReader reader(proof, "its proof");
    const ByteView encoding = reader.blob();
    const Answer answer =
        read_answer(reader, field, branches, challenge_for(digest(binding), encoding));
    reader.finish();
    std::size_t equations = 0;
    for (const Branch& branch : branches) equations += branch.relation.size();
    Elements<G> commitments = read_list(group_, encoding, equations);

    // Each equation gives (T / F(z) Y^c)^weight. An element of the statement gathers its exponents.
    Check<G> result{elements_, std::vector(elements_.size(), field.from_u64(0))};
    const auto divide = [&](ElementId id, const Scalar& weight, const Scalar& exponent) {
        Scalar& sum = result.exponents[place_of(id)];
        sum = field.subtract(sum, field.multiply(weight, exponent));
    };
    Rng rng = Rng::system();
    for (std::size_t b = 0; b < branches.size(); ++b) {
        const Scalar challenge = field.reduce(answer.challenges[b]);
        for (const auto& [value, terms] : branches[b].relation) {
            Scalar weight = random_weight(field, rng);
            divide(value, weight, challenge);
            for (const Term& term : terms) {
                divide(term.base, weight,
                       answer.responses[branches[b].first_response + term.secret]);
            }
            result.exponents.push_back(std::move(weight));
        }
    }
    std::ranges::move(commitments, std::back_inserter(result.bases));
    return result;
}

template class Statement<Ristretto255>;
template class Statement<Torus>;

} // namespace pkx::proofs
