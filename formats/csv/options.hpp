// What the user tells the reader of a CSV file, and what the reader tells the user.
#pragma once

#include "core/error.hpp"
#include "formats/csv/number.hpp"

namespace pkx::csv {

enum class Totals { keep, drop };

/// Each item is a name or a word, or several with commas between them.
using List = std::vector<std::string>;

/// What the user has settled. The rest is worked out, or is an Error if the file leaves it open.
struct Options {
    List columns;
    List categories;
    List text;    ///< columns that are text, whatever they hold
    List missing; ///< more words for a gap
    std::optional<char> separator;
    std::optional<std::uint64_t> header_row;
    std::optional<Mark> decimal_mark;
    std::optional<unsigned> round;
    std::optional<Totals> totals;
};

/// The parts of an item between its commas.
[[nodiscard]] std::vector<std::string_view> parts_of(std::string_view item);

struct Remarks {
    /// How the file was understood, in sentences.
    std::vector<std::string> notes;
    /// What was dropped, rounded, renamed or filled in, each with a way to avoid it.
    std::vector<Error> losses;

    void lose(const std::string& what, const std::string& remedy, Topic topic = {}) {
        losses.emplace_back(Fault::bad_input, what, remedy, topic);
    }
};

} // namespace pkx::csv
