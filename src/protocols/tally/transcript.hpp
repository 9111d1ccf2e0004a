// How a list arose: the contributions behind it, and every sum and mix since.
#pragma once

#include "protocols/keyed_list.hpp"
#include "protocols/proofs/context.hpp"

#include <functional>

namespace pkx::tally {

constexpr std::string_view list_type = "tally-list";
constexpr std::string_view contribution_type = "tally-contribution";
constexpr std::string_view transcript_type = "tally-transcript";

constexpr std::size_t most_transcript_bytes = 2048 * MiB;

enum class Origin {
    unproved,     ///< a list alone: a sum, a mixer's output, or one from release 1
    contribution, ///< with a proof of knowledge
    sum,
    mix, ///< with a proof of shuffle
};
[[nodiscard]] std::string_view name_of(Origin origin);

/// A round's name keeps a contribution to one tally out of another under the same key. It is up to
/// 64 characters of printable ASCII, so that it has one spelling, and may be empty.
[[nodiscard]] bool is_round_name(std::string_view text);

/// One list, and what vouches for it.
struct Step {
    [[nodiscard]] bool is_derived() const { return origin == Origin::sum || origin == Origin::mix; }
    /// It binds the proof to the key, the round and the signer.
    [[nodiscard]] proofs::Context context() const;
    /// What the signer signs.
    [[nodiscard]] Digest digest(std::span<const Step* const> taken) const;

    Origin origin;
    KeyedList list;
    std::size_t inputs = 0; ///< how many of the latest lists, not yet taken, it takes
    std::string round;      ///< of a contribution
    Bytes proof;
    std::optional<PublicKey> signer;
    Bytes signature;
    std::string name; ///< for errors
};

/// A tree of steps under one key, each after its inputs, so that every list but the last is taken
/// exactly once. A list alone, or a contribution, is a tree of one step.
struct Transcript {
    /// Of any of the three types. It checks the tree's shape, but no proof.
    [[nodiscard]] static Transcript decode(std::string_view type, const Scheme& scheme,
                                           ByteView body, const std::string& name);
    /// As a list, it is the result alone. Only a contribution can be encoded as one.
    [[nodiscard]] SecretBytes encode(std::string_view type) const;

    [[nodiscard]] const Step& last() const { return steps.back(); }
    [[nodiscard]] const KeyedList& result() const { return last().list; }

    std::vector<Step> steps;
    std::optional<PublicKey> key; ///< there just if a step is a mix, whose proof needs it
    std::string name;             ///< for errors
};

/// Calls visit(step, its inputs) for each step in order.
void for_each_step(std::span<const Transcript> transcripts,
                   const std::function<void(const Step&, std::span<const Step* const>)>& visit);

/// The steps of them all, and then one that takes their results.
[[nodiscard]] Transcript extend(std::vector<Transcript> inputs, Step step);

} // namespace pkx::tally
