// What an election fixes before anyone posts: a group, a question, a roster of signing keys and,
// unless it is self-tallying, trustees and rules.
#pragma once

#include "core/error.hpp"
#include "protocols/vote/post.hpp"
#include "schemes/signature.hpp"

namespace pkx::vote {

constexpr std::string_view election_type = "vote-election";
constexpr std::string_view trustee_election_type = "vote-trustee-election";

/// Without trustees, every voter verifies L^2 shares.
constexpr std::size_t most_voters = 1000;
constexpr std::size_t most_trustees = 32;
constexpr std::size_t most_options = 64;
constexpr std::size_t most_question_bytes = 4 * KiB;
constexpr std::size_t most_name_bytes = 256; ///< of a person or an option
[[nodiscard]] Error too_many_voters();

/// A voter or a trustee.
struct Voter {
    std::string name; ///< as the organiser gave it; it may be empty
    PublicKey key;
};

/// Of an election with trustees.
struct Rules {
    /// The greatest answer. An option goes by its index.
    [[nodiscard]] std::uint64_t largest_answer() const {
        return options.empty() ? largest_number : options.size() - 1;
    }

    std::vector<Voter> trustees;
    std::size_t threshold = 0; ///< of trustees, to close, to mix and to open
    std::size_t quorum = 0;    ///< of ballots
    bool is_mixed = false;     ///< each answer is opened, and not only the total
    /// The question has either options or this.
    std::uint64_t largest_number = 0;
    std::vector<std::string> options;
};

/// People go by their index here, and by that plus one in posts and messages.
class Election {
public:
    /// `scheme` is an elgamal one. A fresh nonce makes the election unlike any other. Unsound rules
    /// are a usage Error.
    [[nodiscard]] static Election create(const Scheme& scheme, std::string_view question,
                                         std::span<const Voter> roster, Rng& rng,
                                         const std::optional<Rules>& rules = {});
    /// A key is validated when it is used.
    Election(const Scheme& scheme, ByteView body, std::string_view type = election_type);

    [[nodiscard]] const Scheme& scheme() const { return *scheme_; }
    [[nodiscard]] std::string_view type() const {
        return has_trustees() ? trustee_election_type : election_type;
    }
    [[nodiscard]] ByteView body() const { return body_; }
    /// The checksum of the election as an object. Every post and every proof is bound to it.
    [[nodiscard]] const Digest& id() const { return id_; }
    [[nodiscard]] const std::string& question() const { return question_; }
    [[nodiscard]] std::span<const Voter> roster(Role role = Role::voter) const {
        return role == Role::voter ? roster_ : rules_.trustees;
    }
    [[nodiscard]] std::size_t size(Role role = Role::voter) const { return roster(role).size(); }
    [[nodiscard]] bool has_trustees() const { return !rules_.trustees.empty(); }
    [[nodiscard]] const Rules& rules() const { return rules_; }

    /// A wrong-key Error if the key does not have that role.
    [[nodiscard]] std::size_t index_of(const Fingerprint& key, Role role = Role::voter) const;
    /// As in "voter 2 (bob)".
    [[nodiscard]] std::string describe(std::size_t index, Role role = Role::voter) const;
    [[nodiscard]] std::string describe(std::span<const std::size_t> indices,
                                       Role role = Role::voter) const;
    /// As in "the ballot of voter 2 (bob)".
    [[nodiscard]] std::string describe(const Post& post) const;

    /// A post with no basis, content or signature yet.
    [[nodiscard]] Post draft(Round round, std::size_t author) const;
    /// A bad-input Error unless the post is of this election, and its author signed that digest.
    void authenticate(const Post& post, const Digest& digest) const;

private:
    void require_distinct_keys(Role role) const;

    const Scheme* scheme_;
    Bytes body_;
    Digest id_;
    std::string question_;
    std::vector<Voter> roster_;
    Rules rules_;
};

[[nodiscard]] Error already_posted(const Election& election, Round round, std::size_t voter);

} // namespace pkx::vote
