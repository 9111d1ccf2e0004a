#include "protocols/vote/board.hpp"

namespace pkx::vote {
namespace {

Error intruder(const std::string& cause) {
    return {Fault::bad_input, cause, "take it off the board, and find out who put it there"};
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
        concerning(posts_[i].name, [&] { authenticate(posts_[i].post, digests_[i]); });
    });
    for (std::size_t i = posts_.size(); i-- > 0;) {
        slots_[index_of(posts_[i].post.round)][posts_[i].post.voter] = i; // the first stays
    }
    check_all(posts_.size(), Microseconds(0), report_,
              [&](std::size_t i) { concerning(posts_[i].name, [&] { require_single(i); }); });
}

void Board::authenticate(const Post& post, const Digest& digest) const {
    if (post.election != election_.id() || post.scheme != election_.scheme().name()) {
        throw intruder("it is copied from another election");
    }
    if (post.voter >= election_.size())
        throw intruder("it is forged: its voter is not on the roster");
    if (!election_.verifier(post.voter).verify(digest, post.signature)) {
        throw intruder("it is forged or altered: it claims to be " + describe(post) +
                       ", but the signature does not match");
    }
}

void Board::require_single(std::size_t index) const {
    const Post& post = posts_[index].post;
    const std::size_t first = slot(post.round, post.voter);
    if (first == index) return;
    if (digests_[first] == digests_[index]) {
        throw Error(Fault::bad_input,
                    "it is a copy of " + posts_[first].name + ", " + describe(post),
                    "take one of the two off the board");
    }
    throw Error(Fault::bad_input,
                describe(post) + " is doubled: that voter signed both this and " +
                    posts_[first].name,
                "nobody may choose between them, so hold a new election");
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
    std::string absent;
    for (std::size_t voter = 0; voter < election_.size(); ++voter) {
        if (!has(round, voter)) absent += (absent.empty() ? "" : ", ") + election_.describe(voter);
    }
    if (absent.empty()) return;
    throw Error(Fault::bad_input, "the " + name_of(round) + " is missing from " + absent,
                "wait for every voter, or hold a new election without those who are absent");
}

void Board::verify_round(Round round, Microseconds each,
                         const std::function<void(const Post&)>& verify) const {
    require_complete(round);
    const Digest expected = basis(round);
    check_all(election_.size(), each, report_, [&](std::size_t voter) {
        const NamedPost& named = posts_[slot(round, voter)];
        const std::string subject = named.name + ", " + describe(named.post);
        if (named.post.basis != expected) {
            // This need not be its voter's fault, and the board cannot show whose it is.
            throw Error(
                Fault::bad_input,
                subject + ": it was made for other earlier posts than the board now holds",
                "an earlier post may have been replaced: restore it, or hold a new election");
        }
        try {
            verify(named.post);
        } catch (const Error& error) {
            throw Error(Fault::bad_input, subject + ": " + error.cause(),
                        "that voter signed an invalid post; hold a new election without them");
        }
    });
}

std::string Board::describe(const Post& post) const {
    return "the " + name_of(post.round) + " of " + election_.describe(post.voter);
}

} // namespace pkx::vote
