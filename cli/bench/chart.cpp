#include "cli/bench/figure.hpp"

#include "cli/io/table.hpp"
#include "cli/io/terminal.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace pkx::cli {
namespace {

constexpr double width = 900;
constexpr double letter_width = 6.8;
// Okabe and Ito's palette, which colour-blind readers can tell apart.
constexpr std::array colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                             "#e69f00", "#56b4e9", "#000000", "#777777"};

std::string escaped(std::string_view text) {
    std::string result;
    for (const char c : printable(text)) {
        result += c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : std::string{c};
    }
    return result;
}

std::string attribute(const char* name, double value) {
    return std::string(" ") + name + "=\"" + std::to_string(std::lround(value)) + '"';
}

std::string tick_text(double value) {
    std::string text = number_text(value);
    if (text.find('.') != std::string::npos) text.erase(text.find_last_not_of('0') + 1);
    if (text.ends_with('.')) text.pop_back();
    return text;
}

/// Maps values to positions: logarithmically where they span much, else linearly from zero.
class Axis {
public:
    Axis(const std::vector<double>& values, double from, double to, double log_span)
        : from_(from), to_(to) {
        const auto [least, most] = std::ranges::minmax(values);
        logarithmic_ = least > 0 && most / least > log_span;
        if (logarithmic_) {
            const int low = static_cast<int>(std::floor(std::log10(least * 0.9)));
            for (int power = low; ticks_.empty() || ticks_.back() < most; ++power) {
                ticks_.push_back(std::pow(10, power));
            }
            return;
        }
        const double decade = std::pow(10, std::floor(std::log10(std::max(most, 1e-9) / 2)));
        const double step = decade * (most / decade > 10 ? 5 : most / decade > 5 ? 2 : 1);
        for (int i = 0; i < 2 || ticks_.back() < most; ++i) ticks_.push_back(i * step);
    }

    [[nodiscard]] const std::vector<double>& ticks() const { return ticks_; }
    [[nodiscard]] std::string label(const std::string& name) const {
        return name + (logarithmic_ ? " (log scale)" : "");
    }
    [[nodiscard]] double operator()(double value) const {
        const double share = logarithmic_ ? std::log(value / ticks_.front()) /
                                                std::log(ticks_.back() / ticks_.front())
                                          : value / ticks_.back();
        return from_ + share * (to_ - from_);
    }

private:
    double from_;
    double to_;
    bool logarithmic_;
    std::vector<double> ticks_;
};

std::vector<double> values_of(const Figure& figure) {
    std::vector<double> values;
    for (const Point& point : figure.points) {
        if (point.ours) values.push_back(*point.ours);
        if (point.published) values.push_back(*point.published);
    }
    return values;
}

class Canvas {
public:
    explicit Canvas(std::string_view title) {
        constexpr std::size_t line_length = 115;
        while (!title.empty()) {
            const std::size_t end =
                title.size() <= line_length ? title.size() : title.rfind(' ', line_length);
            text(20, top_ += 20, title.substr(0, end), R"(font-size="14")");
            title.remove_prefix(std::min(title.size() - 1, end) + 1);
        }
    }

    void draw(const Figure& figure) {
        if (values_of(figure).empty()) return;
        text(20, top_ += 40, figure.title, R"(font-size="14" font-weight="bold")");
        top_ += 16;
        figure.x_label.empty() ? draw_bars(figure) : draw_curves(figure);
    }

    [[nodiscard]] std::string svg() const {
        return R"(<svg xmlns="http://www.w3.org/2000/svg" font-family="sans-serif" font-size="12")" +
               attribute("width", width) + attribute("height", top_ + 20) + ">\n" +
               R"(<rect width="100%" height="100%" fill="white"/>)" + '\n' + body_ + "</svg>\n";
    }

private:
    static constexpr const char* centred = R"(text-anchor="middle")";
    static constexpr const char* flush_right = R"(text-anchor="end")";

    void text(double x, double y, std::string_view words, const std::string& style = "") {
        body_ += "<text" + attribute("x", x) + attribute("y", y) + ' ' + style + '>' +
                 escaped(words) + "</text>\n";
    }

    void line(double x1, double y1, double x2, double y2, const char* colour, double thickness,
              bool dashed = false) {
        body_ += "<line" + attribute("x1", x1) + attribute("y1", y1) + attribute("x2", x2) +
                 attribute("y2", y2) + " stroke=\"" + colour + '"' +
                 attribute("stroke-width", thickness) +
                 (dashed ? R"( stroke-dasharray="5 4")" : "") + "/>\n";
    }

    void draw_x_axis(const Axis& x, double bottom, const std::string& name) {
        for (const double tick : x.ticks()) {
            line(x(tick), top_, x(tick), bottom, "#dddddd", 1);
            text(x(tick), bottom + 16, tick_text(tick), centred);
        }
        text((x(x.ticks().front()) + x(x.ticks().back())) / 2, bottom + 34, x.label(name), centred);
    }

    void draw_bars(const Figure& figure) {
        constexpr double bar = 16;
        constexpr double gap = 4;
        double left = 0;
        for (const Point& point : figure.points) {
            left = std::max(left, 30 + letter_width * static_cast<double>(point.series.size()));
        }
        left = std::min(left, width / 2);
        const std::vector<double> values = values_of(figure);
        const Axis x(values, left, width - 120, 30);
        const double bottom = top_ + bar * static_cast<double>(values.size()) +
                              gap * static_cast<double>(figure.points.size());
        draw_x_axis(x, bottom, figure.unit);
        const auto draw_bar = [&](std::optional<double> value, const char* colour,
                                  const char* note) {
            if (!value) return;
            line(left, top_ + bar / 2, x(*value), top_ + bar / 2, colour, bar - 3);
            text(x(*value) + 5, top_ + bar - 4, number_text(*value) + note);
            top_ += bar;
        };
        for (const Point& point : figure.points) {
            text(left - 8, top_ + bar - 4, point.series, flush_right);
            draw_bar(point.ours, colours[0], "");
            draw_bar(point.published, "#aaaaaa", " (paper)");
            top_ += gap;
        }
        top_ = bottom + 34;
    }

    void draw_curves(const Figure& figure) {
        constexpr double left = 90;
        constexpr double right = 590;
        const double bottom = top_ + 260;
        std::vector<double> xs;
        std::vector<std::string> names;
        for (const Point& point : figure.points) {
            xs.push_back(point.x);
            if (std::ranges::count(names, point.series) == 0) names.push_back(point.series);
        }
        const Axis x(xs, left, right, 100);
        const Axis y(values_of(figure), bottom, top_, 30);
        draw_x_axis(x, bottom, figure.x_label);
        for (const double tick : y.ticks()) {
            line(left, y(tick), right, y(tick), "#dddddd", 1);
            text(left - 6, y(tick) + 4, tick_text(tick), flush_right);
        }
        text(-(top_ + bottom) / 2, 26, y.label(figure.unit),
             std::string(centred) + " transform=\"rotate(-90)\"");

        double legend = top_ - 8;
        for (std::size_t i = 0; i < names.size(); ++i) {
            const char* colour = colours.at(i % colours.size());
            for (const bool published : {false, true}) {
                std::optional<std::pair<double, double>> last;
                for (const Point& point : figure.points) {
                    const std::optional<double> value = published ? point.published : point.ours;
                    if (point.series != names[i] || !value) continue;
                    const std::pair here(x(point.x), y(*value));
                    if (last)
                        line(last->first, last->second, here.first, here.second, colour, 2,
                             published);
                    line(here.first - 3, here.second, here.first + 3, here.second, colour, 6);
                    last = here;
                }
                if (!last) continue;
                legend += 18;
                line(right + 25, legend - 4, right + 50, legend - 4, colour, 2, published);
                text(right + 56, legend, names[i] + (published ? " (paper)" : ""));
            }
        }
        top_ = std::max(bottom + 34, legend);
    }

    std::string body_;
    double top_ = 8;
};

} // namespace

std::string chart_svg(const std::string& title, std::span<const Figure> figures) {
    Canvas canvas(title);
    for (const Figure& figure : figures) canvas.draw(figure);
    return canvas.svg();
}

} // namespace pkx::cli
