#include "cli/io/table.hpp"

#include "cli/io/terminal.hpp"

#include <array>
#include <charconv>
#include <cmath>

namespace pkx::cli {
namespace {

std::string scaled(double value, double step, std::span<const char* const> units) {
    std::size_t unit = 0;
    for (; unit + 1 < units.size() && value >= 999.5; ++unit) value /= step;
    return number_text(value) + ' ' + units[unit];
}

} // namespace

std::string number_text(double value) {
    int decimals = 0;
    for (double size = std::abs(value); size != 0 && size < 99.95 && decimals < 9; size *= 10) {
        ++decimals;
    }
    std::array<char, 400> text{};
    return {text.data(),
            std::to_chars(text.begin(), text.end(), value, std::chars_format::fixed, decimals).ptr};
}

std::string size_text(double bytes) {
    if (bytes < 1000) return std::to_string(std::lround(bytes)) + " B";
    return scaled(bytes, 1024, std::array{"B", "KiB", "MiB", "GiB", "TiB"});
}

std::string duration_text(double nanoseconds) {
    return scaled(nanoseconds, 1000, std::array{"ns", "us", "ms", "s"});
}

std::string clock_text(double seconds) {
    const long whole = std::lround(seconds);
    return std::to_string(whole / 60) + (whole % 60 < 10 ? ":0" : ":") + std::to_string(whole % 60);
}

std::string joined(std::span<const std::string_view> words, std::string_view separator) {
    std::string text;
    for (const std::string_view word : words)
        text.append(text.empty() ? "" : separator).append(word);
    return text;
}

std::string table_text(std::string_view alignment, std::vector<Row> rows) {
    std::vector<std::size_t> widths(alignment.size());
    for (Row& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) {
            row[i] = printable(row[i]);
            widths.at(i) = std::max(widths.at(i), row[i].size());
        }
    }
    std::string text;
    for (const Row& row : rows) {
        std::string line;
        for (std::size_t i = 0; i < row.size(); ++i) {
            const std::string padding(widths[i] - row[i].size(), ' ');
            line += (alignment[i] == 'r' ? padding + row[i] : row[i] + padding) + "  ";
        }
        text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
    }
    return text;
}

} // namespace pkx::cli
