// A set of figures in one unit, which prints as a table and draws as a chart.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace pkx::cli {

struct Point {
    std::string series;
    std::optional<double> ours; ///< empty where pkx has no such method
    std::optional<double> published;
    double x = 0;
};

struct Figure {
    std::string title;
    std::string unit; ///< as in "microseconds"
    /// With one, each series is a curve over x. Without, each point is a bar.
    std::string x_label;
    std::vector<Point> points;
};

/// One panel for each figure.
[[nodiscard]] std::string chart_svg(const std::string& title, std::span<const Figure> figures);

} // namespace pkx::cli
