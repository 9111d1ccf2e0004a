#include "protocols/vote/proofs.hpp"
#include "protocols/vote/vote.hpp"
#include "support.hpp"

namespace pkx::test {
namespace {

using namespace vote;

TEST_CASE("every count comes out, in every group") {
    const std::string scheme = GENERATE(from_range(protocol_schemes));
    const std::size_t yes = GENERATE(0, 1, 2, 3);
    CAPTURE(scheme, yes);
    Rng rng = seeded(yes);
    std::vector<KeyPair> keys;
    std::vector<Voter> roster;
    for (const char* signing : {"ed25519", "elgamal:ristretto255", "elgamal:t30-q32"}) {
        roster.push_back({"", keys.emplace_back(keys_of(signing)).public_key});
    }
    const Election election = Election::create(find_scheme(scheme), "?", roster, rng);
    std::vector<NamedPost> posts;
    const auto board = [&] { return Board(election, posts, [](const Error&) {}); };
    std::vector<State> states;
    for (const Round round : rounds) {
        for (std::size_t i = 0; i < keys.size(); ++i) {
            CHECK(fault_of([&] { (void)count(board()); }) == Fault::bad_input);
            const SecretKey& key = keys[i].secret_key;
            if (round == Round::registration) {
                states.push_back(new_state(election, key, rng));
                posts.push_back({"", register_voter(board(), key, states[i], rng)});
            } else if (round == Round::preparation) {
                posts.push_back({"", prepare(board(), key, rng)});
            } else {
                posts.push_back({"", cast(board(), key, states[i], ct::less(i, yes), rng)});
            }
        }
    }
    CHECK(count(board()) == yes);
}

/// Runs check(group, proofs, proofs of another statement, rng) in one of the groups.
template <class Check>
void with_proofs(const std::string& scheme, const Check& check) {
    CAPTURE(scheme);
    Rng rng = seeded(1);
    elgamal::visit_group(find_scheme(scheme), [&](const auto& group) {
        check(group, Proofs(group, Hash("this")), Proofs(group, Hash("another")), rng);
    });
}

/// Whether `verify` accepts the proof, and nothing near it.
bool accepts_only(const Bytes& proof, const std::function<bool(ByteView)>& verify) {
    std::vector<Bytes> others{{proof.begin(), proof.end() - 1}, proof};
    others.back().push_back(0);
    for (std::size_t at = 0; at < proof.size(); at += 15) others.emplace_back(proof)[at] ^= 1;
    for (const Bytes& other : others) {
        bool accepted = false;
        if (!fault_of([&] { accepted = verify(other); }) && accepted) return false;
    }
    return verify(proof);
}

TEST_CASE("a key's proof needs its logarithm and its statement") {
    const auto check = [](const auto& group, const auto& proofs, const auto& other, Rng& rng) {
        const Scalar a = group.scalars().random(rng);
        const auto key = power(group, group.generator(), a);
        const Bytes proof = proofs.prove_key(a, rng);
        CHECK(accepts_only(proof, [&](ByteView p) { return proofs.verify_key(key, p); }));
        CHECK_FALSE(other.verify_key(key, proof));
        CHECK_FALSE(proofs.verify_key(group.multiply(key, group.generator()), proof));
    };
    with_proofs(GENERATE(from_range(protocol_schemes)), check);
}

TEST_CASE("shares must add up to zero") {
    const auto check = []<class G>(const G& group, const auto& proofs, const auto& other,
                                   Rng& rng) {
        const ScalarField& field = group.scalars();
        std::vector<Scalar> s = shares_of_zero(field, 3, rng);
        Elements<G> keys;
        Elements<G> shares;
        for (const Scalar& share : s) {
            keys.push_back(power(group, group.generator(), field.random(rng)));
            shares.push_back(power(group, keys.back(), share));
        }
        const Bytes proof = proofs.prove_shares(keys, s, rng);
        CHECK(proof.size() == 16 + 2 * field.encoded_size());
        CHECK(
            accepts_only(proof, [&](ByteView p) { return proofs.verify_shares(keys, shares, p); }));
        CHECK_FALSE(other.verify_shares(keys, shares, proof));
        for (std::size_t j = 0; j < s.size(); ++j) {
            std::vector<Scalar> lopsided = s;
            Elements<G> posted = shares;
            lopsided[j] = field.add(s[j], field.from_u64(1));
            posted[j] = power(group, keys[j], lopsided[j]);
            CHECK_FALSE(proofs.verify_shares(keys, posted, proof));
            CHECK_FALSE(
                proofs.verify_shares(keys, posted, proofs.prove_shares(keys, lopsided, rng)));
        }
    };
    with_proofs(GENERATE(from_range(protocol_schemes)), check);
}

TEST_CASE("a ballot must be 0 or 1, under the voter's own mask") {
    const auto check = []<class G>(const G& group, const auto& proofs, const auto& other,
                                   Rng& rng) {
        const ScalarField& field = group.scalars();
        const Scalar a = field.random(rng);
        const auto f = group.hash_to_element(Hash("f"));
        const auto key = power(group, group.generator(), a);
        const auto mask = power(group, group.generator(), field.random(rng));
        const auto received = power(group, mask, a);
        auto before = group.multiply(mask, group.invert(group.multiply(f, f)));
        for (const int vote : {-1, 0, 1, 2}) {
            const auto ballot = group.multiply(before, f);
            const typename Proofs<G>::BallotClaim claim{key, received, {ballot, before}};
            for (const int claimed : {0, 1}) {
                CAPTURE(vote, claimed);
                const Bytes proof = proofs.prove_ballot(claim, a, ct::Mask::from_bit(claimed), rng);
                const auto verify = [&](ByteView p) { return proofs.verify_ballot(claim, p); };
                CHECK((vote == claimed ? accepts_only(proof, verify) : !verify(proof)));
                CHECK_FALSE(other.verify_ballot(claim, proof));
            }
            before = ballot;
        }
        // Another exponent opens `received` to another mask, which the key must rule out.
        const Scalar b = field.random(rng);
        const auto false_mask = power(group, received, field.invert(b));
        const typename Proofs<G>::BallotClaim claim{key, received, {false_mask, f}};
        CHECK_FALSE(
            proofs.verify_ballot(claim, proofs.prove_ballot(claim, b, ct::Mask::no(), rng)));
    };
    with_proofs(GENERATE(from_range(protocol_schemes)), check);
}

} // namespace
} // namespace pkx::test
