// Finding new T30 sets (the paper's section 5.5). The result depends only on the generator's seed.
#pragma once

#include "core/progress.hpp"
#include "core/random.hpp"
#include "groups/torus_parameters.hpp"

namespace pkx {

/// A set whose q has `q_bits` bits, with q = 2 mod 9 and q = 7 mod 11.
///
/// Given `l_bits`, l has that many bits or up to a sixteenth more, and the rest of Phi_30(q) is
/// factored away. Otherwise l has five times the bits of a q of 30 to 40 bits, and is all of
/// Phi_30(q) for any other. Sizes out of reach are a usage Error. Progress counts the q tried.
[[nodiscard]] TorusParameters search_t30(std::size_t q_bits, std::optional<std::size_t> l_bits,
                                         Rng& rng, Progress& progress);

} // namespace pkx
