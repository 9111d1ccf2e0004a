// --compare: this run against an earlier one.
#pragma once

#include "cli/bench/result.hpp"
#include "core/io.hpp"

#include <map>

namespace pkx::cli {

struct Comparison {
    std::string text;
    std::size_t regressions = 0;
};

class EarlierRun {
public:
    /// From what --format json wrote.
    explicit EarlierRun(Source& json);

    /// A change counts if it is over `tolerance`, as a share, and beyond both runs' noise.
    [[nodiscard]] Comparison compare(const std::vector<Result>& results, double tolerance) const;

private:
    std::map<std::string, Result> by_label_;
};

} // namespace pkx::cli
