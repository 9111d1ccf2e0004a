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

/// Visits `count` rows in batches, after the first `skipped` of all the pieces. It also gives the
/// index of each batch's first row.
template <class Visit>
void for_each_batch(const std::deque<Piece>& pieces, std::size_t skipped, std::size_t count,
                    const Visit& visit) {
    std::vector<Row> batch;
    auto piece = pieces.begin();
    for (std::size_t first = 0; first < count; first += batch.size()) {
        for (; skipped >= piece->size(); ++piece) skipped -= piece->size();
        const std::size_t size = std::min({rows_in_batch, count - first, piece->size() - skipped});
        for (batch.clear(); batch.size() < size; ++skipped) batch.push_back((*piece)[skipped]);
        visit(std::span<const Row>(batch), first);
    }
}

/// Writes some cells of each row after the first `used` bytes of a group's text, which may be
/// longer. Returns how many are then used.
[[gnu::flatten, gnu::noinline]] std::size_t append_text(std::span<const Row> rows,
                                                        std::span<const std::size_t> cells,
                                                        std::string& text, std::size_t used) {
    std::size_t most = used + Row::padding;
    for (const Row& row : rows) most += row.bytes() + cells.size() * calc::most_length_bytes;
    if (text.size() < most) text.resize(most);
    std::span<char> room = std::span(text).subspan(used);
    for (const Row row : rows) {
        for (const std::size_t i : cells) calc::put_text<Row::padding>(row.verbatim(i), room);
    }
    return text.size() - room.size();
}

} // namespace

TableReader::TableReader(RandomAccess& file, const Options& options, Progress& progress,
                         Stash* stash)
    : file_(file), progress_(progress),
      cache_(stash != nullptr ? std::make_unique<SplitCache>(*stash) : nullptr),
      dialect_(find_dialect(file, options)),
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
        Survey found = survey(file_, dialect_, task, progress, cache_.get());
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
        return survey(file_, dialect_, task, Progress::ignored(), cache_.get());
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

void TableReader::store(std::span<const Row> rows, const calc::Column& column, const Origin& origin,
                        std::span<calc::Words> lanes, std::size_t first) const {
    const bool is_whole = column.limbs == 1 && column.decimals == 0;
    const std::span<calc::Word> lowest = lanes[0];
    for (std::size_t next = first; const Row& row : rows) {
        const std::size_t index = next++;
        const std::string_view cell = row[origin.index];
        if (column.has_missing) {
            if (column.limbs == 0 ? gaps_.in_text(cell, origin.mark)
                                  : gaps_.among_numbers(cell, origin.mark))
                continue;
            lanes[column.presence_lane()][index] = 1;
        }
        const auto whole = is_whole ? parse_digits(cell) : std::nullopt;
        if (whole && *whole >> (column.bits - 1) == 0) {
            lowest[index] = *whole;
        } else if (column.limbs != 0) {
            const std::optional<Decimal> number = origin.value_of(cell);
            if (!number || !number->store(column, lanes, index)) throw changed();
        }
        if (column.categories != 0) {
            const auto category = origin.categories.find(cell);
            if (category == origin.categories.end()) throw changed();
            lanes[column.category_lane(category->second)][index] = 1;
        }
    }
}

void TableReader::fill(calc::Group& group, const std::deque<Piece>& pieces,
                       std::size_t skipped) const {
    const std::vector<calc::Column>& columns = layout().columns;
    std::vector<std::size_t> with_text;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        if (columns[i].has_text) with_text.push_back(columns_.origins[i].index);
    }
    for (calc::Words& lane : group.lanes) lane.assign(group.rows, 0);
    std::size_t used = 0;
    for_each_batch(pieces, skipped, group.rows, [&](std::span<const Row> rows, std::size_t first) {
        if (!with_text.empty()) used = append_text(rows, with_text, group.text, used);
        std::span<calc::Words> lanes = group.lanes;
        for (std::size_t i = 0; i < columns.size(); ++i) {
            const calc::Column& column = columns[i];
            const Origin& origin = columns_.origins[i];
            if (column.lanes() == 0) continue;
            store(rows, column, origin, lanes, first);
            lanes = lanes.subspan(column.lanes());
        }
    });
    group.text.resize(used);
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
    PieceReader reader(file_, dialect_.separator, data_, progress_, cache_.get());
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
