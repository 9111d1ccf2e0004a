#include "formats/csv/survey.hpp"

#include "core/parallel.hpp"
#include "core/spelling.hpp"
#include "core/topic.hpp"

#include <cmath>

namespace pkx::csv {
namespace {

constexpr std::size_t most_totals = MiB;
/// A subtotal's word may stand beside the name of its group.
constexpr unsigned labels_searched = 2;

/// Labels repeat, and finding their words takes longer than comparing them.
class HintCache {
public:
    Hint operator()(std::string_view label) {
        if (label.size() > longest_label) return Hint::none;
        const auto byte = [&](std::size_t i) { return static_cast<std::uint8_t>(label[i]); };
        const std::size_t size = label.size();
        auto& [known, hint] =
            entries_[(size * 31 + byte(0) * 7 + byte(size / 2) * 3 + byte(size - 1)) %
                     entries_.size()];
        if (known != label) {
            known = label;
            hint = hint_in(label);
        }
        return hint;
    }

private:
    std::array<std::pair<std::string, Hint>, 256> entries_{};
};

/// One thread's share of the columns, and what it found in its last piece.
struct Worker {
    /// A row of the batch.
    struct Examined {
        Row row;
        Outline* outline;
        std::size_t first_value;
        unsigned labels = 0;
        bool is_outlined = false; ///< no later cell can change its outline
    };

    void examine(const Piece& piece) {
        outlines.assign(piece.size(), {});
        std::size_t used = 0;
        for (std::size_t first = 0; first < piece.size(); first += rows_in_batch) {
            batch.clear();
            for (std::size_t i = first; i < std::min(first + rows_in_batch, piece.size()); ++i) {
                batch.push_back({piece[i], &outlines[i], used});
                used += std::min(batch.back().row.cells(), profiles.size());
            }
            if (values.size() < used) values.resize(used);
            for (std::uint32_t column = 0; column < profiles.size(); ++column) examine(column);
        }
    }

    void examine(std::uint32_t column) {
        ColumnProfile& profile = profiles[column];
        const std::span<double> all_values = values;
        for (Examined& each : batch) {
            if (column >= each.row.cells()) {
                ++profile.empty;
                continue;
            }
            const std::string_view cell = each.row[column];
            const Seen seen = profile.add(cell, each.row.number());
            all_values[each.first_value + column] = seen.value;
            if (!each.is_outlined) add_to_outline(each, column, cell, seen);
        }
    }

    void add_to_outline(Examined& each, std::uint32_t column, std::string_view cell, Seen seen) {
        Outline& outline = *each.outline;
        const bool is_number = !std::isnan(seen.value);
        outline.has_number |= is_number;
        if (outline.first_used == Outline::none && !cell.empty()) {
            outline.first_used = column;
            outline.starts_with_number = is_number;
        }
        if (seen.is_word && each.labels != labels_searched) {
            if (each.labels++ == 0) outline.label = column;
            if (const Hint hint = hints(cell); hint > outline.hint) {
                outline.hint = hint;
                outline.hinting = column;
            }
        }
        each.is_outlined = outline.has_number && each.labels == labels_searched;
    }

    std::vector<Examined> batch;
    std::vector<ColumnProfile> profiles;
    HintCache hints;
    std::vector<Outline> outlines;
    std::vector<double> values; // of each cell that a row has
};

class Surveyor {
public:
    Surveyor(const Dialect& dialect, const SurveyTask& task)
        : dialect_(dialect), task_(task), columns_(dialect.names.size()), workers_(thread_count()),
          totals_(columns_), footnotes_(columns_, !task.seeks_totals) {}

    void examine(const Piece& piece, std::size_t worker) {
        std::vector<ColumnProfile>& profiles = workers_[worker].profiles;
        if (profiles.empty()) profiles = blank_profiles();
        workers_[worker].examine(piece);
        for (std::size_t i = 0; i < columns_; ++i) {
            if (profiles[i].has_too_many_values()) throw too_many_categories(dialect_.names[i]);
        }
    }

    void follow(const Piece& piece, std::size_t worker) {
        std::span<const double> values = workers_[worker].values;
        for (std::size_t i = 0; i < piece.size(); ++i) {
            const Row row = piece[i];
            const std::size_t cells = std::min(row.cells(), columns_);
            follow(row, workers_[worker].outlines[i], values.first(cells));
            values = values.subspan(cells);
        }
        if (totals_.totals().size() > most_totals) {
            throw Error(Fault::bad_input, "it is past the limit of 1,048,576 rows of totals",
                        "remove them from the file, or keep them as data", Topic::csv_totals);
        }
    }

    Survey finish() {
        result_.profiles = blank_profiles();
        for (const Worker& worker : workers_) {
            for (std::size_t i = 0; i < worker.profiles.size(); ++i) {
                result_.profiles[i].merge(worker.profiles[i]);
            }
        }
        totals_.finish();
        result_.totals = totals_.totals();
        result_.doubtful_total = totals_.doubtful();
        if (footnotes_.start() != 0) result_.footnote = {footnotes_.start(), footnotes_.text()};
        result_.is_footnote_sure = footnotes_.is_sure();
        return std::move(result_);
    }

private:
    [[nodiscard]] std::vector<ColumnProfile> blank_profiles() const {
        return {task_.rules.begin(), task_.rules.end()};
    }

    void follow(const Row& row, const Outline& outline, std::span<const double> values) {
        ++result_.rows;
        result_.longest_row =
            std::max(result_.longest_row, row.bytes() + calc::most_length_bytes * columns_);
        if (row.cells() != columns_) check_width(row);
        if (task_.seeks_footnotes && footnotes_.add(row, outline)) return;
        if (misfit_) throw Error(*misfit_);
        if (!task_.seeks_totals) return;
        const std::uint32_t label = outline.hint != Hint::none ? outline.hinting : outline.label;
        totals_.add(row.number(), outline, row[label], values);
    }

    /// Cells left off the end are empty, unless only spaces set them apart: then any may be gone.
    void check_width(const Row& row) {
        const bool is_short = row.cells() < columns_;
        if (is_short) result_.short_rows.add({}, row.number());
        if (misfit_ || (is_short ? dialect_.separator != ' ' : row.width() <= columns_)) return;
        misfit_ =
            Error(Fault::bad_input,
                  "row " + std::to_string(row.number()) + " has " + counted(row.width(), "cell") +
                      ", but the header in row " + std::to_string(dialect_.header_row) + " has " +
                      std::to_string(columns_),
                  "give every column a name and every row a cell for it, and quote any cell "
                  "that holds the separator; or name the separator or the header",
                  Topic::csv_separator_or_header);
    }

    const Dialect& dialect_;
    const SurveyTask& task_;
    std::size_t columns_;
    std::vector<Worker> workers_;
    TotalsFinder totals_;
    FootnoteFinder footnotes_;
    std::optional<Error> misfit_; // held back while it may be in a footnote
    Survey result_;
};

} // namespace

Error too_many_categories(const std::string& name) {
    return {Fault::bad_input,
            "column " + quote(name) +
                " is past the limit of 1,024 values, or 8 MiB, for categories",
            "leave it out of the categories, or add a coarser column, such as one of decades"};
}

Survey survey(RandomAccess& file, const Dialect& dialect, const SurveyTask& task,
              Progress& progress, SplitCache* cache) {
    Surveyor surveyor(dialect, task);
    PieceReader reader(file, dialect.separator, task.rows, progress, cache);
    const std::deque<Piece>& pieces = reader.pieces();
    while (!reader.has_ended() || !pieces.empty()) {
        const std::size_t count = pieces.size();
        reader.advance(
            {count, [&](std::size_t i, std::size_t worker) { surveyor.examine(pieces[i], worker); },
             [&](std::size_t i, std::size_t worker) { surveyor.follow(pieces[i], worker); }});
        reader.release(count);
    }
    Survey result = surveyor.finish();
    result.empty_rows = reader.empty_rows();
    return result;
}

} // namespace pkx::csv
