#include "formats/csv/names.hpp"

#include "core/error.hpp"
#include "core/spelling.hpp"
#include "formats/csv/number.hpp"
#include "formats/text.hpp"
#include "protocols/calc/layout.hpp"

#include <csv.h>
#include <unistr.h>

namespace pkx::csv {
namespace {

bool needs_apostrophe(std::string_view name) {
    // Looking past apostrophes lets a name that starts with its own come back unchanged.
    name = trim(name.substr(std::min(name.find_first_not_of('\''), name.size())));
    return name.find_first_of("=+-@") == 0 || name.starts_with("sep=") || is_number(name) ||
           (!name.empty() && name.find_first_not_of("0123456789.,:/-% ") == std::string::npos);
}

} // namespace

std::string name_in(std::string_view cell) {
    if (cell.starts_with('\'') && needs_apostrophe(cell)) cell.remove_prefix(1);
    std::string name;
    for (; !cell.empty(); cell.remove_prefix(1)) {
        const bool is_no_break_space = cell.starts_with("\xc2\xa0");
        if (is_no_break_space) cell.remove_prefix(1);
        if (!is_no_break_space && white_space.find(cell[0]) == std::string_view::npos) {
            name += cell[0];
        } else if (!name.ends_with(' ')) {
            name += ' ';
        }
    }
    return std::string(trim(name));
}

std::string header_cell(std::string_view name) {
    std::string text;
    append_cell(text, (needs_apostrophe(name) ? "'" : "") + std::string(name));
    return text;
}

void append_cell(std::string& text, std::string_view cell) {
    // At the start of a file, a bare name could pass for a byte-order mark or a magic number.
    const auto is_special = [](unsigned char c) {
        return c < ' ' || c == ',' || c == ';' || c == '"';
    };
    if (std::ranges::none_of(cell, is_special) && !cell.starts_with("\xef\xbb\xbf") &&
        !cell.starts_with(' ') && !cell.ends_with(' ')) {
        text += cell;
        return;
    }
    const std::size_t start = text.size();
    text.resize(start + csv_write(nullptr, 0, cell.data(), cell.size()));
    csv_write(&text[start], text.size() - start, cell.data(), cell.size());
}

bool is_storable(std::string_view name) {
    return name.size() <= calc::most_name_bytes &&
           u8_check(bytes_of(name).data(), name.size()) == nullptr;
}

void require_storable(const std::string& name) {
    const std::string subject = "the column name " + quote(name);
    if (name.size() > calc::most_name_bytes) {
        throw Error(Fault::bad_input, subject + " is past the limit of 1,024 bytes", "shorten it");
    }
    if (!is_storable(name)) {
        throw Error(Fault::bad_input, subject + " is not UTF-8",
                    "save the file as UTF-8, or convert it, as with 'iconv -f CP1252 -t UTF-8'");
    }
}

} // namespace pkx::csv
