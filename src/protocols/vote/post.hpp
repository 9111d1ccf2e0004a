// A voter's signed message to the bulletin board.
#pragma once

#include "schemes/scheme.hpp"

namespace pkx::vote {

/// Every voter posts once in each, and a round starts when the one before it is complete.
enum class Round { registration, preparation, ballot };
inline constexpr std::array rounds{Round::registration, Round::preparation, Round::ballot};

constexpr std::size_t index_of(Round round) {
    return static_cast<std::size_t>(round);
}

/// The object type of a round's posts.
constexpr std::string_view type_of(Round round) {
    constexpr std::array types{"vote-registration", "vote-preparation", "vote-ballot"};
    return types.at(index_of(round));
}

/// As in "ballot".
[[nodiscard]] std::string name_of(Round round);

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
    std::size_t voter; ///< an index into the roster, if the post is genuine
    Digest basis;      ///< a hash of all posts of the earlier rounds
    Bytes elements;
    Bytes proof;
    Bytes signature;
};

} // namespace pkx::vote
