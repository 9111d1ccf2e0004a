#pragma once

#include <string>
#include <vector>

namespace pkx::cli::chart {

/// Maps values to positions: logarithmically where they span much, else linearly.
class Axis {
public:
    /// For measurements. It has round ticks, and if it is linear it starts at zero.
    [[nodiscard]] static Axis covering(const std::vector<double>& values, double from, double to);
    /// For the values that an experiment chose, which are its ticks.
    [[nodiscard]] static Axis marking(std::vector<double> values, double from, double to);

    [[nodiscard]] const std::vector<double>& ticks() const { return ticks_; }
    [[nodiscard]] bool is_logarithmic() const { return is_logarithmic_; }
    [[nodiscard]] std::string label(const std::string& name) const;
    [[nodiscard]] double operator()(double value) const;

private:
    Axis(const std::vector<double>& values, double from, double to);

    double from_;
    double to_;
    bool is_logarithmic_;
    std::vector<double> ticks_;
};

/// Without trailing zeros.
[[nodiscard]] std::string tick_text(double value);

} // namespace pkx::cli::chart
