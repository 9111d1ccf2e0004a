#include "formats/kind.hpp"

#include "formats/armor.hpp"
#include "formats/foreign.hpp"
#include "formats/frame.hpp"
#include "formats/key_line.hpp"
#include "formats/mail.hpp"
#include "formats/text.hpp"

namespace pkx {
namespace {

using enum FileKind;
using namespace std::string_view_literals;

constexpr std::size_t start_size = 4 * KiB;

struct Mark {
    std::string_view start;
    FileKind kind;
};

/// The first that starts a line decides.
constexpr Mark line_marks[] = {
    {key_line_start, key_line},
    {"age1", age_public_key},
    {"AGE-SECRET-KEY-", age_secret_key},
    {"AGE-PLUGIN-", age_secret_key},
    {"ssh-", ssh_public_key},
    {"-----BEGIN OPENSSH PRIVATE KEY-----", ssh_secret_key},
    {"-----BEGIN RSA PRIVATE KEY-----", ssh_secret_key},
    {"-----BEGIN PRIVATE KEY-----", ssh_secret_key},
    {"-----BEGIN ENCRYPTED PRIVATE KEY-----", ssh_secret_key},
    {"-----BEGIN SSH SIGNATURE-----", ssh_signature},
    {"---- BEGIN SSH2 ENCRYPTED PRIVATE KEY", other_secret_key},
    {"PuTTY-User-Key-File-", other_secret_key},
};

/// These count only at the very start of the text.
constexpr Mark text_marks[] = {
    {armor_start, armor},
    {"{\\", unknown}, // rich text
    {"{", json},
    {"-----BEGIN AGE ENCRYPTED FILE-----", age_armor},
};

FileKind marked_kind(std::span<const Mark> marks, std::string_view text) {
    const auto found =
        std::ranges::find_if(marks, [&](const Mark& mark) { return text.starts_with(mark.start); });
    return found == marks.end() ? unknown : found->kind;
}

FileKind kind_of_line(std::string_view line) {
    if (const FileKind kind = marked_kind(line_marks, line); kind != unknown) return kind;
    if (line.starts_with("-----BEGIN ") && contains(line, " PRIVATE KEY")) return other_secret_key;
    if (line.starts_with("-----BEGIN PGP ")) return pgp;
    // An SSH key may follow options. Its base64 starts with a small 32-bit length.
    return contains(line, " AAAA") || contains(line, "\tAAAA") ? ssh_public_key : unknown;
}

/// RFC 9580, section 4.2: a session-key or key packet, then its length, then a known version.
FileKind kind_of_pgp_packet(ByteView start) {
    if (start.size() < 8 || (start[0] & 0x80) == 0) return unknown;
    const auto is_legacy = [](std::uint8_t header) { return (header & 0x40) == 0; };
    const auto tag_of = [&](std::uint8_t header) {
        return is_legacy(header) ? (header >> 2) & 0x0f : header & 0x3f;
    };
    const bool legacy = is_legacy(start[0]);
    const std::size_t length_size = legacy ? 1U << (start[0] & 3) : start[1] < 192 ? 1 : 2;
    if (length_size > 2 || start[1 + length_size] < 3 || start[1 + length_size] > 6) return unknown;
    const int tag = tag_of(start[0]);
    if (tag != 5) return tag == 1 || tag == 3 || tag == 6 ? pgp : unknown;

    // Nothing overrides this verdict, so random bytes must not earn it: a secret key names a known
    // algorithm, and a user ID or a signature follows it.
    constexpr std::string_view algorithms = "\1\2\3\x10\x11\x12\x13\x16\x19\x1a\x1b\x1c";
    const std::size_t length = length_size == 1 ? start[1]
                               : legacy         ? (start[1] << 8) + start[2]
                                                : ((start[1] - 192) << 8) + start[2] + 192;
    const ByteView body = start.subspan(1 + length_size);
    if (length < 32 || body.size() <= length || !contains(algorithms, text_of(body).substr(5, 1))) {
        return unknown;
    }
    const bool continues =
        body[length] >= 0x80 && (tag_of(body[length]) == 13 || tag_of(body[length]) == 2);
    return continues ? other_secret_key : unknown;
}

/// A DER sequence that fills the file, and opens as PKCS #8, #1 or #12, or SEC 1, has it.
bool is_der_secret_key(std::string_view start) {
    if (start.size() < 32 || start[0] != '\x30') return false;
    const ByteView bytes = bytes_of(start);
    const std::size_t header = bytes[1] == 0x82 ? 4 : bytes[1] == 0x81 ? 3 : 2;
    const std::size_t length = bytes[header - 1] + (header == 4 ? bytes[2] << 8 : 0);
    if (header + length != start.size()) return false;
    const std::string_view content = start.substr(header);
    constexpr std::string_view password_based = "\x2a\x86\x48\x86\xf7\x0d\1\5";
    return contains(content.substr(0, 13), password_based) ||
           std::ranges::any_of(
               std::array{"\2\1\0\x30"sv, "\2\1\1\x30\5\6\3\x2b\x65"sv, "\2\1\0\2"sv,
                          "\2\1\3\x30"sv, "\2\1\1\4"sv},
               [&](std::string_view fields) { return content.starts_with(fields); });
}

FileKind binary_kind(std::string_view start) {
    if (start.starts_with(text_of(frame_magic))) return frame;
    if (start.starts_with("age-encryption.org/")) return age_file;
    return is_der_secret_key(start) ? other_secret_key : kind_of_pgp_packet(bytes_of(start));
}

std::string_view skip_to_content(std::string_view text) {
    text = without_byte_order_mark(text);
    return text.substr(std::min(text.find_first_not_of(white_space), text.size()));
}

FileKind kind_of_text(std::string_view text) {
    if (const FileKind kind = marked_kind(text_marks, text); kind != unknown) return kind;
    while (!text.empty()) {
        const std::string_view line = trim(take_line(text));
        if (!line.empty() && !line.starts_with('#')) return kind_of_line(line);
    }
    return unknown;
}

/// Text in any encoding that extends ASCII.
bool is_plain_text(std::string_view start) {
    return std::ranges::none_of(start, [](unsigned char c) {
        return c < ' ' && white_space.find(static_cast<char>(c)) == std::string_view::npos;
    });
}

const char* noun_for(FileKind kind) {
    constexpr std::array nouns{"a pkx object",
                               "a pkx object",
                               "JSON",
                               "a one-line public key",
                               "an age file",
                               "an age file",
                               "an age public key",
                               "an age secret key",
                               "an SSH public key",
                               "an SSH or PEM secret key",
                               "an SSH signature",
                               "another tool's secret key",
                               "a PGP (OpenPGP) file"};
    return nouns.at(static_cast<std::size_t>(kind));
}

std::string mismatch(const char* found, const std::string& wanted) {
    return "it is " + std::string(found) + ", where " + wanted + " is needed";
}

Error unrecognised(std::string_view start, const std::string& wanted) {
    if (start.starts_with("\x89pkx")) {
        return {Fault::bad_input, "its first bytes are damaged, as by a transfer in text mode",
                "copy it again in binary mode, or send it as armor"};
    }
    if (const auto other = foreign_kind(start)) {
        return {Fault::bad_input, mismatch(other->noun, wanted), other->remedy};
    }
    if (contains(start, armor_start) || contains(start, "-----BEGIN AGE ")) {
        return {Fault::bad_input, "other text stands before the armor's BEGIN marker, on its line",
                "remove everything before the marker"};
    }
    if (contains(start, "BEGIN PKX ") || contains(start, "BEGIN AGE ") ||
        contains(start, "-----END PKX ") || contains(start, "-----END AGE ")) {
        return {Fault::bad_input, "the armor's BEGIN line is missing or altered",
                "copy it again, with the five plain hyphens on each side of that line"};
    }
    if (contains(start, R"("format": "pkx")")) {
        return {Fault::bad_input, "other text stands before the JSON",
                "remove everything outside its braces"};
    }
    if (contains(start, "pkx1:")) {
        return {Fault::bad_input, "other text stands before the one-line key",
                "remove it, or start its lines with #"};
    }
    if (is_plain_text(start)) {
        return {Fault::bad_input, mismatch("plain text", wanted),
                "check the order of the arguments, and that this is the file you meant"};
    }
    return {Fault::bad_input, "it is not a pkx file, or is damaged at offset 0",
            "check that this is the file you meant"};
}

/// What `age-keygen | age -p` makes. An age file shows only its length, so that has to do: a key
/// alone or under age-keygen's two comments, whose time zone takes 1 letter or 6.
bool is_locked_age_key(std::string_view text) {
    constexpr std::array<std::size_t, 6> key_file_sizes{75, 184, 189, 78, 2084, 2089};
    constexpr std::size_t overhead = 150 + 16 + 16; // the header, the nonce and one tag
    std::string file(text);
    if (const auto begin = find_armor(text);
        begin && marked_kind(text_marks, text.substr(*begin)) == age_armor) {
        MemorySource letters(bytes_of(text));
        try {
            file.resize(ArmorSource(letters, age_armor_label()).read(mutable_bytes_of(file)));
        } catch (const Error&) {
            return false;
        }
    }
    return file.starts_with("age-encryption.org/v1\n-> scrypt ") &&
           std::ranges::count(key_file_sizes, file.size() - overhead) != 0;
}

bool names_secret_type(std::string_view json_text) {
    const auto has = [&](std::string_view word) {
        return contains(json_text, '"' + std::string(word) + '"');
    };
    return has("pkx") && std::ranges::any_of(object_types(), [&](const ObjectType& type) {
               return type.is_secret && has(type.name);
           });
}

} // namespace

bool is_pkx_object(FileKind kind) {
    return kind == frame || kind == armor || kind == json || kind == key_line;
}

bool is_age_file(FileKind kind) {
    return kind == age_file || kind == age_armor;
}

bool is_public_key_line(FileKind kind) {
    return kind == key_line || kind == age_public_key || kind == ssh_public_key;
}

bool is_secret_key(FileKind kind) {
    return kind == age_secret_key || kind == ssh_secret_key || kind == other_secret_key;
}

FileKind kind_of(std::string_view start) {
    if (const FileKind kind = binary_kind(start); kind != unknown) return kind;
    start = skip_to_content(start);
    if (start.empty()) return empty;
    if (const FileKind kind = kind_of_text(start); kind != unknown) return kind;
    const auto begin = find_armor(start);
    return begin ? marked_kind(text_marks, start.substr(*begin)) : unknown;
}

FileKind kind_of(PeekSource& source) {
    // A frame needs no more, so a slow stream of one is not waited for.
    if (binary_kind(source.peek(frame_magic.size())) == frame) return frame;
    const FileKind kind = kind_of(source.peek(start_size));
    const auto begin = kind == unknown ? find_armor(source) : std::nullopt;
    return begin ? kind_of(source.peek(*begin + start_size).substr(*begin)) : kind;
}

FileKind recognise(PeekSource& source) {
    const FileKind first = kind_of(source);
    if (first == frame || first == age_file) return first;
    for (std::size_t skipped = 0; skipped < MiB;) {
        const std::string_view start = source.peek(start_size);
        const std::size_t blank = start.size() - skip_to_content(start).size();
        if (blank == 0) break;
        source.skip(blank);
        skipped += blank;
    }
    const FileKind kind = kind_of(source);
    return kind == frame || kind == age_file ? unknown : kind;
}

Error wrong_kind(std::string_view start, const std::string& wanted) {
    const FileKind kind = kind_of(start);
    if (kind == unknown) return unrecognised(start, wanted);
    if (kind == empty) {
        return {Fault::bad_input, "it is empty", "check that whatever wrote it succeeded"};
    }
    return {Fault::bad_input, mismatch(noun_for(kind), wanted),
            kind == pgp ? "use gpg for it; pkx does not read that format"
                        : "check the order of the arguments, and that this is the file you meant"};
}

Error wrong_kind(PeekSource& source, const std::string& wanted) {
    return wrong_kind(source.peek(start_size), wanted);
}

bool holds_secret(Source& file) {
    // Sorted JSON names its type last, so far more is searched than any secret key takes.
    Buffer start(std::min<std::uint64_t>(file.size_hint().value_or(MiB), 256 * KiB));
    std::string text(text_of(start.view().first(file.read(start.mutable_view()))));
    if (const ObjectType* type = frame_type(bytes_of(text))) return type->is_secret;
    if (text.size() < start_size && is_locked_age_key(text)) return true;
    if (binary_kind(text) != unknown) return is_secret_key(binary_kind(text));

    // Without its zero bytes, ASCII in UTF-16 reads as ASCII.
    text.resize(text.find_last_not_of('\0') + 1);
    const bool has_zeros = std::erase(text, '\0') != 0;
    const bool is_archive =
        has_zeros && !text.starts_with("\xff\xfe") && !text.starts_with("\xfe\xff");
    constexpr std::string_view padding = ">` \t\r\n\xef\xbb\xbf\xff\xfe";
    std::string_view content = trim(text, padding);
    bool saw_json = false;
    // A key may follow comments or certificates. An archive that has one inside is not a key.
    do {
        if (trim(content.substr(0, 80), padding).starts_with('{') &&
            !std::exchange(saw_json, true) && names_secret_type(content)) {
            return true;
        }
        const std::string_view line = trim(take_line(content), padding);
        const ObjectType* type = armor_type(line);
        if (type != nullptr ? type->is_secret : is_secret_key(kind_of_line(line))) return true;
    } while (!content.empty() && !is_archive);
    return false;
}

} // namespace pkx
