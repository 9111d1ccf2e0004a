// How far an election with trustees has come.
#pragma once

#include "core/error.hpp"
#include "protocols/vote/post.hpp"

#include <functional>

namespace pkx::vote {

/// What the trustees decrypted.
struct Result {
    /// How many chose each option, if the question has options.
    std::vector<std::uint64_t> counts;
    /// Of the numbers, if it has none.
    std::uint64_t sum = 0;
    /// Each answer, in rising order, if the election is mixed.
    std::vector<std::uint64_t> answers;
};

struct Standing {
    [[nodiscard]] bool is_setup() const { return next < Round::encrypted_ballot; }

    /// The kind of post that comes next. It stays at `opening` once the result is open.
    Round next;
    /// The trustees who could make it, and how many of them must.
    std::vector<std::size_t> awaited;
    std::size_t needed = 0;

    /// The voters whose ballots count, as things stand, and the digest of those ballots.
    std::vector<std::size_t> voters;
    Digest ballots{};
    bool is_open = false;
    std::optional<Result> result;
};

/// A set of ballots that a trustee could name.
struct Offer {
    Digest id;
    std::string contents; ///< as in "3 ballots, without voter 5 (eve)"
};

/// Throws the objection, and tells the person how to name one of these sets of ballots despite it.
using Refuse = std::function<void(const Error& objection, std::span<const Offer> sets)>;

/// The digest, in hex, of the set of ballots that the person insists on, if any.
using NamedSet = std::optional<std::string>;

} // namespace pkx::vote
