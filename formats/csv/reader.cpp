#include "formats/csv/reader.hpp"

#include "core/spelling.hpp"
#include "core/topic.hpp"
#include "formats/csv/names.hpp"
#include "formats/csv/profile.hpp"
#include "formats/text.hpp"

#include <map>
#include <set>

namespace pkx::csv {
namespace {

constexpr std::size_t words_at_a_time = 64 * KiB;

/// Finds the columns that the user names: exactly, or else in another letter case.
class Chooser {
public:
    explicit Chooser(const std::vector<std::string>& names) : names_(names) {
        for (std::size_t i = 0; i < names.size(); ++i) {
            if (names[i].empty()) continue;
            exact_.emplace(names[i], i);
            folded_.emplace(calc::folded(names[i]), i);
        }
    }

    void choose(std::string_view list) {
        if (take(list)) return; // a name with a comma in it
        for (std::size_t start = 0; start <= list.size();) {
            const std::size_t end = std::min(list.find(',', start), list.size());
            const std::string_view name = trim(list.substr(start, end - start), " \"");
            if (!take(name)) {
                throw Error(Fault::usage, "it has no column " + quote(name),
                            did_you_mean(name, names_) +
                                "check the chosen columns against its header",
                            Topic::csv_columns);
            }
            start = end + 1;
        }
    }

    [[nodiscard]] const std::vector<std::size_t>& chosen() const { return chosen_; }

private:
    bool take(std::string_view name) {
        auto [first, last] = exact_.equal_range(std::string(name));
        if (first == last) std::tie(first, last) = folded_.equal_range(calc::folded(name));
        for (auto each = first; each != last; ++each) {
            if (taken_.insert(each->second).second) chosen_.push_back(each->second);
        }
        return first != last;
    }

    const std::vector<std::string>& names_;
    std::multimap<std::string, std::size_t> exact_;
    std::multimap<std::string, std::size_t> folded_;
    std::set<std::size_t> taken_;
    std::vector<std::size_t> chosen_;
};

std::vector<ColumnProfile> candidates(const std::vector<std::string>& names,
                                      const Options& options) {
    Chooser chooser(names);
    for (const std::string& list : options.columns) chooser.choose(list);
    std::vector<ColumnProfile> profiles;
    const bool all = options.columns.empty();
    for (std::size_t i = 0; i < (all ? names.size() : chooser.chosen().size()); ++i) {
        const std::size_t index = all ? i : chooser.chosen()[i];
        profiles.emplace_back(names[index], index, options.round);
    }
    return profiles;
}

/// Removes the columns that hold text or have no name, and says which.
void leave_out_text(std::vector<ColumnProfile>& profiles, std::vector<std::string>& notes) {
    std::string text;
    for (const ColumnProfile& profile : profiles) {
        if (profile.name().empty() && !profile.is_empty()) {
            notes.push_back("left out column " + std::to_string(profile.index() + 1) +
                            ", which has no name");
        } else if (profile.is_text()) {
            text += (text.empty() ? "" : ", ") + quote(profile.name());
            if (const auto remark = profile.dressing()) {
                notes.push_back(*remark + "; remove units and signs to keep the column");
            }
        }
    }
    if (!text.empty()) notes.push_back("left out text columns: " + text);
    const auto is_left_out = [](const ColumnProfile& profile) {
        return profile.name().empty() || profile.is_text();
    };
    const auto has_use = [&](const ColumnProfile& profile) {
        return !is_left_out(profile) && profile.has_numbers();
    };
    if (std::ranges::none_of(profiles, has_use)) {
        throw Error(Fault::bad_input,
                    "it has no column of numbers" + (text.empty() ? "" : ", only text: " + text),
                    "write numbers without units or currency signs, and separate cells with "
                    "commas, semicolons or tabs");
    }
    std::erase_if(profiles, is_left_out);
}

void require_good_names(std::span<const ColumnProfile> profiles) {
    if (profiles.size() > calc::most_columns) {
        throw Error(Fault::bad_input, "it is past the limit of 16,384 columns",
                    "name the columns to keep", Topic::csv_columns);
    }
    std::set<std::string> seen;
    for (const ColumnProfile& profile : profiles) {
        require_storable(profile.name());
        if (!seen.insert(profile.name()).second) {
            throw Error(Fault::bad_input, "two columns are named " + quote(profile.name()),
                        "rename one, or name the other columns to keep", Topic::csv_columns);
        }
    }
}

bool is_totals_label(std::string_view cell) {
    if (cell.size() > 16 || cell[0] <= '9') return false;
    const std::string label = calc::folded(trim(cell, ": "));
    return label == "total" || label == "totals" || label == "subtotal" || label == "grand total" ||
           label == "sum";
}

Error changed() {
    return {Fault::system, "the CSV file changed while it was being read",
            "try again when nothing writes to it"};
}

} // namespace

bool TableReader::is_kept(const RecordReader& reader) const {
    const Cells cells = reader.cells();
    const auto row = [&] { return "row " + std::to_string(reader.row()); };
    const std::string_view first = *std::ranges::find_if_not(cells, &std::string_view::empty);
    if (options_.totals != Totals::keep && is_totals_label(first)) {
        if (options_.totals == Totals::drop) return false;
        throw Error(Fault::bad_input,
                    row() + " starts with " + quote(first) + ", so it may total the other rows",
                    "say whether to leave such rows out, or to keep them as data",
                    Topic::csv_totals);
    }
    const std::size_t width = dialect_.names.size();
    if (cells.size() < width || used_width(cells) > width) {
        const std::size_t count = cells.size() < width ? cells.size() : used_width(cells);
        throw Error(Fault::bad_input,
                    row() + " has " + std::to_string(count) + (count == 1 ? " cell" : " cells") +
                        ", but the header in row " + std::to_string(dialect_.header_row) + " has " +
                        std::to_string(width),
                    "give every row a cell for each column, and quote any cell that holds the "
                    "separator; or name the separator or the header",
                    Topic::csv_separator_or_header);
    }
    return true;
}

template <class Visit>
void TableReader::for_each_row(const Visit& visit) const {
    RecordReader reader(file_, dialect_.separator);
    for (std::uint64_t reported = 0; reader.next();) {
        if (reader.row() > dialect_.header_row && is_kept(reader)) visit(reader);
        if (reader.bytes_read() != reported) progress_.advance(reader.bytes_read() - reported);
        reported = reader.bytes_read();
    }
}

TableReader::TableReader(RandomAccess& file, Options options, Progress& progress)
    : file_(file), options_(std::move(options)), progress_(progress),
      dialect_(find_dialect(file, options_)) {
    const std::string header = "the header in row " + std::to_string(dialect_.header_row);
    if (dialect_.has_title) notes_.push_back("left out what is above " + header);
    std::vector<ColumnProfile> profiles = candidates(dialect_.names, options_);
    for_each_row([&](const RecordReader& reader) {
        ++layout_.rows;
        for (ColumnProfile& each : profiles) each.add(reader.cells()[each.index()], reader.row());
    });
    if (layout_.rows == 0) {
        throw Error(Fault::bad_input, "it has no rows below " + header, "check the file");
    }
    if (options_.columns.empty()) leave_out_text(profiles, notes_);
    require_good_names(profiles);

    MarksSeen seen;
    for (const ColumnProfile& profile : profiles) {
        profile.require_no_word();
        profile.report_marks(seen);
    }
    for (const ColumnProfile& profile : profiles) {
        const Mark mark = profile.mark(options_.decimal_mark, seen, dialect_.is_plain);
        origins_.push_back({profile.index(), mark});
        layout_.columns.push_back(profile.column(mark));
    }
}

calc::Word TableReader::value_of(std::string_view cell, std::size_t column) const {
    const calc::Column& form = layout_.columns[column];
    std::optional<Decimal> number = parse_number(cell, origins_[column].mark);
    if (!number) throw changed();
    if (options_.round) number = number->rounded(*options_.round);
    const std::optional<calc::Word> magnitude = number->magnitude(form.decimals);
    if (!magnitude || *magnitude > calc::Word{1} << (form.bits - 1)) throw changed();
    return number->negative ? -*magnitude : *magnitude;
}

void TableReader::read(calc::RowSink& out) const {
    calc::Lanes lanes(layout_.lanes());
    const std::size_t height = std::bit_ceil(divide_rounding_up(words_at_a_time, lanes.size()));
    for_each_row([&](const RecordReader& reader) {
        auto lane = lanes.begin();
        for (std::size_t column = 0; column < origins_.size(); ++column) {
            const std::string_view cell = reader.cells()[origins_[column].index];
            const bool has_gaps = layout_.columns[column].has_missing;
            const bool is_gap = has_gaps && is_missing(cell);
            lane++->push_back(is_gap ? 0 : value_of(cell, column));
            if (has_gaps) lane++->push_back(is_gap ? 0 : 1);
        }
        if (lanes[0].size() < height) return;
        out.write(lanes);
        for (calc::Words& each : lanes) each.clear();
    });
    if (!lanes[0].empty()) out.write(lanes);
}

} // namespace pkx::csv
