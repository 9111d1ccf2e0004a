// A signed message to the bulletin board.
#pragma once

#include "schemes/scheme.hpp"

namespace pkx::vote {

enum class Role { voter, trustee };

/// The kinds of post.
enum class Round {
    registration,
    preparation,
    ballot,
    // With trustees.
    commitment,
    dealing,
    confirmation,
    complaint,
    encrypted_ballot,
    closing,
    shuffle,
    opening,
};

/// Those of a self-tallying election. Every voter posts once in each, and a round starts when the
/// one before it is complete.
inline constexpr std::array rounds{Round::registration, Round::preparation, Round::ballot};

inline constexpr std::array post_types{
    "vote-registration", "vote-preparation",  "vote-ballot",    "vote-commitment",
    "vote-dealing",      "vote-confirmation", "vote-complaint", "vote-encrypted-ballot",
    "vote-closing",      "vote-shuffle",      "vote-opening"};

constexpr std::size_t index_of(Round round) {
    return static_cast<std::size_t>(round);
}

/// The object type of a round's posts.
constexpr std::string_view type_of(Round round) {
    return post_types.at(index_of(round));
}
/// Empty for a type that is no post.
[[nodiscard]] std::optional<Round> round_of(std::string_view type);

constexpr bool needs_trustees(Round round) {
    return index_of(round) >= rounds.size();
}

/// Of those who post in it.
constexpr Role role_of(Round round) {
    return needs_trustees(round) && round != Round::encrypted_ballot ? Role::trustee : Role::voter;
}

/// As in "ballot".
[[nodiscard]] std::string name_of(Round round);
[[nodiscard]] std::string name_of(Role role);

struct Post {
    [[nodiscard]] static Post decode(Round round, std::string_view scheme, ByteView body);
    [[nodiscard]] SecretBytes encode() const;

    /// All that precedes the proof. Through `election` and `basis`, it covers every value that the
    /// proof speaks of.
    [[nodiscard]] Hash statement() const;
    /// What is signed: the statement and the proof.
    [[nodiscard]] Digest digest() const { return statement().add(proof).digest(); }

    Round round;
    std::string scheme;
    Digest election;
    std::size_t author; ///< an index among the voters or the trustees, if the post is genuine
    Digest basis;       ///< a hash of the posts that it rests on
    Bytes elements;
    Bytes proof;
    Bytes signature;
};

struct NamedPost {
    std::string name; ///< for errors
    Post post;
};

} // namespace pkx::vote
