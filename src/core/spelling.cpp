#include "core/spelling.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <vector>

namespace pkx {
namespace {

constexpr std::size_t longest_shown = 200;

std::size_t edit_distance(std::string_view a, std::string_view b) {
    const auto lower = [](char c) { return std::tolower(static_cast<unsigned char>(c)); };
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j < row.size(); ++j) {
            const std::size_t replaced = diagonal + (lower(letter) == lower(b[j - 1]) ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

} // namespace

std::string counted(std::uint64_t count, const std::string& noun) {
    return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
}

std::string quote(std::string_view name) {
    std::string text(1, '\'');
    text += name.substr(0, longest_shown);
    return text + (name.size() > longest_shown ? "...'" : "'");
}

std::string did_you_mean(std::string_view typed, std::span<const std::string> known) {
    typed = typed.substr(0, longest_shown);
    std::size_t least = std::max<std::size_t>(2, typed.size() / 3) + 1;
    std::string suggestion;
    for (const std::string& name : known) {
        if (const std::size_t distance = edit_distance(typed, name); distance < least) {
            least = distance;
            suggestion = "did you mean " + quote(name) + "? ";
        }
    }
    return suggestion;
}

} // namespace pkx
