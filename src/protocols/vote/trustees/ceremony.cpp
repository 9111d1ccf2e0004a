#include "protocols/vote/trustees/ceremony.hpp"

#include "groups/ristretto255.hpp"
#include "groups/torus.hpp"

#include <set>

namespace pkx::vote {
namespace {

Digest key_id(const Election& election, ByteView commitments) {
    return Hash("vote-key").add(election.id()).add(commitments).digest();
}

Error cheated(const Ledger& ledger, const Entry& entry, const std::string& cause) {
    const Election& election = ledger.election();
    // A new election reveals nothing only if nobody has cast.
    return {Fault::bad_input, entry.name + ", " + election.describe(entry.post) + ": " + cause,
            ledger.entries(Round::encrypted_ballot).empty()
                ? "no ballot can be cast under this key; create a new election without " +
                      election.describe(entry.post.author, Role::trustee)
                : "ballots were cast, so a confirmation was taken off the board; any trustee or "
                  "voter who holds it restores it by repeating their step"};
}

/// Runs `verify`, and pins any Error on the entry's author.
template <class Verify>
auto blaming(const Ledger& ledger, const Entry& entry, const Verify& verify) {
    try {
        return verify();
    } catch (const Error& error) {
        throw cheated(ledger, entry, error.cause());
    }
}

Error removed(const Election& election, Round round, std::size_t trustee) {
    return {Fault::bad_input,
            election.describe(election.draft(round, trustee)) +
                ", which all have confirmed, was taken off the board or replaced",
            "restore it from a copy of the board, or have any trustee repeat the setup"};
}

} // namespace

template <ProtocolGroup G>
Ceremony<G>::Ceremony(const G& group, Ledger& ledger)
    : group_(group), ledger_(ledger), election_(ledger.election()),
      trustees_(election_.size(Role::trustee)),
      generation_(group, election_.id(), election_.rules().threshold) {
    if (const std::optional<Bytes> digests = confirmed_by_all()) {
        adopt_confirmed(*digests);
    } else {
        follow_setup();
    }
}

template <ProtocolGroup G>
std::optional<Bytes> Ceremony<G>::confirmed_by_all() const {
    std::map<Bytes, std::set<std::size_t>> signers;
    for (const Entry* entry : ledger_.entries(Round::confirmation)) {
        const Post& post = entry->post;
        if (post.basis == key_id(election_, post.elements))
            signers[post.elements].insert(post.author);
    }
    std::erase_if(signers, [&](const auto& each) { return each.second.size() < trustees_; });
    if (signers.empty()) return std::nullopt;
    if (signers.size() == 1) return signers.begin()->first;
    throw Error(Fault::bad_input, "every trustee has confirmed two different keys",
                "trust none of them, and create a new election with others");
}

template <ProtocolGroup G>
void Ceremony<G>::adopt(std::span<const Entry* const> commitments) {
    for (const Entry* entry : commitments) {
        const Post& post = entry->post;
        commitments_.push_back(blaming(ledger_, *entry, [&] {
            return generation_.read_commitment(ledger_.context_of(post), post.elements, post.proof);
        }));
        append(digests_, entry->digest);
        adopted_.push_back(entry);
    }
    id_ = key_id(election_, digests_);
    joint_ = generation_.join(commitments_);
}

template <ProtocolGroup G>
void Ceremony<G>::adopt_confirmed(ByteView digests) {
    ByteReader reader(digests, "the confirmation");
    std::vector<const Entry*> chosen;
    for (std::size_t i = 0; i < trustees_; ++i) {
        chosen.push_back(ledger_.find(Round::commitment, i, reader.array<sizeof(Digest)>()));
        if (chosen.back() == nullptr) throw removed(election_, Round::commitment, i);
    }
    reader.finish();
    adopt(chosen);
    for (const Round round : {Round::commitment, Round::complaint}) {
        for (const Entry* entry : ledger_.entries(round)) {
            if (entry == chosen[entry->post.author]) continue;
            ledger_.leave_out(*entry, "it goes against the key that this trustee confirmed");
        }
    }
}

template <ProtocolGroup G>
void Ceremony<G>::follow_setup() {
    const std::vector<const Entry*> commitments = ledger_.entries(Round::commitment);
    for (std::size_t i = 1; i < commitments.size(); ++i) {
        if (commitments[i]->post.author != commitments[i - 1]->post.author) continue;
        throw cheated(ledger_, *commitments[i],
                      "it is doubled: that trustee also signed " + commitments[i - 1]->name);
    }
    adopt(commitments);
    if (awaits(Round::commitment)) return;
    for (std::size_t i = 0; i < trustees_; ++i) {
        for (const Entry* entry : current(Round::dealing, i)) {
            blaming(ledger_, *entry, [&] { return sealed_shares(*entry); });
        }
    }
    for (const Entry* complaint : ledger_.entries(Round::complaint)) judge(*complaint);
    if (!awaits(Round::dealing)) (void)awaits(Round::confirmation);
}

template <ProtocolGroup G>
std::vector<const Entry*> Ceremony<G>::current(Round round, std::size_t trustee) const {
    std::vector<const Entry*> entries = ledger_.entries(round, trustee);
    if (round == Round::commitment) return entries;
    std::erase_if(entries, [&](const Entry* entry) {
        return entry->post.basis != id_ ||
               (round == Round::confirmation && entry->post.elements != digests_);
    });
    return entries;
}

template <ProtocolGroup G>
bool Ceremony<G>::awaits(Round round) {
    std::vector<std::size_t> awaited;
    for (std::size_t i = 0; i < trustees_; ++i) {
        if (!current(round, i).empty()) continue;
        awaited.push_back(i);
        for (const Entry* entry : ledger_.entries(round, i)) {
            ledger_.leave_out(*entry, "it was made for other commitments than the board holds");
        }
    }
    if (!awaited.empty()) pending_ = Standing{round, awaited, awaited.size()};
    return !awaited.empty();
}

template <ProtocolGroup G>
void Ceremony<G>::judge(const Entry& complaint) {
    const Post& post = complaint.post;
    ByteReader reader(post.elements, "its content");
    const proofs::Route route{
        blaming(ledger_, complaint, [&] { return std::size_t{reader.u32()} - 1; }), post.author};
    // The basis is the dealing. Where either has been replaced, nothing shows who is right.
    const Entry* dealing = ledger_.find(Round::dealing, route.dealer, post.basis);
    if (dealing == nullptr || dealing->post.basis != id_) {
        return ledger_.leave_out(complaint, "the dealing that it is about is not on the board");
    }
    const Commitment& dealer = commitments_[route.dealer];
    const Element link = blaming(ledger_, complaint, [&] {
        return generation_.read_link(ledger_.context_of(post), commitments_[route.holder], dealer,
                                     reader.rest(), post.proof);
    });
    if (generation_.unseal(sealed_shares(*dealing)[route.holder], dealer, route, link)) {
        throw cheated(ledger_, complaint,
                      "it is false: the share from " +
                          election_.describe(route.dealer, Role::trustee) + " is right");
    }
    throw cheated(ledger_, *dealing, "it holds a bad key share, as " + complaint.name + " proves");
}

template <ProtocolGroup G>
std::vector<Scalar> Ceremony<G>::sealed_shares(const Entry& dealing) const {
    ByteReader reader(dealing.post.elements, "its list of shares");
    std::vector<Scalar> shares;
    while (shares.size() < trustees_)
        shares.push_back(proofs::read_scalar(reader, group_.scalars()));
    reader.finish();
    return shares;
}

template <ProtocolGroup G>
auto Ceremony<G>::receive(proofs::Route route, const proofs::Dealer& secrets) const
    -> std::optional<Received> {
    const Commitment& dealer = commitments_[route.dealer];
    const Element link = generation_.link(secrets, dealer);
    for (const Entry* entry : current(Round::dealing, route.dealer)) {
        std::vector<Scalar> sealed;
        if (!ledger_.accepts(*entry, [&] { sealed = sealed_shares(*entry); })) continue;
        if (auto share = generation_.unseal(sealed[route.holder], dealer, route, link)) {
            return Received{entry, std::move(*share)};
        }
    }
    return std::nullopt;
}

template <ProtocolGroup G>
Post Ceremony<G>::commitment(const G& group, const Ledger& ledger, std::size_t trustee,
                             const proofs::Dealer& secrets, Rng& rng) {
    const Election& election = ledger.election();
    Post post = election.draft(Round::commitment, trustee);
    const proofs::KeyGeneration generation(group, election.id(), election.rules().threshold);
    proofs::Proved proved = generation.commit(ledger.context_of(post), secrets, rng);
    post.elements = std::move(proved.elements);
    post.proof = std::move(proved.proof);
    return post;
}

template <ProtocolGroup G>
Post Ceremony<G>::dealing(std::size_t trustee, const proofs::Dealer& secrets) const {
    ByteWriter shares;
    for (std::size_t holder = 0; holder < trustees_; ++holder) {
        const Element link = generation_.link(secrets, commitments_[holder]);
        proofs::publish_scalar(shares, group_.scalars(),
                               generation_.sealed_share(secrets, {trustee, holder}, link));
    }
    Post post = election_.draft(Round::dealing, trustee);
    post.basis = id_;
    post.elements = to_bytes(shares.view());
    return post;
}

template <ProtocolGroup G>
Post Ceremony<G>::verdict(std::size_t trustee, const proofs::Dealer& secrets, Rng& rng) const {
    for (std::size_t dealer = 0; dealer < trustees_; ++dealer) {
        if (receive({dealer, trustee}, secrets)) continue;
        Post post = election_.draft(Round::complaint, trustee);
        proofs::Proved link =
            generation_.reveal_link(ledger_.context_of(post), secrets, commitments_[dealer], rng);
        post.basis = current(Round::dealing, dealer).front()->digest;
        post.elements = to_bytes(ByteWriter().count(dealer + 1).raw(link.elements).view());
        post.proof = std::move(link.proof);
        return post;
    }
    Post post = election_.draft(Round::confirmation, trustee);
    post.basis = id_;
    post.elements = digests_;
    return post;
}

template <ProtocolGroup G>
std::vector<const Entry*> Ceremony<G>::posts() const {
    std::vector<const Entry*> entries = adopted_;
    for (std::size_t i = 0; i < trustees_; ++i) {
        const std::vector<const Entry*> confirmations = current(Round::confirmation, i);
        if (!confirmations.empty()) entries.push_back(confirmations.front());
    }
    return entries;
}

template <ProtocolGroup G>
auto Ceremony<G>::share(std::size_t trustee, const proofs::Dealer& secrets) const -> Share {
    Share share{group_.scalars().from_u64(0)};
    for (std::size_t dealer = 0; dealer < trustees_; ++dealer) {
        const std::optional<Received> received = receive({dealer, trustee}, secrets);
        if (!received) throw removed(election_, Round::dealing, dealer);
        share.value = group_.scalars().add(share.value, received->share);
        share.dealings.push_back(received->dealing);
    }
    return share;
}

template class Ceremony<Ristretto255>;
template class Ceremony<Torus>;

} // namespace pkx::vote
