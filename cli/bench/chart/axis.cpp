#include "cli/bench/chart/axis.hpp"

#include "cli/io/table.hpp"

#include <algorithm>
#include <cmath>

namespace pkx::cli::chart {
namespace {

constexpr double widest_linear_span = 30;
/// Beyond this, only powers of ten have ticks.
constexpr double widest_finely_ticked_span = 1000;

std::vector<double> logarithmic_ticks(double least, double most) {
    const bool is_fine = most / least < widest_finely_ticked_span;
    std::vector<double> ticks;
    for (int power = static_cast<int>(std::floor(std::log10(least))) - 1;; ++power) {
        for (const double digit : {1, 2, 5}) {
            if (digit != 1 && !is_fine) continue;
            const double tick = digit * std::pow(10, power);
            if (tick < least) ticks.clear();
            ticks.push_back(tick);
            if (tick >= most) return ticks;
        }
    }
}

std::vector<double> linear_ticks(double most) {
    const double decade = std::pow(10, std::floor(std::log10(std::max(most, 1e-9) / 2)));
    const double step = decade * (most / decade > 12 ? 5 : most / decade > 6 ? 2 : 1);
    std::vector<double> ticks;
    for (int i = 0; i < 2 || ticks.back() < most; ++i) ticks.push_back(i * step);
    return ticks;
}

} // namespace

Axis::Axis(const std::vector<double>& values, double from, double to) : from_(from), to_(to) {
    const auto [least, most] = std::ranges::minmax(values);
    is_logarithmic_ = least > 0 && most / least > widest_linear_span;
}

Axis Axis::covering(const std::vector<double>& values, double from, double to) {
    Axis axis(values, from, to);
    const auto [least, most] = std::ranges::minmax(values);
    axis.ticks_ = axis.is_logarithmic_ ? logarithmic_ticks(least, most) : linear_ticks(most);
    return axis;
}

Axis Axis::marking(std::vector<double> values, double from, double to) {
    Axis axis(values, from, to);
    std::ranges::sort(values);
    values.erase(std::unique(values.begin(), values.end()), values.end());
    axis.ticks_ = std::move(values);
    return axis;
}

std::string Axis::label(const std::string& name) const {
    return name + (is_logarithmic_ ? " (log scale)" : "");
}

double Axis::operator()(double value) const {
    const auto scaled = [&](double each) { return is_logarithmic_ ? std::log(each) : each; };
    const double start = scaled(ticks_.front());
    const double span = scaled(ticks_.back()) - start;
    return from_ + (span > 0 ? (scaled(value) - start) / span : 0.5) * (to_ - from_);
}

std::string tick_text(double value) {
    std::string text = number_text(value);
    if (text.find('.') != std::string::npos) text.erase(text.find_last_not_of('0') + 1);
    if (text.ends_with('.')) text.pop_back();
    return text;
}

} // namespace pkx::cli::chart
