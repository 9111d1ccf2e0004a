#include "formats/lines.hpp"

#include "core/spelling.hpp"
#include "core/topic.hpp"
#include "formats/key_line.hpp"
#include "formats/keys.hpp"
#include "formats/text.hpp"

#include <sodium.h>

#include <charconv>
#include <functional>

namespace pkx {
namespace {

constexpr std::size_t most_text_bytes = 64 * MiB;

/// A spreadsheet may quote a cell, and write empty ones after it.
std::string_view entry_of(std::string_view line) {
    const std::string_view entry = trim(line.substr(0, line.find_last_not_of(",; \t") + 1));
    const bool is_quoted = entry.size() > 1 && entry.starts_with('"') && entry.ends_with('"');
    return is_quoted ? trim(entry.substr(1, entry.size() - 2)) : entry;
}

void for_each_entry(Source& source, const std::function<void(std::string_view)>& take) {
    const std::optional<Buffer> whole = read_all(source, most_text_bytes);
    if (!whole) {
        throw Error(Fault::bad_input, "it is past the limit of 64 MiB for a list in text",
                    "check that this is the file you meant, or split it");
    }
    for_each_line(text_of(whole->view()), [&](std::string_view line) {
        if (const std::string_view entry = entry_of(line); !entry.empty()) take(entry);
    });
}

std::uint64_t parse_value_vartime(std::string_view entry) {
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(entry.begin(), entry.end(), value);
    if (end != entry.end()) {
        throw Error(Fault::bad_input, quote(entry) + " is not a whole number in plain digits",
                    "write one number a line, with no heading, sign, separator or decimal point");
    }
    if (error != std::errc{} || value > tally::largest_value) {
        throw Error(Fault::bad_input,
                    quote(entry) + " is past the limit of " + std::to_string(tally::largest_value),
                    "use larger units; a larger number would take too long to decrypt");
    }
    return value;
}

} // namespace

tally::Values read_numbers_vartime(Source& source) {
    tally::Values values;
    for_each_entry(source, [&](std::string_view entry) {
        if (values.size() == most_list_items) throw list_too_long();
        values.push_back(parse_value_vartime(entry));
    });
    if (values.empty()) {
        throw Error(Fault::bad_input, "it holds no numbers", "write one whole number a line");
    }
    return values;
}

SecretBytes number_lines_vartime(const tally::Values& values) {
    constexpr std::size_t longest_line = 21;
    SecretBytes text(values.size() * longest_line);
    char* const start = reinterpret_cast<char*>(text.data());
    char* end = start;
    for (const std::uint64_t value : values) {
        end = std::to_chars(end, end + longest_line, value).ptr;
        *end++ = '\n';
    }
    text.resize(end - start);
    return text;
}

SecretBytes key_lines(const agree::Keys& keys) {
    constexpr std::size_t line_size = 2 * agree::Key::size + 1;
    SecretBytes text(keys.size() * line_size);
    char* line = reinterpret_cast<char*>(text.data());
    for (const agree::Key& key : keys) {
        sodium_bin2hex(line, line_size, key.view().data(), agree::Key::size);
        line += line_size;
        line[-1] = '\n';
    }
    return text;
}

std::vector<vote::Voter> read_roster(Source& source) {
    std::vector<vote::Voter> roster;
    for_each_entry(source, [&](std::string_view entry) {
        if (entry.starts_with('#')) return;
        if (!entry.starts_with(key_line_start)) {
            throw Error(Fault::bad_input, "it is not a one-line public key",
                        "write the key on one line, then # and the voter's name", Topic::key_line);
        }
        if (roster.size() == vote::most_voters) throw vote::too_many_voters();
        const std::size_t comment = std::min(entry.find('#'), entry.size());
        MemorySource line(bytes_of(entry).first(comment));
        roster.push_back({std::string(trim(entry.substr(comment), "# \t")), read_public_key(line)});
        roster.back().key.scheme().require(Use::sign);
    });
    if (roster.empty()) {
        throw Error(Fault::usage, "it holds no keys", "add a one-line public key for each voter",
                    Topic::key_line);
    }
    return roster;
}

} // namespace pkx
