// A uniformly random permutation that shows in no branch and no address.
#pragma once

#include "core/random.hpp"

namespace pkx::tally {

/// The memory of a ciphertext's two elements. All elements have one size.
using Movable = std::array<MutableByteView, 2>;

/// Gives each item a random 128-bit tag, and sorts the tags with Batcher's bitonic network. That
/// takes about n (log2 n)^2 / 4 conditional swaps, on all cores.
void shuffle(std::span<const Movable> items, Rng& rng);

} // namespace pkx::tally
