#include "formats/text.hpp"

#include "core/topic.hpp"

namespace pkx {

std::string_view trim(std::string_view text, std::string_view junk) {
    text.remove_prefix(std::min(text.find_first_not_of(junk), text.size()));
    return text.substr(0, text.find_last_not_of(junk) + 1);
}

std::string_view without_byte_order_mark(std::string_view text) {
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
        throw Error(Fault::bad_input, "it was saved as UTF-16, as PowerShell does with '>'",
                    "convert text with 'iconv -f UTF-16 -t UTF-8'; a binary file cannot be "
                    "repaired, so make it again without '>'",
                    Topic::output_file);
    }
    return text.substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

std::string_view take_line(std::string_view& text) {
    const auto* end = std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; });
    const std::string_view line(text.begin(), end);
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
    return line;
}

Buffer read_up_to(Source& source, std::size_t most) {
    const std::uint64_t expected = source.size_hint().value_or(0);
    Buffer bytes(std::min(std::max<std::size_t>(expected + 1, 4 * KiB), most));
    std::size_t size = source.read(bytes.mutable_view());
    while (size == bytes.size() && size < most) {
        Buffer larger(std::min(4 * size, most));
        copy_bytes(bytes.view(), larger.mutable_view());
        bytes = std::move(larger);
        size += source.read(bytes.mutable_view().subspan(size));
    }
    bytes.drop_unused(size);
    return bytes;
}

std::optional<Buffer> read_all(Source& source, std::size_t limit) {
    if (source.size_hint() > limit) return std::nullopt;
    Buffer bytes = read_up_to(source, limit + 1);
    return bytes.size() <= limit ? std::optional(std::move(bytes)) : std::nullopt;
}

} // namespace pkx
