// A benchmark's results as a table, as CSV, as JSON and as figures.
#pragma once

#include "cli/bench/papers/papers.hpp"

namespace pkx::cli {

constexpr unsigned bench_report_version = 1;

struct Report {
    std::vector<Result> results;
    std::optional<PaperReport> paper;

    [[nodiscard]] std::string table() const;
    [[nodiscard]] std::string csv() const;
    [[nodiscard]] std::string json() const;
    [[nodiscard]] std::string chart() const;
};

} // namespace pkx::cli
