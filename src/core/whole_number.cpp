#include "core/whole_number.hpp"

#include <charconv>

namespace pkx {

std::optional<std::uint64_t> parse_whole_number(std::string_view text, std::uint64_t most) {
    std::uint64_t number = 0;
    const char* const last = text.data() + text.size();
    const auto [end, error] = std::from_chars(text.data(), last, number);
    if (error != std::errc{} || end != last || number > most) return std::nullopt;
    return number;
}

} // namespace pkx
