#include "formats/csv/dialect.hpp"

#include "core/spelling.hpp"
#include "core/topic.hpp"
#include "formats/csv/names.hpp"
#include "formats/frame.hpp"
#include "formats/text.hpp"

#include <map>

namespace pkx::csv {
namespace {

constexpr std::string_view separators = ",;\t";
constexpr std::size_t sample_rows = 200;
constexpr std::size_t sample_bytes = 4 * MiB;

struct SampleRow {
    std::uint64_t number;
    std::size_t cells;
    std::size_t width; ///< without the empty cells at its end
    bool has_number;
    bool is_comment;
};

/// The first rows, as one separator splits them.
class Reading {
public:
    Reading(RandomAccess& file, char separator, std::uint64_t first_row, bool header_is_first)
        : separator_(separator) {
        RecordReader reader(file, separator);
        try {
            while (rows_.size() < sample_rows &&
                   (rows_.size() < 2 || reader.bytes_read() < sample_bytes) && reader.next()) {
                if (reader.row() < first_row) continue;
                const Cells cells = reader.cells();
                rows_.push_back({reader.row(), cells.size(), used_width(cells),
                                 std::ranges::any_of(cells, is_number), cells[0].starts_with('#')});
            }
        } catch (const Error& error) {
            // Under the wrong separator, good quotes look broken. The full pass reports real ones.
            if (error.fault() == Fault::system) throw;
        }
        if (!header_is_first) skip_titles();
    }

    [[nodiscard]] char separator() const { return separator_; }
    [[nodiscard]] bool is_empty() const { return rows_.empty(); }
    [[nodiscard]] bool has_title() const { return header_ != 0; }
    [[nodiscard]] const SampleRow& header() const { return rows_[header_]; }

    /// Higher for a likelier reading: names that are not numbers, then rows as wide as the header.
    /// Zero if the separator does not split the header.
    [[nodiscard]] std::size_t score() const {
        if (is_empty() || header().cells < 2 || is_one_column_with_commas()) return 0;
        const std::size_t width = header().width;
        const auto fits = [&](const SampleRow& row) {
            return row.cells >= width && row.width <= width;
        };
        const auto fitting = std::ranges::count_if(std::span(rows_).subspan(header_), fits);
        return (header().has_number ? 0 : sample_rows) + fitting;
    }

private:
    /// As in "price", then "1,5" and "2,25".
    [[nodiscard]] bool is_one_column_with_commas() const {
        return separator_ == ',' && has_title() && header().has_number &&
               rows_[header_ - 1].cells == 1 && header().width == 2;
    }

    /// Of the rows with numbers in them, or of all if there are none; ties go to the wider.
    [[nodiscard]] std::size_t usual_width() const {
        const bool has_data = std::ranges::any_of(rows_, &SampleRow::has_number);
        std::map<std::size_t, std::size_t> counts;
        std::pair<std::size_t, std::size_t> best;
        for (const SampleRow& row : rows_) {
            if (row.has_number != has_data) continue;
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
                row.width == 1 && !next.has_number &&
                (row.is_comment || next.number > row.number + 1 || next.width > 1);
            // A row of numbers that only ends in missing values is data, and must not be skipped.
            const bool is_narrow = row.width < width && !(row.has_number && row.cells >= width);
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
            const std::array names{"commas", "semicolons", "tabs"};
            return std::string(names.at(separators.find(reading.separator())));
        };
        throw Error(Fault::bad_input,
                    "its cells could be separated by " + spelled(readings[0]) + " or by " +
                        spelled(readings[1]),
                    "say which", Topic::csv_separator);
    }
    return readings[0];
}

std::vector<std::string> read_names(RandomAccess& file, const Dialect& dialect,
                                    const Options& options) {
    RecordReader reader(file, dialect.separator);
    const std::uint64_t wanted = options.header_row.value_or(dialect.header_row);
    while (reader.row() < wanted && reader.next()) {
    }
    const std::string row = std::to_string(wanted);
    if (reader.row() != wanted || used_width(reader.cells()) == 0) {
        if (!options.header_row) throw Error(Fault::bad_input, "it is empty", "check the file");
        throw Error(Fault::usage, "row " + row + " is empty", "check which row names the columns",
                    Topic::csv_header_row);
    }
    std::vector<std::string> names;
    for (const std::string_view cell : reader.cells().first(used_width(reader.cells()))) {
        if (!options.header_row && is_number(cell)) {
            throw Error(
                Fault::bad_input,
                "row " + row + " should name the columns, but holds the number " + quote(cell),
                "add a row with a name for each column; if these are the names, choose row " + row +
                    " as the header",
                Topic::csv_header_row);
        }
        names.push_back(name_in(cell));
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
        reading = likeliest({read_with(','), read_with(';'), read_with('\t')});
    }
    Dialect dialect{.is_plain = !reading || reading->separator() == ','};
    if (!reading) reading = read_with(';'); // one column, whose commas belong to its numbers
    dialect.separator = reading->separator();
    dialect.has_title = reading->has_title();
    // With nothing sampled, reading past the end reports the reason.
    dialect.header_row = reading->is_empty() ? UINT64_MAX : reading->header().number;
    dialect.names = read_names(file, dialect, options);
    return dialect;
}

} // namespace pkx::csv
