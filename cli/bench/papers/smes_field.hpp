// The SMES paper's comparisons of ways to compute modulo 2^31 - 1.
#pragma once

#include "cli/bench/papers/papers.hpp"

namespace pkx::cli {

[[nodiscard]] Estimate cycles_of(const Estimate& nanoseconds);

/// Tables 1 and 2.
void add_field_tables(Runner& runner, PaperReport& report);

} // namespace pkx::cli
