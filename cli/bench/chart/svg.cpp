#include "cli/bench/chart/svg.hpp"

#include "cli/io/terminal.hpp"

#include <array>
#include <cmath>

namespace pkx::cli::chart {
namespace {

constexpr double half_letter_height = 4;

std::string escaped(std::string_view text) {
    std::string result;
    for (const char c : printable(text)) {
        result += c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : std::string{c};
    }
    return result;
}

std::string attribute(const char* name, const std::string& value) {
    return std::string(" ") + name + "=\"" + value + '"';
}

std::string pixels(double value) {
    return std::to_string(std::lround(value));
}

std::string attribute(const char* name, double value) {
    return attribute(name, pixels(value));
}

} // namespace

double Svg::width_of(std::string_view words, Face face) {
    return (face == Face::heading ? 8.8 : 7) * static_cast<double>(words.size());
}

void Svg::text(Position at, std::string_view words, Anchor anchor, Face face) {
    body_ += "<text" + attribute("x", at.x) + attribute("y", at.y + half_letter_height);
    if (anchor != Anchor::start) {
        body_ += attribute("text-anchor", anchor == Anchor::end ? "end" : "middle");
    }
    if (face == Face::faint) body_ += attribute("fill", "#555555");
    if (face == Face::heading) body_ += R"( font-size="14" font-weight="bold")";
    body_ += '>' + escaped(words) + "</text>\n";
}

void Svg::upright_text(Position at, std::string_view words) {
    body_ += "<g transform=\"rotate(-90)\">";
    text({-at.y, at.x}, words, Anchor::middle);
    body_ += "</g>\n";
}

void Svg::line(Position from, Position to, Pen pen) {
    body_ += "<line" + attribute("x1", from.x) + attribute("y1", from.y) + attribute("x2", to.x) +
             attribute("y2", to.y) + attribute("stroke", pen.colour) +
             attribute("stroke-width", pen.thickness) +
             (pen.dashes != nullptr ? attribute("stroke-dasharray", pen.dashes) : "") + "/>\n";
}

void Svg::marker(Position at, std::size_t shape, const char* colour, bool is_filled) {
    // A circle, a square, a triangle, a diamond, and a triangle on its point.
    constexpr std::array outlines{"m-4 0a4 4 0 0 0 8 0a4 4 0 0 0-8 0z", "m-3-3h6v6h-6z",
                                  "m0-4l4 7h-8z", "m0-4l4 4l-4 4l-4-4z", "m0 4l4-7h-8z"};
    body_ += "<path" +
             attribute("d", 'M' + pixels(at.x) + ' ' + pixels(at.y) +
                                outlines.at(shape % outlines.size())) +
             attribute("stroke", colour) + attribute("fill", is_filled ? colour : "white") + "/>\n";
}

std::string Svg::document(double width, double height) const {
    return R"(<svg xmlns="http://www.w3.org/2000/svg" font-family="sans-serif" font-size="12")" +
           attribute("width", width) + attribute("height", height) +
           attribute("viewBox", "0 0 " + pixels(width) + ' ' + pixels(height)) + ">\n" +
           R"(<rect width="100%" height="100%" fill="white"/>)" + '\n' + body_ + "</svg>\n";
}

} // namespace pkx::cli::chart
