#include "protocols/vote/board.hpp"

namespace pkx::vote {
namespace {

/// Whoever hides a ballot can count with it, and a second total would then give it away.
std::string restart_advice(Round round) {
    return round == Round::ballot
               ? "do not vote again with a voter left out: the two totals would reveal that vote"
               : "if nobody has cast yet, start again with trustees, who need not wait for anyone";
}

} // namespace

void check_all(std::size_t count, Microseconds each, const Report& report,
               const std::function<void(std::size_t)>& check) {
    std::vector<std::optional<Error>> errors(count);
    parallel_for(count, each, [&](std::size_t i) {
        try {
            check(i);
        } catch (const Error& error) {
            errors[i] = error;
        }
    });
    std::erase(errors, std::nullopt);
    if (errors.empty()) return;
    for (std::size_t i = 0; i + 1 < errors.size(); ++i) report(*errors[i]);
    throw Error(*errors.back());
}

Board::Board(Election election, std::vector<NamedPost> posts, Report report)
    : election_(std::move(election)), posts_(std::move(posts)), report_(std::move(report)),
      digests_(posts_.size()) {
    for (auto& round : slots_) round.resize(election_.size());
    check_all(posts_.size(), Microseconds(50), report_, [&](std::size_t i) {
        digests_[i] = posts_[i].post.digest();
        concerning(posts_[i].name, [&] { election_.authenticate(posts_[i].post, digests_[i]); });
    });
    for (std::size_t i = posts_.size(); i-- > 0;) {
        slots_[index_of(posts_[i].post.round)][posts_[i].post.author] = i; // the first stays
    }
    check_all(posts_.size(), Microseconds(0), report_,
              [&](std::size_t i) { concerning(posts_[i].name, [&] { require_single(i); }); });
}

void Board::require_single(std::size_t index) const {
    const Post& post = posts_[index].post;
    const std::size_t first = slot(post.round, post.author);
    if (first == index) return;
    if (digests_[first] == digests_[index]) {
        throw Error(Fault::bad_input,
                    "it is a copy of " + posts_[first].name + ", " + election_.describe(post),
                    "take one of the two off the board");
    }
    throw Error(Fault::bad_input,
                election_.describe(post) + " is doubled: that voter signed both this and " +
                    posts_[first].name,
                "nobody may choose between them; " + restart_advice(post.round));
}

Digest Board::basis(Round round) const {
    Hash hash("vote-basis");
    for (const Round earlier : std::span(rounds).first(index_of(round))) {
        for (std::size_t voter = 0; voter < election_.size(); ++voter) {
            hash.add(digests_[slot(earlier, voter)]);
        }
    }
    return hash.digest();
}

void Board::require_complete(Round round) const {
    std::vector<std::size_t> absent;
    for (std::size_t voter = 0; voter < election_.size(); ++voter) {
        if (!has(round, voter)) absent.push_back(voter);
    }
    if (absent.empty()) return;
    throw Error(Fault::bad_input,
                "the " + name_of(round) + " is missing from " + election_.describe(absent),
                (round == Round::ballot
                     ? "wait, and have a voter whose ballot was lost cast again; "
                     : "wait for every voter; ") +
                    restart_advice(round));
}

void Board::verify_round(Round round, Microseconds each,
                         const std::function<void(const Post&)>& verify) const {
    require_complete(round);
    const Digest expected = basis(round);
    check_all(election_.size(), each, report_, [&](std::size_t voter) {
        const NamedPost& named = posts_[slot(round, voter)];
        const std::string subject = named.name + ", " + election_.describe(named.post);
        if (named.post.basis != expected) {
            // This need not be its voter's fault, and the board cannot show whose it is.
            throw Error(
                Fault::bad_input,
                subject + ": it was made for other earlier posts than the board now holds",
                "an earlier post may have been replaced: restore it from a copy of the board");
        }
        try {
            verify(named.post);
        } catch (const Error& error) {
            throw Error(Fault::bad_input, subject + ": " + error.cause(),
                        "that voter signed an invalid post; " + restart_advice(round));
        }
    });
}

} // namespace pkx::vote
