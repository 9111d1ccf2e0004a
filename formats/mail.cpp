#include "formats/mail.hpp"

#include "formats/frame.hpp"
#include "formats/text.hpp"

namespace pkx {
namespace {

constexpr std::string_view begin_mark = "-----BEGIN ";

bool is_line_end(char c) {
    return c == '\n' || c == '\r';
}

} // namespace

std::optional<std::size_t> find_armor(std::string_view text) {
    // An archive that has armor inside is not armor.
    text = text.substr(0, std::min(text.find('\0'), most_mail_bytes));
    for (std::size_t at = 0; (at = text.find(begin_mark, at)) != std::string_view::npos; ++at) {
        const std::string_view label = text.substr(at + begin_mark.size());
        if (!label.starts_with("PKX ") && !label.starts_with("AGE ENCRYPTED FILE-----")) continue;
        std::string_view before = text.substr(0, at);
        before = before.substr(0, before.find_last_not_of(quoting_marks) + 1);
        if (before.empty() || before == byte_order_mark || is_line_end(before.back())) return at;
    }
    return std::nullopt;
}

std::optional<std::size_t> find_armor(PeekSource& source) {
    for (std::size_t size = 64;; size *= 4) {
        const std::string_view text = source.peek(size);
        if (const auto found = find_armor(text)) return found;
        if (text.size() < size || size >= most_mail_bytes || contains(text, {"\0", 1})) return {};
    }
}

bool ends_in_quoting(std::string_view text) {
    return contains(text.substr(text.find_last_not_of(quoting_marks) + 1), ">");
}

void require_no_other_object(std::string_view text, bool armor_is_key) {
    const auto holds = [&](std::string_view mark) { return contains(text, mark); };
    const std::initializer_list<std::string_view> marks{
        "-----BEGIN PKX ",    "-----END PKX ",      "-----BEGIN AGE ",   "-----END AGE ",
        text_of(frame_magic), R"("format": "pkx")", R"("format":"pkx")", "age-encryption.org/v1\n"};
    if (std::ranges::any_of(marks, holds) || (armor_is_key && holds("pkx1:"))) {
        throw Error(Fault::bad_input,
                    "a second object, or part of one, precedes or follows the armor",
                    "keep one object to a file; in a reply, remove the quoted one");
    }
}

Error other_text_would_be_lost() {
    return {Fault::usage, "it has other text beside the armor, which rewriting it would lose",
            "copy the armor alone into a file of its own, and work on that"};
}

} // namespace pkx
