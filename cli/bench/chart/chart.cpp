// No words are drawn among the lines: names go to the left of a plot, and numbers and keys to its
// right. Shape and dashes repeat what colour says, for print.
#include "cli/bench/chart/axis.hpp"
#include "cli/bench/chart/svg.hpp"
#include "cli/bench/figure.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace pkx::cli {
namespace chart {
namespace {

constexpr double page_width = 960;
constexpr double page_margin = 20;
constexpr double line_height = 18;
constexpr Pen grid_pen{"#dddddd"};
// From Okabe and Ito's palette, which colour-blind readers can tell apart.
constexpr std::array series_colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                    "#e69f00", "#56b4e9", "#000000"};

/// Where a value comes from.
struct Origin {
    const char* name;
    const char* colour; ///< in rows; curves have their series' colours
    const char* dashes;
    std::size_t shape;
    bool is_filled;
};

constexpr Origin from_pkx{"pkx", series_colours[0], nullptr, 0, true};
constexpr Origin from_baseline{"baseline", series_colours[4], "2 3", 1, true};
constexpr Origin from_paper{"paper", "#999999", "7 4", 3, false};

struct Mark {
    const Point* point;
    const Origin* origin;
    Estimate value;
};

std::vector<Mark> marks_of(const Figure& figure) {
    std::vector<Mark> marks;
    for (const Point& point : figure.points) {
        const Origin* measured = point.is_baseline ? &from_baseline : &from_pkx;
        if (point.ours) marks.push_back({&point, measured, *point.ours});
        if (point.published) marks.push_back({&point, &from_paper, *point.published});
    }
    return marks;
}

std::vector<double> extent_of(const std::vector<Mark>& marks) {
    std::vector<double> values;
    for (const Mark& mark : marks) {
        const double value = mark.value.value();
        const Interval spread = mark.value.interval().value_or(Interval{value, value});
        values.insert(values.end(), {spread.low, spread.high});
    }
    return values;
}

std::string tagged(const std::string& words, const Origin* origin) {
    return origin == &from_pkx ? words : words + ", " + origin->name;
}

template <class Words>
double widest(const std::vector<Mark>& marks, const Words& words) {
    double width = 0;
    for (const Mark& mark : marks) width = std::max(width, Svg::width_of(words(mark)));
    return width;
}

class Page {
public:
    void write(std::string_view words, Face face) {
        const auto length =
            static_cast<std::size_t>((page_width - 2 * page_margin) / Svg::width_of(" ", face));
        while (!words.empty()) {
            const std::size_t end =
                words.size() <= length ? words.size() : words.rfind(' ', length);
            svg_.text({page_margin, top_ += line_height}, words.substr(0, end), Anchor::start,
                      face);
            words.remove_prefix(std::min(words.size() - 1, end) + 1);
        }
        top_ += 4;
    }

    void draw(const Figure& figure) {
        const std::vector<Mark> marks = marks_of(figure);
        if (marks.empty()) return;
        top_ += 24;
        write(figure.title, Face::heading);
        top_ += 18;
        figure.x_label.empty() ? draw_rows(figure, marks) : draw_curves(figure, marks);
    }

    [[nodiscard]] std::string document() const {
        return svg_.document(page_width, top_ + page_margin);
    }

private:
    /// It leaves out a tick that has no room for its number.
    void draw_x_axis(const Axis& x, double bottom, const std::string& name) {
        double free_from = 0;
        for (const double tick : x.ticks()) {
            const std::string number = tick_text(tick);
            const double half = Svg::width_of(number) / 2 + 3;
            if (x(tick) - half < free_from) continue;
            free_from = x(tick) + half;
            svg_.line({x(tick), top_}, {x(tick), bottom}, grid_pen);
            svg_.text({x(tick), bottom + 14}, number, Anchor::middle);
        }
        const double middle = (x(x.ticks().front()) + x(x.ticks().back())) / 2;
        svg_.text({middle, bottom + 14 + line_height}, x.label(name), Anchor::middle);
    }

    void draw_whisker(Position from, Position to, bool is_upright, const char* colour) {
        const Position cap = is_upright ? Position{3, 0} : Position{0, 4};
        svg_.line(from, to, {colour});
        for (const Position end : {from, to}) {
            svg_.line({end.x - cap.x, end.y - cap.y}, {end.x + cap.x, end.y + cap.y}, {colour});
        }
    }

    /// The length of a bar means nothing on a logarithmic scale, so that has markers.
    void draw_in_row(const Mark& mark, const Axis& x, double y) {
        const Origin& origin = *mark.origin;
        const Position at{x(mark.value.value()), y};
        if (x.is_logarithmic()) {
            svg_.line({x(x.ticks().front()), y}, {x(x.ticks().back()), y}, {"#cccccc", 1, "1 3"});
        } else {
            svg_.line({x(0), y}, at, {origin.colour, line_height - 5});
        }
        if (const auto spread = mark.value.interval()) {
            draw_whisker({x(spread->low), y}, {x(spread->high), y}, false, "#000000");
        }
        if (x.is_logarithmic()) svg_.marker(at, origin.shape, origin.colour, origin.is_filled);
    }

    void draw_rows(const Figure& figure, const std::vector<Mark>& marks) {
        constexpr double gap = 5;
        const auto name = [](const Mark& mark) { return mark.point->label(); };
        const auto number = [](const Mark& mark) {
            const Estimate& value = mark.value;
            return tagged(value.rounds() == 0 ? tick_text(value.value()) : value.text(),
                          mark.origin);
        };
        const double left = std::min(page_margin + widest(marks, name) + 12, page_width / 2);
        const double right = page_width - page_margin - widest(marks, number) - 16;
        const Axis x = Axis::covering(extent_of(marks), left, right);
        const double bottom = top_ + line_height * static_cast<double>(marks.size()) +
                              gap * static_cast<double>(figure.points.size() + 1);
        draw_x_axis(x, bottom, figure.unit);
        const Point* named = nullptr;
        double y = top_ - line_height / 2;
        for (const Mark& mark : marks) {
            y += line_height;
            if (std::exchange(named, mark.point) != mark.point) {
                svg_.text({left - 12, y += gap}, name(mark), Anchor::end);
            }
            draw_in_row(mark, x, y);
            svg_.text({right + 16, y}, number(mark), Anchor::start,
                      mark.origin == &from_paper ? Face::faint : Face::plain);
        }
        top_ = bottom + 14 + line_height;
    }

    /// Each series is moved aside by `shift`, so that equal values do not hide one another.
    void draw_curve(const std::vector<Mark>& curve, std::size_t style, const Axis& x, const Axis& y,
                    double shift, Position key) {
        const Origin& origin = *curve[0].origin;
        const Pen pen{series_colours.at(style % series_colours.size()), 2, origin.dashes};
        const auto at = [&](const Mark& mark, double value) {
            return Position{x(mark.point->x) + shift, y(value)};
        };
        const auto middle = [&](const Mark& mark) { return at(mark, mark.value.value()); };
        for (std::size_t i = 1; i < curve.size(); ++i) {
            svg_.line(middle(curve[i - 1]), middle(curve[i]), pen);
        }
        for (const Mark& mark : curve) {
            if (const auto spread = mark.value.interval()) {
                draw_whisker(at(mark, spread->low), at(mark, spread->high), true, pen.colour);
            }
            svg_.marker(middle(mark), style, pen.colour, origin.is_filled);
        }
        svg_.line(key, {key.x + 36, key.y}, pen);
        svg_.marker({key.x + 18, key.y}, style, pen.colour, origin.is_filled);
        svg_.text({key.x + 44, key.y}, tagged(curve[0].point->label(), &origin));
    }

    void draw_curves(const Figure& figure, const std::vector<Mark>& marks) {
        constexpr double left = 100;
        constexpr double inset = 24;
        const double key_width = 68 + widest(marks, [](const Mark& mark) {
                                     return tagged(mark.point->label(), mark.origin);
                                 });
        const double right = std::max(page_width - page_margin - key_width, page_width / 2);
        const double bottom = top_ + 300;
        std::vector<double> xs;
        std::vector<std::string> names;
        for (const Point& point : figure.points) {
            xs.push_back(point.x);
            if (std::ranges::count(names, point.series) == 0) names.push_back(point.series);
        }
        const Axis x = Axis::marking(xs, left + inset, right - inset);
        const Axis y = Axis::covering(extent_of(marks), bottom, top_);
        draw_x_axis(x, bottom, figure.x_label);
        for (const double tick : y.ticks()) {
            svg_.line({left, y(tick)}, {right, y(tick)}, grid_pen);
            svg_.text({left - 8, y(tick)}, tick_text(tick), Anchor::end);
        }
        svg_.upright_text({page_margin + 4, (top_ + bottom) / 2}, y.label(figure.unit));

        const auto count = static_cast<double>(names.size());
        Position key{right + 24, top_ - line_height / 2};
        for (std::size_t i = 0; i < names.size(); ++i) {
            const double shift =
                (static_cast<double>(i) - (count - 1) / 2) * std::min(4.0, 1.5 * inset / count);
            for (const Origin* origin : {&from_pkx, &from_baseline, &from_paper}) {
                std::vector<Mark> curve;
                std::ranges::copy_if(marks, std::back_inserter(curve), [&](const Mark& mark) {
                    return mark.point->series == names[i] && mark.origin == origin;
                });
                if (curve.empty()) continue;
                std::ranges::sort(curve, {}, [](const Mark& mark) { return mark.point->x; });
                key.y += line_height;
                draw_curve(curve, i, x, y, shift, key);
            }
        }
        top_ = std::max(bottom + 14 + line_height, key.y);
    }

    Svg svg_;
    double top_ = 4;
};

} // namespace
} // namespace chart

std::string chart_svg(std::span<const std::string> captions, std::span<const Figure> figures) {
    chart::Page page;
    for (const std::string& caption : captions) page.write(caption, chart::Face::plain);
    page.write("Whiskers and ranges are 99% confidence intervals of the median, or under eight "
               "rounds the whole range. A baseline is no part of pkx, and was timed in the same "
               "run. Curves are moved a little apart sideways.",
               chart::Face::faint);
    for (const Figure& figure : figures) page.draw(figure);
    return page.document();
}

} // namespace pkx::cli
