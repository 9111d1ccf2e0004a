// A set of figures in one unit, which prints as a table and draws as a chart.
#pragma once

#include "cli/bench/result.hpp"

#include <span>

namespace pkx::cli {

struct Point {
    std::string series;
    std::optional<Estimate> ours; ///< measured here; empty where it is only quoted
    std::optional<double> published;
    double x = 0;
    Strength strength;
    bool is_baseline = false; ///< what was measured is no part of pkx

    /// The series, with its strength if it has one.
    [[nodiscard]] std::string label() const;
};

struct Figure {
    std::string title;
    std::string unit; ///< as in "microseconds"
    /// With one, each series is a curve over x. Without, each point is a row.
    std::string x_label;
    std::vector<Point> points;
};

/// One figure for each operation: curves over message sizes or threads where those vary.
[[nodiscard]] std::vector<Figure> figures_of(std::span<const Result> results);

/// The captions, each a paragraph, and then one panel for each figure.
[[nodiscard]] std::string chart_svg(std::span<const std::string> captions,
                                    std::span<const Figure> figures);

} // namespace pkx::cli
