// The few shapes of SVG that a chart needs.
#pragma once

#include <string>
#include <string_view>

namespace pkx::cli::chart {

struct Position {
    double x;
    double y;
};

struct Pen {
    const char* colour;
    double thickness = 1;
    const char* dashes = nullptr; ///< lengths, as in "6 4"
};

enum class Anchor { start, middle, end };
enum class Face { plain, faint, heading };

class Svg {
public:
    /// Wider than any common sans-serif font needs, so that what is laid out by it cannot overlap.
    [[nodiscard]] static double width_of(std::string_view words, Face face = Face::plain);

    /// `at` is halfway up the letters.
    void text(Position at, std::string_view words, Anchor anchor = Anchor::start,
              Face face = Face::plain);
    /// Centred, and read from below.
    void upright_text(Position at, std::string_view words);
    void line(Position from, Position to, Pen pen);
    /// Any number picks one of five shapes.
    void marker(Position at, std::size_t shape, const char* colour, bool is_filled);

    [[nodiscard]] std::string document(double width, double height) const;

private:
    std::string body_;
};

} // namespace pkx::cli::chart
