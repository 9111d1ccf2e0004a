// Text files as people save them.
#pragma once

#include "core/error.hpp"
#include "core/io.hpp"

namespace pkx {

constexpr std::string_view white_space = " \t\r\n";
constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

[[nodiscard]] inline bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

[[nodiscard]] std::string_view trim(std::string_view text, std::string_view junk = white_space);

/// The start of a file without its UTF-8 byte-order mark. UTF-16 is refused by name.
[[nodiscard]] std::string_view without_byte_order_mark(std::string_view text);

/// Lines end in LF, CRLF or CR. Removes the first from `text`, and returns it without its end.
[[nodiscard]] std::string_view take_line(std::string_view& text);

/// Visits every line, blank ones too, without its end or a byte-order mark, which files joined by
/// cat may have on any line. An Error from `visit` is said of "line N".
template <class Visit>
void for_each_line(std::string_view text, const Visit& visit) {
    for (std::size_t number = 1; !text.empty(); ++number) {
        try {
            visit(without_byte_order_mark(take_line(text)));
        } catch (const Error& error) {
            throw error.about("line " + std::to_string(number));
        }
    }
}

/// The next `most` bytes, or all that are left. Memory follows what arrives, since `most` may be a
/// damaged length.
[[nodiscard]] Buffer read_up_to(Source& source, std::size_t most);

/// All that is left of a source, or nothing if that is more than `limit` bytes.
[[nodiscard]] std::optional<Buffer> read_all(Source& source, std::size_t limit);

} // namespace pkx
