#include "formats/csv/reader.hpp"

#include "core/parallel.hpp"
#include "core/spelling.hpp"
#include "core/topic.hpp"
#include "formats/csv/pieces.hpp"

namespace pkx::csv {
namespace {

constexpr std::size_t most_rows_named = 100;

std::string named(const TotalRow& row) {
    return "row " + std::to_string(row.number) +
           (row.label.empty() ? "" : " (" + quote(row.label) + ")");
}

std::string listed(std::span<const TotalRow> rows) {
    std::string text;
    for (const TotalRow& row : rows.first(std::min(rows.size(), most_rows_named))) {
        text += (text.empty() ? "" : ", ") + named(row);
    }
    if (rows.size() <= most_rows_named) return text;
    return text + " and " + std::to_string(rows.size() - most_rows_named) + " more";
}

Error changed() {
    return {Fault::system, "the CSV file changed while it was being read",
            "try again when nothing writes to it"};
}

/// Visits `count` rows, after the first `skipped` of all the pieces.
template <class Visit>
void for_each_row(const std::deque<Piece>& pieces, std::size_t skipped, std::size_t count,
                  const Visit& visit) {
    std::size_t index = 0;
    for (auto piece = pieces.begin(); index < count; ++piece) {
        for (; skipped < piece->size() && index < count; ++skipped)
            visit((*piece)[skipped], index++);
        skipped -= std::min(skipped, piece->size());
    }
}

} // namespace

TableReader::TableReader(RandomAccess& file, const Options& options, Progress& progress)
    : file_(file), progress_(progress), dialect_(find_dialect(file, options)),
      gaps_(options.missing), data_{.first = dialect_.header_row + 1} {
    const std::string header = "the header in row " + std::to_string(dialect_.header_row);
    if (dialect_.has_title) {
        remarks_.lose("left out what is above " + header,
                      "if that is wrong, choose the row of names", Topic::csv_header_row);
    }
    const Choice choice(dialect_.names, options);
    const Survey found = survey_data(choice, options);
    if (found.rows == 0) {
        throw Error(Fault::bad_input, "it has no rows of data below " + header, "check the file");
    }
    if (const Sighting& rows = found.short_rows) {
        remarks_.lose("took the cells that " + counted(rows.count, "row") +
                          " left off the end for empty, starting in row " +
                          std::to_string(rows.row),
                      "check that the file is not cut short, and that no other cell is gone");
    }
    if (found.empty_rows.count != 0) {
        remarks_.lose("left out " + counted(found.empty_rows.count, "row") +
                          " of empty cells, starting with row " +
                          std::to_string(found.empty_rows.first),
                      "for such a row to be counted, write NA in one of its cells");
    }
    longest_row_ = found.longest_row;
    columns_ = settle_columns(found, dialect_, choice, options, remarks_);
    // That is what a file looks like under the wrong separator.
    if (dialect_.names.size() == 1 && layout().lanes() == 0 && options.text.empty()) {
        throw Error(Fault::bad_input, "it has no column of numbers, only one of text",
                    "check what separates its cells", Topic::csv_separator);
    }
}

Survey TableReader::survey_data(const Choice& choice, const Options& options) {
    SurveyTask task{.rows = data_, .seeks_totals = options.totals != Totals::keep};
    const Mark likely = options.decimal_mark.value_or(dialect_.likely_mark());
    for (const bool is_category : choice.is_category) {
        task.rules.push_back({&gaps_, options.round, likely, is_category});
    }
    // Totals and gaps can be trusted only if 1.234 was read as the file turned out to mean it.
    const auto survey_by_own_marks = [&](Progress& progress) {
        Survey found = survey(file_, dialect_, task, progress);
        bool was_misread = false;
        const std::vector<std::optional<Mark>> marks =
            decimal_marks(found, dialect_, choice, options);
        for (std::size_t i = 0; i < marks.size(); ++i) {
            const ColumnProfile& profile = found.profiles[i];
            task.rules[i].likely_mark = marks[i].value_or(likely);
            was_misread |= task.rules[i].likely_mark != profile.rules.likely_mark &&
                           (profile.two_way_point || profile.two_way_comma);
        }
        if (!was_misread || (!task.seeks_totals && options.missing.empty())) return found;
        return survey(file_, dialect_, task, Progress::ignored());
    };
    Survey found = survey_by_own_marks(progress_);
    leave_out(found, options);
    if (data_.except.empty() && !found.footnote) return found;
    task = {data_, task.rules, false, false};
    return survey_by_own_marks(Progress::ignored());
}

void TableReader::leave_out(const Survey& found, const Options& options) {
    std::vector<TotalRow> totals = found.totals;
    const std::optional<DoubtfulTotal>& last = found.doubtful_total;
    if (last && (options.totals || !last->continues_series) &&
        (totals.empty() || totals.back().number != last->row.number)) {
        totals.push_back(last->row);
    }
    if (!totals.empty()) {
        if (!options.totals) {
            const std::size_t others = totals.size() - 1;
            throw Error(Fault::bad_input,
                        named(totals.front()) + " looks like a total or an average of other rows" +
                            (others == 0 ? "" : ", like " + counted(others, "later row")),
                        "say whether to leave such rows out, or to keep them as data",
                        Topic::csv_totals);
        }
        remarks_.lose(
            "left out as totals: " + listed(totals),
            "if one of them is data, remove the real totals from the file and keep all rows");
        for (const TotalRow& row : totals) data_.except.push_back(row.number);
    } else if (last) {
        remarks_.lose("kept " + named(last->row) +
                          " as data, though it is the sum of the rows above it",
                      "say whether to leave it out as a total, or to keep it", Topic::csv_totals);
    }
    if (found.footnote) {
        if (!found.is_footnote_sure && !options.totals) {
            throw Error(Fault::bad_input, named(*found.footnote) + " could be a footnote or data",
                        "say whether to leave it out, or to keep it, as for a total",
                        Topic::csv_totals);
        }
        remarks_.lose("left out as a footnote: " + named(*found.footnote) + " and any row below it",
                      "if it is data, move it above a full row");
        data_.end = found.footnote->number;
    }
}

void TableReader::store(std::string_view cell, const calc::Column& column, const Origin& origin,
                        std::span<calc::Words> lanes, std::size_t row) const {
    if (column.has_missing) {
        if (column.limbs == 0 ? gaps_.in_text(cell, origin.mark)
                              : gaps_.among_numbers(cell, origin.mark))
            return;
        lanes[column.presence_lane()][row] = 1;
    }
    const auto whole =
        column.limbs == 1 && column.decimals == 0 ? parse_digits(cell) : std::nullopt;
    if (whole && *whole >> (column.bits - 1) == 0) {
        lanes[0][row] = *whole;
    } else if (column.limbs != 0) {
        const std::optional<Decimal> number = origin.value_of(cell);
        if (!number || !number->store(column, lanes, row)) throw changed();
    }
    if (column.categories != 0) {
        const auto category = origin.categories.find(cell);
        if (category == origin.categories.end()) throw changed();
        lanes[column.category_lane(category->second)][row] = 1;
    }
}

void TableReader::fill(calc::Group& group, const std::deque<Piece>& pieces,
                       std::size_t skipped) const {
    const std::vector<calc::Column>& columns = layout().columns;
    std::vector<std::size_t> with_text;
    std::vector<std::size_t> with_lanes;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        if (columns[i].has_text) with_text.push_back(columns_.origins[i].index);
        if (columns[i].lanes() != 0) with_lanes.push_back(i);
    }
    for (calc::Words& lane : group.lanes) lane.assign(group.rows, 0);
    std::size_t most_text = group.rows * with_text.size() * calc::most_length_bytes;
    if (!with_text.empty()) {
        for_each_row(pieces, skipped, group.rows,
                     [&](const Row& row, std::size_t) { most_text += row.bytes(); });
    }
    group.text.resize(most_text);
    std::span<char> room = group.text;
    for_each_row(pieces, skipped, group.rows, [&](const Row& row, std::size_t index) {
        for (const std::size_t i : with_text) calc::put_text(row.verbatim(i), room);
        std::span<calc::Words> lanes = group.lanes;
        for (const std::size_t i : with_lanes) {
            const Origin& origin = columns_.origins[i];
            store(row[origin.index], columns[i], origin, lanes, index);
            lanes = lanes.subspan(columns[i].lanes());
        }
    });
    group.text.resize(most_text - room.size());
}

void TableReader::read(std::size_t group_rows, const std::function<GroupEncoder()>& make_encoder,
                       Sink& out) const {
    struct Worker {
        GroupEncoder encode;
        calc::Group group;
        ByteView bytes;
    };
    const std::uint64_t rows = layout().rows;
    std::vector<Worker> workers(std::min(thread_count(), divide_rounding_up(rows, group_rows)));
    for (Worker& worker : workers) {
        worker = {make_encoder(), {.lanes = calc::Lanes(layout().lanes())}};
    }
    PieceReader reader(file_, dialect_.separator, data_, progress_);
    const std::deque<Piece>& pieces = reader.pieces();
    std::uint64_t done = 0;
    std::size_t skipped = 0; // the rows of the first piece that are done

    const auto encode = [&](std::size_t task, std::size_t worker) {
        calc::Group& group = workers[worker].group;
        group.first_row = done + task * group_rows;
        group.rows = std::min<std::uint64_t>(group_rows, rows - group.first_row);
        fill(group, pieces, skipped + task * group_rows);
        workers[worker].bytes = workers[worker].encode(group);
    };
    const auto write = [&](std::size_t, std::size_t worker) { out.write(workers[worker].bytes); };
    while (done < rows) {
        std::size_t ready = 0;
        for (const Piece& piece : pieces) ready += piece.size();
        ready -= skipped;
        if (reader.has_ended() ? done + ready != rows : done + ready > rows) throw changed();
        if (!reader.has_ended()) ready -= ready % group_rows;
        reader.advance({divide_rounding_up(ready, group_rows), encode, write});
        done += ready;
        for (skipped += ready; !pieces.empty() && skipped >= pieces.front().size();
             reader.release(1)) {
            skipped -= pieces.front().size();
        }
    }
}

} // namespace pkx::csv
