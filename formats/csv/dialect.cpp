#include "formats/csv/dialect.hpp"

#include "core/spelling.hpp"
#include "core/topic.hpp"
#include "formats/csv/names.hpp"
#include "formats/csv/pieces.hpp"
#include "formats/csv/units.hpp"
#include "formats/csv/words.hpp"
#include "formats/frame.hpp"
#include "formats/text.hpp"

#include <map>
#include <set>
#include <utility>

namespace pkx::csv {
namespace {

constexpr std::string_view separators = ",;\t|";
constexpr std::size_t sample_rows = 200;
constexpr std::size_t sample_bytes = 4 * MiB;

struct SampleRow {
    std::uint64_t number;
    std::size_t cells;
    std::size_t width; ///< without the empty cells at its end
    std::size_t numbers;
    bool is_comment;
    bool starts_with_number;

    [[nodiscard]] bool has_number() const { return numbers != 0; }
};

/// Visits rows until `visit` returns false.
template <class Visit>
void visit_rows(RandomAccess& file, char separator, std::uint64_t first_row, const Visit& visit) {
    for (PieceReader reader(file, separator, {.first = first_row}); !reader.has_ended();) {
        reader.advance();
        for (; !reader.pieces().empty(); reader.release(1)) {
            const Piece& piece = reader.pieces().front();
            for (std::size_t i = 0; i < piece.size(); ++i) {
                if (!visit(piece[i])) return;
            }
        }
    }
}

SampleRow sample_of(const Row& row) {
    SampleRow sample{row.number(),     row.cells(), row.width(), 0, row[0].starts_with('#'),
                     is_number(row[0])};
    for (std::size_t i = 0; i < sample.width; ++i) sample.numbers += is_number(row[i]) ? 1 : 0;
    return sample;
}

/// The first rows, as one separator splits them.
class Reading {
public:
    Reading(RandomAccess& file, char separator, std::uint64_t first_row, bool header_is_first)
        : separator_(separator) {
        std::size_t bytes = 0;
        try {
            visit_rows(file, separator, first_row, [&](const Row& row) {
                rows_.push_back(sample_of(row));
                bytes += row.bytes() + row.cells();
                return rows_.size() < sample_rows && (rows_.size() < 2 || bytes < sample_bytes);
            });
        } catch (const Error& error) {
            // Under the wrong separator, good quotes look broken. The full pass reports real ones.
            if (error.fault() == Fault::system) throw;
        }
        if (!header_is_first && !lacks_one_name()) skip_titles();
    }

    [[nodiscard]] char separator() const { return separator_; }
    [[nodiscard]] bool is_empty() const { return rows_.empty(); }
    [[nodiscard]] bool has_title() const { return header_ != 0; }
    [[nodiscard]] const SampleRow& header() const { return rows_[header_]; }

    [[nodiscard]] std::span<const SampleRow> data() const {
        return std::span(rows_).subspan(is_empty() ? 0 : header_ + 1);
    }

    /// Whether every row has one cell more than the header above it.
    [[nodiscard]] bool has_one_more_cell() const {
        const auto is_one_longer = [&](const SampleRow& row) {
            return row.cells == header().cells + 1;
        };
        return !data().empty() && header().width == header().cells && header().cells > 1 &&
               data()[0].number == header().number + 1 && data()[0].has_number() &&
               std::ranges::all_of(data(), is_one_longer);
    }

    /// The same, and some row uses that cell.
    [[nodiscard]] bool lacks_one_name() const {
        return has_one_more_cell() && std::ranges::any_of(data(), [](const SampleRow& row) {
                   return row.width == row.cells;
               });
    }

    /// Whether there are numbers in rows that are all equally wide.
    [[nodiscard]] bool is_even() const {
        const auto is_as_wide = [&](const SampleRow& row) { return row.cells == data()[0].cells; };
        return !is_empty() && header().cells > 1 &&
               std::ranges::any_of(data(), &SampleRow::has_number) && data()[0].cells > 1 &&
               std::ranges::all_of(data(), is_as_wide);
    }

    /// Higher for a likelier reading: names that are not numbers, then rows as wide as the header.
    /// Zero if the separator does not split the header.
    [[nodiscard]] std::size_t score() const {
        if (is_empty() || header().cells < 2 || is_one_column_with_commas()) return 0;
        const std::size_t width = header().width + (lacks_one_name() ? 1 : 0);
        const auto fits = [&](const SampleRow& row) {
            return row.cells >= width && row.width <= width;
        };
        const auto fitting = std::ranges::count_if(std::span(rows_).subspan(header_), fits);
        return (header().has_number() ? 0 : sample_rows) + fitting;
    }

private:
    /// As in "price", then "1,5" and "2,25".
    [[nodiscard]] bool is_one_column_with_commas() const {
        return separator_ == ',' && has_title() && header().has_number() &&
               rows_[header_ - 1].cells == 1 && header().width == 2;
    }

    /// Of the rows with numbers in them, or of all if there are none; ties go to the wider.
    [[nodiscard]] std::size_t usual_width() const {
        const bool has_data = std::ranges::any_of(rows_, &SampleRow::has_number);
        std::map<std::size_t, std::size_t> counts;
        std::pair<std::size_t, std::size_t> best;
        for (const SampleRow& row : rows_) {
            if (row.has_number() != has_data) continue;
            best = std::max(best, {++counts[row.width], row.width});
        }
        return best.second;
    }

    /// A title is narrower than the data, or is one cell set apart from a later row of names.
    void skip_titles() {
        const std::size_t width = usual_width();
        for (; header_ + 1 < rows_.size(); ++header_) {
            const SampleRow& row = rows_[header_];
            const SampleRow& next = rows_[header_ + 1];
            const bool is_set_apart =
                row.width == 1 && !next.has_number() &&
                (row.is_comment || next.number > row.number + 1 || next.width > 1);
            // A row of numbers that only ends in missing values is data, and must not be skipped.
            const bool is_narrow = row.width < width && !(row.has_number() && row.cells >= width);
            if (!is_narrow && !is_set_apart) return;
        }
    }

    char separator_;
    std::vector<SampleRow> rows_;
    std::size_t header_ = 0;
};

/// Refuses what is plainly not text, and returns the separator of Excel's "sep=" line, if any.
std::optional<char> examine_start(RandomAccess& file) {
    std::array<std::uint8_t, 16> bytes{};
    const std::string_view start = text_of(ByteView(bytes).first(file.read_at(0, bytes)));
    if (start.starts_with("PK\x03\x04") || start.starts_with("\xd0\xcf\x11\xe0") ||
        start.starts_with("\x1f\x8b") || start.starts_with(text_of(frame_magic))) {
        throw Error(Fault::bad_input, "it is a workbook, an archive or a pkx file, not CSV text",
                    "unpack it, or save the sheet as CSV");
    }
    std::string_view text = without_byte_order_mark(start);
    const std::string_view line = trim(take_line(text), "\"");
    if (line.size() != 5 || !line.starts_with("sep=")) return std::nullopt;
    return line.back();
}

/// Empty if no separator splits the header.
std::optional<Reading> likeliest(std::vector<Reading> readings) {
    std::ranges::stable_sort(readings, std::greater<>(), &Reading::score);
    if (readings[0].score() == 0) return std::nullopt;
    if (readings[0].score() == readings[1].score()) {
        const auto spelled = [](const Reading& reading) {
            const std::array names{"commas", "semicolons", "tabs", "pipes"};
            return std::string(names.at(separators.find(reading.separator())));
        };
        throw Error(Fault::bad_input,
                    "its cells could be separated by " + spelled(readings[0]) + " or by " +
                        spelled(readings[1]),
                    "say which", Topic::csv_separator);
    }
    return readings[0];
}

/// Spaces separate cells only where nothing else does, since they also group thousands.
std::optional<Reading> by_spaces(const Reading& spaces, const Reading& one_column, bool has_rival) {
    if (!spaces.is_even()) return std::nullopt;
    // "Sales 2020" is one name. A first row of numbers alone is years, or data without a header.
    const SampleRow& header = spaces.header();
    const bool starts_with_numbers = !spaces.has_title() && header.numbers == header.cells;
    if (header.has_number() && (has_rival || !starts_with_numbers)) return std::nullopt;
    if (!one_column.data().empty() &&
        std::ranges::all_of(one_column.data(), &SampleRow::starts_with_number)) {
        throw Error(Fault::bad_input,
                    "the spaces in row " + std::to_string(spaces.data()[0].number) +
                        " could separate cells, or group the thousands of one number",
                    "say that spaces separate cells, or for one column that semicolons do",
                    Topic::csv_separator);
    }
    const bool fits = spaces.data()[0].cells == spaces.header().cells || spaces.lacks_one_name();
    return fits ? std::optional(spaces) : std::nullopt;
}

/// Whether a comma between two of a row's cells could as well be inside one number.
bool may_hold_split_number(const Row& row) {
    bool has_point = false;
    bool may_be_decimals = false;
    for (std::size_t i = 1; i < row.width(); ++i) {
        has_point |= row[i].find('.') != std::string_view::npos &&
                     !parse_number(row[i], Mark::comma) && is_number(row[i]);
        if (row[i].empty() || row[i + 1].empty()) continue;
        const std::string joined = std::string(row[i]) + ',' + std::string(row[i + 1]);
        const Quantity quantity = Quantity::in(joined);
        if (quantity.value(Mark::point)) return true;
        may_be_decimals |= quantity.value(Mark::comma).has_value();
    }
    return may_be_decimals && !has_point;
}

/// As they are written, with their quotes. Past the file's first 64 KiB they are cut short.
struct FirstLines {
    std::string header;
    std::string next;
};

FirstLines first_lines(RandomAccess& file, std::uint64_t header_row) {
    Bytes start(64 * KiB);
    start.resize(file.read_at(0, start));
    std::string_view text = without_byte_order_mark(text_of(start));
    std::string_view header;
    for (std::uint64_t row = 0; row < header_row && !text.empty(); ++row) header = take_line(text);
    return {std::string(header), std::string(take_line(text))};
}

/// R writes no name above its row names, but a comma inside a number, an unnamed last column or a
/// separator at the end makes rows just as long. R quotes both kinds of name and no number, gives
/// no two rows one name, and by default counts them.
bool has_row_names(RandomAccess& file, const Reading& reading) {
    if (!reading.has_one_more_cell()) return false;
    const FirstLines lines = first_lines(file, reading.header().number);
    const bool is_quoted = lines.header.starts_with('"') && lines.next.starts_with('"');

    const std::span<const SampleRow> data = reading.data();
    std::set<std::string> names;
    bool counts = true;
    bool may_be_split = reading.separator() == ',';
    bool quotes_number = false;
    std::size_t seen = 0;
    visit_rows(file, reading.separator(), data[0].number, [&](const Row& row) {
        for (std::size_t i = 1; seen == 0 && i < row.width(); ++i) {
            quotes_number |= is_number(row[i]) && lines.next.find('"' + std::string(row[i]) + '"',
                                                                  1) != std::string_view::npos;
        }
        names.emplace(row[0]);
        counts &= parse_digits(row[0]) == ++seen;
        may_be_split = may_be_split && may_hold_split_number(row);
        return seen < data.size();
    });
    if (!reading.lacks_one_name()) {
        if (!is_quoted || quotes_number || names.size() != seen) return false;
    } else if (is_quoted && (counts || (names.size() == seen && !may_be_split))) {
        return true;
    }
    throw Error(
        Fault::bad_input,
        "row " + std::to_string(data[0].number) + " has " + counted(data[0].cells, "cell") +
            ", but the header in row " + std::to_string(reading.header().number) + " has " +
            std::to_string(reading.header().cells) +
            ", so its first cell may or may not be the row's name",
        "add the missing name to the header, at its start if the rows have names, and quote "
        "any number that holds the separator; or name another separator",
        Topic::csv_separator);
}

/// A name such as 25% is taken for data only if the cell below it is of the same kind.
bool is_data(std::string_view cell, std::string_view below) {
    if (is_number(cell) || (truth_of(cell) && truth_of(below))) return true;
    const Quantity quantity = Quantity::in(cell);
    return quantity.is_number() && quantity.unit == Quantity::in(below).unit;
}

/// Whether the numbers in a row are three or more years, in equal steps of up to a decade, and most
/// cells below them are unlike years. Otherwise the row may be the first of the data.
bool are_years_names(const std::vector<std::string>& names, const std::vector<std::string>& below) {
    std::vector<std::int64_t> years;
    std::size_t alike = 0;
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (!is_number(names[i])) continue;
        const std::uint64_t year = parse_digits(names[i]).value_or(0);
        if (year < 1800 || year > 2100) return false;
        years.push_back(static_cast<std::int64_t>(year));
        const std::uint64_t value = parse_digits(below[i]).value_or(0);
        alike += value >= 1000 && value < 3000 ? 1 : 0;
    }
    if (years.size() < 3 || 2 * alike >= years.size()) return false;
    const std::int64_t step = years[1] - years[0];
    const auto is_other_step = [&](std::int64_t a, std::int64_t b) { return b - a != step; };
    return step != 0 && std::abs(step) <= 10 &&
           std::ranges::adjacent_find(years, is_other_step) == years.end();
}

/// R puts "" above its row names, and quotes names but no number.
bool are_names_from_r(RandomAccess& file, std::uint64_t header_row,
                      const std::vector<std::string>& names,
                      const std::vector<std::string>& below) {
    if (!names[0].empty() || below[0].empty() || !is_number(below.back())) return false;
    const auto [header, next] = first_lines(file, header_row);
    return header.starts_with("\"\"") &&
           std::cmp_equal(std::ranges::count(header, '"'), 2 * names.size()) &&
           next.starts_with('"') && next.ends_with(below.back());
}

std::vector<std::string> read_names(RandomAccess& file, const Dialect& dialect,
                                    const Options& options) {
    const std::uint64_t wanted = options.header_row.value_or(dialect.header_row);
    const std::string number = std::to_string(wanted);
    std::vector<std::string> names;
    std::vector<std::string> below;
    visit_rows(file, dialect.separator, wanted, [&](const Row& row) {
        std::vector<std::string>& cells = row.number() == wanted ? names : below;
        for (std::size_t i = 0, width = row.width(); i < width; ++i) cells.emplace_back(row[i]);
        return below.empty();
    });
    if (names.empty()) {
        if (!options.header_row) throw Error(Fault::bad_input, "it is empty", "check the file");
        throw Error(Fault::usage, "row " + number + " is empty",
                    "check which row names the columns", Topic::csv_header_row);
    }
    below.resize(names.size());
    const bool are_numbers_names =
        are_years_names(names, below) || are_names_from_r(file, wanted, names, below);
    for (std::size_t i = 0; i < names.size(); ++i) {
        const bool is_name = options.header_row || (are_numbers_names && is_number(names[i]));
        if (!is_name && is_data(names[i], below[i])) {
            throw Error(
                Fault::bad_input,
                "row " + number + " should name the columns, but holds the value " +
                    quote(names[i]),
                "add a row with a name for each column; if these are the names, choose row " +
                    number + " as the header",
                Topic::csv_header_row);
        }
        names[i] = name_in(names[i]);
    }
    return names;
}

} // namespace

Dialect find_dialect(RandomAccess& file, const Options& options) {
    const std::optional<char> hint = examine_start(file);
    const std::uint64_t first_row = options.header_row.value_or(hint ? 2 : 1);
    const auto read_with = [&](char separator) {
        return Reading(file, separator, first_row, options.header_row.has_value());
    };
    std::optional<Reading> reading;
    if (const std::optional<char> given = options.separator ? options.separator : hint) {
        reading = read_with(*given);
    } else {
        reading = likeliest({read_with(','), read_with(';'), read_with('\t'), read_with('|')});
        if (!reading || reading->header().has_number()) {
            if (auto spaces = by_spaces(read_with(' '), read_with(';'), reading.has_value()))
                reading = std::move(spaces);
        }
    }
    Dialect dialect{.is_plain =
                        !reading || reading->separator() == ',' || reading->separator() == ' '};
    if (!reading) reading = read_with(';'); // one column, whose commas belong to its numbers
    dialect.separator = reading->separator();
    dialect.has_title = reading->has_title();
    // With nothing sampled, reading past the end reports the reason.
    dialect.header_row = reading->is_empty() ? UINT64_MAX : reading->header().number;
    dialect.names = read_names(file, dialect, options);
    if (has_row_names(file, *reading)) dialect.names.emplace(dialect.names.begin());
    return dialect;
}

} // namespace pkx::csv
