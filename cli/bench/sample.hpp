// One reading of the clock.
#pragma once

#include "cli/bench/result.hpp"

namespace pkx::cli {

struct Sample {
    /// Elapsed; but where one thread did all the work, without the time that the system gave to
    /// other programs. Left in, that would favour whichever rival fits into one time slice.
    double ns = 0;
    /// How long the calling thread did not run, if the system took a core from this process, or if
    /// it did all the work and so can only have waited for a helper that got no core.
    double lost_ns = 0;
    Observation ran;
};

/// Of `repeats` runs in a row.
[[nodiscard]] Sample take_sample(const Trial& trial, std::size_t repeats);

} // namespace pkx::cli
