// The board of an election with trustees. Anyone may have written anything to it, so what is wrong
// is named and left out, and stops nothing. It knows nothing of groups or proofs.
#pragma once

#include "protocols/proofs/context.hpp"
#include "protocols/vote/election.hpp"

#include <functional>
#include <map>

namespace pkx::vote {

/// A file that does not count, or that points to something missing.
struct Finding {
    std::string name;
    std::string cause;

    bool operator==(const Finding&) const = default;
};

/// A post that its author signed.
struct Entry {
    std::string name;
    Post post;
    Digest digest;
};

class Ledger {
public:
    /// The post of that index, or nothing if it is to be passed over. Any thread may call it.
    using Read = std::function<std::optional<Post>(std::size_t)>;

    /// Holds only the authentic posts, and one of each set of copies.
    explicit Ledger(Election election, std::span<const std::string> names = {},
                    const Read& read = {});

    [[nodiscard]] const Election& election() const { return election_; }
    /// By author, and then by digest, so that file names decide nothing. Entries never move.
    [[nodiscard]] std::vector<const Entry*> entries(Round round) const;
    [[nodiscard]] std::vector<const Entry*> entries(Round round, std::size_t author) const;
    /// Null if there is none.
    [[nodiscard]] const Entry* find(Round round, std::size_t author, const Digest& digest) const;
    /// For a post that is known to be authentic.
    const Entry& add(NamedPost named);

    /// Of the proofs that the post's author makes.
    [[nodiscard]] proofs::Context context_of(const Post& post) const;

    /// As in "the ballot of voter 2 (bob): it is late".
    void leave_out(const Entry& entry, const std::string& cause);
    /// Whether `verify` returns. If it throws an Error, that is why the entry is left out.
    bool accepts(const Entry& entry, const std::function<void()>& verify);
    /// In order of name, and each once.
    [[nodiscard]] std::vector<Finding> findings() const;
    /// The names that the system failed to read, any of which may be a ballot.
    [[nodiscard]] std::span<const std::string> unread() const { return unread_; }

private:
    using Place = std::tuple<Round, std::size_t, Digest>;

    const Entry& insert(Entry&& entry);
    [[nodiscard]] std::vector<const Entry*> between(const Place& first, const Place& end) const;

    Election election_;
    std::map<Place, Entry> entries_;
    std::vector<Finding> findings_;
    std::vector<std::string> unread_;
};

/// The trustees who are not among these.
[[nodiscard]] std::vector<std::size_t> other_trustees(const Election& election,
                                                      std::span<const std::size_t> trustees);

} // namespace pkx::vote
