#include "protocols/vote/trustees/urn.hpp"

#include "groups/ristretto255.hpp"
#include "groups/torus.hpp"
#include "protocols/proofs/shuffle.hpp"
#include "protocols/tally/logarithms.hpp"

namespace pkx::vote {

template <ProtocolGroup G>
Urn<G>::Urn(const G& group, Ledger& ledger, const Ceremony<G>& ceremony, const BallotBox<G>& box,
            BallotList ballots)
    : group_(group), ledger_(ledger), rules_(ledger.election().rules()), ceremony_(ceremony),
      ballots_(std::move(ballots)) {
    piles_.push_back({ballots_.id(ceremony.id()), box.ciphertexts(ballots_)});
    const std::vector<const Entry*> shuffles = ledger.entries(Round::shuffle);
    for (std::size_t i = 0; i < piles_.size(); ++i) { // it grows meanwhile
        for (const Entry* entry : shuffles) {
            if (entry->post.basis == piles_[i].id) take(*entry);
        }
    }
    for (const Entry* entry : ledger.entries(Round::opening)) take(*entry);
}

template <ProtocolGroup G>
bool Urn<G>::bears(const Post& post) const {
    return std::ranges::find(piles_, post.basis, &Pile::id) != piles_.end();
}

template <ProtocolGroup G>
void Urn<G>::take(const Entry& entry) {
    const auto pile = std::ranges::find(piles_, entry.post.basis, &Pile::id);
    if (pile == piles_.end()) return;
    ledger_.accepts(entry, [&] {
        if (entry.post.round == Round::shuffle) return take_shuffle(*pile, entry);
        take_opening(*pile, entry);
    });
}

template <ProtocolGroup G>
void Urn<G>::take_shuffle(const Pile& pile, const Entry& entry) {
    const Post& post = entry.post;
    if (is_ready(pile)) throw damaged("it shuffles a list that needs no shuffle");
    if (std::ranges::count(pile.mixers, post.author) != 0) {
        throw damaged("that trustee has shuffled this list before");
    }
    auto output = proofs::Ciphertexts<G>::read(group_, post.elements, pile.list.size());
    if (!proofs::verify_shuffle_vartime(group_, ledger_.context_of(post), ceremony_.key(),
                                        pile.list, output, post.proof)) {
        throw damaged("it does not prove that it holds the same answers");
    }
    piles_.push_back({entry.digest, std::move(output), pile.mixers, pile.posts});
    piles_.back().mixers.push_back(post.author);
    piles_.back().posts.push_back(&entry);
}

template <ProtocolGroup G>
void Urn<G>::take_opening(Pile& pile, const Entry& entry) {
    const Post& post = entry.post;
    if (!is_ready(pile)) throw damaged("it opens a list that too few trustees have shuffled");
    auto part = proofs::Decryption<G>(group_, pile.list)
                    .read_part(ledger_.context_of(post), ceremony_.public_share(post.author),
                               post.elements, post.proof);
    if (pile.parts.emplace(post.author, std::move(part)).second) pile.posts.push_back(&entry);
}

template <ProtocolGroup G>
auto Urn<G>::best() const -> const Pile& {
    return *std::ranges::max_element(piles_, {}, [](const Pile& pile) {
        return std::tuple(pile.mixers.size(), pile.parts.size(), pile.id);
    });
}

template <ProtocolGroup G>
std::vector<std::size_t> Urn<G>::openers() const {
    std::vector<std::size_t> trustees;
    for (const auto& part : best().parts) trustees.push_back(part.first);
    return trustees;
}

template <ProtocolGroup G>
Standing Urn<G>::standing() const {
    const bool is_mixing = !is_ready(best());
    const std::vector<std::size_t> done = is_mixing ? best().mixers : openers();
    if (is_open()) return {.next = Round::opening, .is_open = true};
    return {is_mixing ? Round::shuffle : Round::opening, other_trustees(ledger_.election(), done),
            rules_.threshold - done.size()};
}

template <ProtocolGroup G>
Result Urn<G>::result(Progress& progress) const {
    const Elements<G> powers =
        proofs::Decryption<G>(group_, best().list).combine_vartime(best().parts);
    const std::uint64_t largest =
        rules_.is_mixed ? rules_.largest_answer()
                        : ballots_.size() * std::max<std::uint64_t>(rules_.largest_number, 1);
    const auto found = tally::LogarithmSearch(group_, powers).run_vartime(largest, progress);
    if (std::ranges::max(found) > largest) {
        throw Error(Fault::bad_input, "every proof passes, yet the result is out of range",
                    "someone has broken the group; hold a new election in a stronger one");
    }
    Result result;
    if (rules_.is_mixed) {
        result.answers.assign(found.begin(), found.end());
        std::ranges::sort(result.answers);
        result.counts.resize(rules_.options.size());
    }
    for (const std::uint64_t value : found) {
        if (rules_.options.empty()) {
            result.sum += value;
        } else if (rules_.is_mixed) {
            ++result.counts[value];
        } else {
            result.counts.push_back(value);
        }
    }
    return result;
}

template <ProtocolGroup G>
std::optional<Post> Urn<G>::shuffle(std::size_t trustee, Rng& rng) const {
    if (is_ready(best())) return std::nullopt;
    const std::size_t depth = best().mixers.size();
    const auto pile = std::ranges::find_if(piles_, [&](const Pile& each) {
        return each.mixers.size() == depth && std::ranges::count(each.mixers, trustee) == 0;
    });
    if (pile == piles_.end()) return std::nullopt;
    Post post = ledger_.election().draft(Round::shuffle, trustee);
    // So that not even a generator that repeats gives two lists one order.
    Rng coins = Hash("vote-shuffle-coins").add(pile->id).add(rng.draw<Seed>().view()).stream();
    auto shuffled =
        proofs::shuffle(group_, ledger_.context_of(post), ceremony_.key(), pile->list, coins);
    post.basis = pile->id;
    post.elements = std::move(shuffled.output.encoding);
    post.proof = std::move(shuffled.proof);
    return post;
}

template <ProtocolGroup G>
bool Urn<G>::awaits_opening(std::size_t trustee) const {
    return is_ready(best()) && !is_open() && !best().parts.contains(trustee);
}

template <ProtocolGroup G>
Post Urn<G>::opening(std::size_t trustee, const Scalar& share, Rng& rng) const {
    Post post = ledger_.election().draft(Round::opening, trustee);
    proofs::Proved part =
        proofs::Decryption<G>(group_, best().list)
            .make_part(ledger_.context_of(post), ceremony_.public_share(trustee), share, rng);
    post.basis = best().id;
    post.elements = std::move(part.elements);
    post.proof = std::move(part.proof);
    return post;
}

template class Urn<Ristretto255>;
template class Urn<Torus>;

} // namespace pkx::vote
