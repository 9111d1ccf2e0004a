// Whether several files tell one story, with the right people in it. It checks no proof.
#pragma once

#include "protocols/tally/transcript.hpp"

namespace pkx::tally {

/// Puts files under one key together as one transcript: the last that has a sum or a mix. Where it
/// starts from an unproved list, another file may show how that arose. Each other file must be a
/// part of it, and a list alone must be its result, or that is a bad-input Error. Files with no sum
/// or mix among them stay as they are.
[[nodiscard]] std::vector<Transcript> link(std::vector<Transcript> files);

/// A bad-input Error unless all the contributions are of one round. If that is named, no unproved
/// list passes either.
void require_one_round(std::span<const Transcript> account,
                       const std::optional<std::string>& round = {});

/// The first sum of several contributions that is then mixed among other values, or null. Such a
/// sum marks its members: whoever added 1,000,000 to a number can find it in the output. With
/// `is_mixed_next`, the results are about to be mixed together.
[[nodiscard]] const Step* mixed_subtotal(std::span<const Transcript> account, bool is_mixed_next);

/// Someone whose signature is expected.
struct Party {
    std::string name;
    std::function<bool(const PublicKey&)> owns;
};

/// A bad-input Error unless there is exactly one contribution from each, and no other.
void require_contributors(std::span<const Transcript> account, std::span<const Party> parties);

/// A bad-input Error unless each signed a mix that took in every contribution.
void require_mixers(std::span<const Transcript> account, std::span<const Party> parties);

} // namespace pkx::tally
