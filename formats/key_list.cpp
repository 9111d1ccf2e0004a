#include "formats/key_list.hpp"

#include "core/codec.hpp"
#include "formats/frame.hpp"
#include "formats/mail.hpp"
#include "formats/text.hpp"
#include "stream/header.hpp"

#include <set>

namespace pkx {
namespace {

constexpr std::size_t none = std::string_view::npos;
constexpr std::string_view dashes = "-----";

// Each of these gives the length of what starts the text. A damaged object takes all of it, so
// that its own reader can say what is wrong.

std::uint64_t frame_length(std::string_view text) {
    std::uint64_t length = frame_magic.size() + 2; // with the version and the type
    for (int blob = 0; blob < 2; ++blob) {         // the scheme and the body
        if (length + sizeof(std::uint32_t) > text.size()) return none;
        length += sizeof(std::uint32_t) + ByteReader(bytes_of(text).subspan(length), "").u32();
    }
    return length + sizeof(Digest);
}

std::size_t json_length(std::string_view text) {
    std::size_t depth = 0;
    bool in_string = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (c == '"') in_string = !in_string;
        if (c == '\\') ++at;
        if (in_string) continue;
        if (c == '{') ++depth;
        if (c == '}' && --depth == 0) return at + 1;
    }
    return none;
}

std::size_t block_length(std::string_view text) {
    const std::size_t end = text.find("-----END ");
    const std::size_t close = end == none ? none : text.find(dashes, end + dashes.size());
    return close == none ? none : close + dashes.size();
}

class Splitter {
public:
    explicit Splitter(std::string_view file) : rest_(file) { skip_blanks(); }

    [[nodiscard]] bool is_done() const { return rest_.empty(); }

    ListedKey next() {
        const std::size_t line = line_;
        std::string_view text = rest_;
        const std::string_view first = take_line(text);
        const std::string_view unquoted = trim(first, quoting_marks);
        const bool is_block = unquoted.starts_with("-----BEGIN ");
        FileKind kind = kind_of(is_block ? unquoted : first);
        if (is_block) {
            text = take(block_length(rest_));
        } else if (rest_.starts_with(text_of(frame_magic))) {
            kind = FileKind::frame;
            text = take(frame_length(rest_));
        } else {
            text = kind == FileKind::json ? take(json_length(rest_)) : trim(take(first.size()));
        }
        skip_blanks();
        // A server keeps its certificates after its key.
        while (kind == FileKind::ssh_secret_key && rest_.starts_with("-----BEGIN CERTIFICATE-")) {
            take(block_length(rest_));
            skip_blanks();
        }
        return {kind, text, line};
    }

private:
    std::string_view take(std::uint64_t length) {
        const std::string_view taken = rest_.substr(0, length);
        rest_.remove_prefix(taken.size());
        if (taken.starts_with(text_of(frame_magic))) return taken;
        for (std::size_t at = 0; at < taken.size(); ++at) {
            const bool is_lone_return = taken[at] == '\r' && taken.substr(at, 2) != "\r\n";
            line_ += taken[at] == '\n' || is_lone_return ? 1 : 0;
        }
        return taken;
    }

    /// Files that were joined may each have had a byte-order mark.
    void skip_blanks() {
        for (std::size_t before = none; before != rest_.size();) {
            before = rest_.size();
            take(rest_.find_first_not_of(white_space));
            if (rest_.starts_with(byte_order_mark)) take(byte_order_mark.size());
            if (std::string_view text = rest_; text.starts_with('#')) take(take_line(text).size());
        }
    }

    std::string_view rest_;
    std::size_t line_ = 1;
};

bool is_object(FileKind kind) {
    return (is_pkx_object(kind) && kind != FileKind::key_line) || kind == FileKind::ssh_secret_key;
}

} // namespace

void for_each_key(std::string_view file, const std::function<void(const ListedKey&)>& visit) {
    std::set<std::string_view> seen;
    for (Splitter splitter(file); !splitter.is_done();) {
        const ListedKey key = splitter.next();
        const bool is_whole_file = is_object(key.kind) && seen.empty() && splitter.is_done();
        // An SSH key's options may hold a #, and so may an object or a path.
        const bool has_plain_comment = key.kind == FileKind::key_line ||
                                       key.kind == FileKind::age_public_key ||
                                       key.kind == FileKind::age_secret_key;
        try {
            if (!seen.insert(has_plain_comment ? without_comment(key.text) : key.text).second) {
                continue;
            }
            if (seen.size() > most_recipients) {
                throw Error(Fault::bad_input, "the list is past the limit of 1,024 keys",
                            "split it into smaller lists");
            }
            visit(key);
        } catch (const Error& error) {
            throw is_whole_file ? error : error.about("line " + std::to_string(key.line));
        }
    }
}

bool is_key_in_mail(std::string_view file) {
    if (!find_armor(file)) return false;
    std::size_t keys = 0;
    bool is_armored = false;
    for (Splitter splitter(file); !splitter.is_done() && keys < 2;) {
        const auto [kind, text, line] = splitter.next();
        const bool is_path =
            without_comment(text).ends_with(".pub") && !contains(without_comment(text), " ");
        keys += is_path || is_pkx_object(kind) || is_public_key_line(kind) || is_secret_key(kind)
                    ? 1
                    : 0;
        is_armored |= kind == FileKind::armor;
    }
    return keys == 1 && is_armored;
}

bool holds_several_keys(std::string_view file) {
    Splitter splitter(file);
    if (!splitter.is_done()) splitter.next();
    return !splitter.is_done() && splitter.next().kind != FileKind::unknown;
}

bool is_one_frame(PeekSource& file) {
    return kind_of(file) == FileKind::frame &&
           file.size_hint() == frame_length(file.peek(2 * most_scheme_name_bytes));
}

std::string_view without_comment(std::string_view line) {
    return trim(line.substr(0, line.find('#')));
}

} // namespace pkx
