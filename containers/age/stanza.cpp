#include "containers/age/stanza.hpp"

#include "core/spelling.hpp"
#include "formats/base64.hpp"
#include "stream/chunk_coder.hpp"
#include "stream/header.hpp"

namespace pkx::age {
namespace {

constexpr std::string_view arrow = "-> ";
constexpr std::size_t line_letters = 64;
constexpr std::size_t most_arguments = 128;

Error bad_stanza(const std::string& what) {
    return damaged("the age header is damaged: " + what);
}

/// The next line, without its line feed. `budget` is what the stanza may still take.
std::string_view take_line(PeekSource& source, std::size_t& budget) {
    const std::string_view line = source.peek_line(budget);
    if (!line.ends_with('\n')) {
        throw line.size() == budget ? header_too_large() : damaged("the age header is cut short");
    }
    source.skip(line.size());
    budget -= line.size();
    return line.substr(0, line.size() - 1);
}

std::vector<std::string> split_words(std::string_view line) {
    const auto is_visible = [](char c) { return c > ' ' && c <= '~'; };
    std::vector<std::string> words;
    for (std::size_t start = 0; start <= line.size(); start += words.back().size() + 1) {
        if (words.size() > most_arguments) throw bad_stanza("a stanza has over 128 arguments");
        words.emplace_back(line.substr(start, line.find(' ', start) - start));
        if (words.back().empty() || !std::ranges::all_of(words.back(), is_visible)) {
            throw bad_stanza("a stanza has an empty or invalid argument");
        }
    }
    return words;
}

} // namespace

std::string Stanza::text() const {
    std::string text = std::string(arrow) + type;
    for (const std::string& argument : arguments) text.append(1, ' ').append(argument);
    text += '\n';
    const std::string letters = to_unpadded_base64(body);
    for (std::size_t at = 0; at <= letters.size(); at += line_letters) {
        text.append(letters, at, line_letters) += '\n';
    }
    return text;
}

Error Stanza::malformed() const {
    return damaged_in_part("the age header is damaged: a stanza has the wrong shape for " +
                           quote(type));
}

void Stanza::require_shape(std::size_t argument_count, std::size_t body_size) const {
    if (arguments.size() != argument_count || body.size() != body_size) throw malformed();
}

Bytes Stanza::binary_argument(std::size_t index, std::size_t size) const {
    const auto bytes = from_unpadded_base64(arguments.at(index));
    if (!bytes || bytes->size() != size) throw malformed();
    return to_bytes(*bytes);
}

bool has_stanza(const Stanzas& stanzas, std::string_view type) {
    return std::ranges::find(stanzas, type, &Stanza::type) != stanzas.end();
}

Stanza read_stanza(PeekSource& source, std::size_t limit) {
    const std::string_view first_line = take_line(source, limit);
    if (!first_line.starts_with(arrow)) throw bad_stanza("a line starts no stanza");
    const std::vector<std::string> words = split_words(first_line.substr(arrow.size()));
    Stanza stanza{words[0], {words.begin() + 1, words.end()}};
    for (std::size_t letters = line_letters; letters == line_letters;) {
        const std::string_view line = take_line(source, limit);
        letters = line.size();
        const auto bytes = letters <= line_letters ? from_unpadded_base64(line) : std::nullopt;
        if (!bytes) throw bad_stanza("a stanza's body is not in lines of base64");
        append(stanza.body, *bytes);
    }
    return stanza;
}

} // namespace pkx::age
