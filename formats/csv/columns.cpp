#include "formats/csv/columns.hpp"

#include "core/spelling.hpp"
#include "core/topic.hpp"
#include "formats/csv/names.hpp"

#include <map>

namespace pkx::csv {
namespace {

using Kind = Origin::Kind;

bool has_currency(const ColumnProfile& profile) {
    return profile.quantities.all && Quantity::in(profile.quantities.all.cell).is_currency;
}

/// Accounts put their currency on some rows only, and zero needs no unit.
bool has_mixed_units(const ColumnProfile& profile) {
    return profile.quantities.is_varied ||
           (profile.quantities.all && profile.has_nonzero_number && !has_currency(profile));
}

/// Empty for numbers with a few words among them, which are more likely mistakes than codes.
std::optional<Kind> kind_of(const ColumnProfile& profile) {
    const std::uint64_t quantities = profile.quantities.all.count;
    const std::uint64_t words = profile.words.all.count + profile.truths.count;
    if (words == 0 && !has_mixed_units(profile)) return Kind::number;
    if (!profile.words.all && profile.numbers + quantities == 0) return Kind::truth;
    const bool has_many_words =
        profile.words.is_varied && words >= 10 && 20 * words >= profile.numbers;
    if (words + quantities > profile.numbers || has_many_words) return Kind::text;
    return std::nullopt;
}

/// The mark that a column's own cells need, if they agree on one.
std::optional<Mark> own_mark(const ColumnProfile& profile) {
    const bool needs_point = profile.by_comma.unreadable.count != 0;
    if (needs_point == (profile.by_point.unreadable.count != 0)) return std::nullopt;
    return needs_point ? Mark::point : Mark::comma;
}

/// For a column whose marks could all be either. $1,234 has thousands, but 1,799 € may be the price
/// of a litre, and € 1.234 a month's rent.
bool suggests_point(const ColumnProfile& profile, const Dialect& dialect) {
    const std::string& unit = profile.quantities.key;
    if (!has_currency(profile)) return dialect.is_plain && !profile.two_way_comma;
    const bool goes_with_point =
        unit == "$" || unit == "£" || unit == "¥" || unit == "₹" || unit == "USD";
    return goes_with_point && !profile.quantities.all.cell.ends_with(unit) &&
           (dialect.is_plain || profile.two_way_comma);
}

/// Settles one column.
class Settler {
public:
    Settler(const ColumnProfile& profile, std::string name, Remarks& remarks)
        : profile_(profile), name_(std::move(name)), remarks_(remarks) {}

    /// What stands in the way of reading it as numbers with this mark.
    [[nodiscard]] std::optional<Error> objection(std::optional<Mark> mark, bool is_given) const {
        if (!kind_of(profile_)) return stray_word();
        const Sighting& needs_point = profile_.by_comma.unreadable;
        const Sighting& needs_comma = profile_.by_point.unreadable;
        if (mark) {
            const Extent& extent = profile_.extent(*mark);
            if (extent.unreadable && is_given) {
                return Error(Fault::bad_input,
                             where(extent.unreadable) + " does not have the chosen decimal mark",
                             "correct the cell or the choice", Topic::csv_decimal_mark);
            }
            if (!extent.too_long) return std::nullopt;
            return Error(Fault::bad_input,
                         where(extent.too_long) +
                             " is past the limit of 360 digits on either side of the point",
                         "keep fewer decimal places, store the column as text, or leave it out",
                         Topic::csv_columns_or_rounding);
        }
        if (needs_point) {
            return Error(Fault::bad_input,
                         where(needs_comma) + " has a decimal comma, but " +
                             quote(needs_point.cell) + " in row " +
                             std::to_string(needs_point.row) + " has a decimal point",
                         "use one of them throughout the column");
        }
        return Error(
            Fault::bad_input,
            where(profile_.two_way_comma ? profile_.two_way_comma : profile_.two_way_point) +
                " could have three decimals, or a mark between its thousands",
            "name the decimal mark", Topic::csv_decimal_mark);
    }

    /// Says why, if a reader could have expected numbers.
    void explain_text() const {
        const std::uint64_t numbers = profile_.numbers + profile_.quantities.all.count;
        const KeyedSighting& words = profile_.words;
        if (numbers == 0 || (words.is_varied && words.all.count > numbers)) return;
        if (words.all) return note_text(where(words.all) + " is not a number");
        if (has_mixed_units(profile_)) note_text("the units in column " + quote(name_) + " differ");
    }

    void note_text(const std::string& reason) const {
        remarks_.notes.push_back(reason + ", so the column is stored as text");
    }

    [[nodiscard]] calc::Column text(bool is_category) const {
        return {.name = name_,
                .bits = 0,
                .has_missing = is_category && (profile_.empty != 0 || profile_.added_gaps),
                .limbs = 0,
                .has_text = true};
    }

    [[nodiscard]] calc::Column numbers(Mark mark) const {
        const Extent& extent = profile_.extent(mark);
        const bool has_gap_words = profile_.added_gaps || profile_.usual_gaps;
        calc::Column column =
            calc::Column::holding(name_, abs(extent.largest.scaled(extent.places)), extent.places,
                                  profile_.empty != 0 || has_gap_words);
        // Whatever the number alone would not give back is kept as text too.
        const bool is_all_gaps = profile_.numbers == 0 && has_gap_words;
        column.has_text =
            !extent.rounded && (profile_.quantities.all || profile_.truths ||
                                profile_.has_codes(mark) || extent.cut_short || is_all_gaps);
        remark_on(extent);
        return column;
    }

private:
    [[nodiscard]] std::string where(const Sighting& first) const {
        return "row " + std::to_string(first.row) + ", column " + quote(name_) + ": " +
               quote(first.cell);
    }

    [[nodiscard]] std::string cells(const Sighting& all) const {
        return counted(all.count, "cell") + " of column " + quote(name_) + ", starting with " +
               quote(all.cell) + " in row " + std::to_string(all.row);
    }

    [[nodiscard]] Error stray_word() const {
        const Sighting& word = profile_.words.all ? profile_.words.all : profile_.truths;
        if (!word) {
            return {Fault::bad_input, where(profile_.quantities.all) + " is not a plain number",
                    "give all the column's numbers the same unit, or none"};
        }
        return {Fault::bad_input, where(word) + " is not a number",
                "correct the cell; or say that it is a gap or that the column is text, or name the "
                "columns to keep or the row of names",
                Topic::csv_columns_or_header};
    }

    void remark_on(const Extent& extent) const {
        if (extent.rounded) {
            remarks_.lose("rounded " + cells(extent.rounded),
                          "every digit is kept unless rounding is asked for");
        }
        if (extent.cut_short) {
            remarks_.lose("kept only 38 digits of the numbers in " + cells(extent.cut_short),
                          "statistics use those digits; if the cells are codes, store them as text",
                          Topic::csv_columns_or_rounding);
        }
        const auto read = [&](const std::string& how) {
            remarks_.notes.push_back("column " + quote(name_) + ' ' + how);
        };
        if (profile_.truths) read("counts true and yes as 1, and false and no as 0");
        if (!profile_.quantities.all) return;
        const std::string& unit = profile_.quantities.key;
        read(unit == "%" ? "holds fractions: 5% is 0.05" : "is in " + unit);
    }

    const ColumnProfile& profile_;
    std::string name_;
    Remarks& remarks_;
};

/// Sorts the values, gives spellings of one number one category, and notes each spelling's.
std::vector<calc::Category> categories_of(const ColumnProfile& profile, const calc::Column& column,
                                          Origin& origin, Remarks& remarks) {
    if (profile.has_too_many_values()) throw too_many_categories(column.name);
    std::set<std::pair<mpz_class, std::string_view>> spellings;
    for (const std::string& cell : profile.values) {
        if (origin.kind == Kind::text) {
            spellings.emplace(0, cell);
        } else if (const std::optional<Decimal> number = origin.value_of(cell)) {
            spellings.emplace(number->scaled(column.decimals), cell);
        }
    }
    std::vector<calc::Category> categories;
    bool is_named = false;
    for (const auto& [scaled, cell] : spellings) {
        if (origin.kind == Kind::text || categories.empty() || categories.back().scaled != scaled) {
            categories.push_back(
                {column.has_text ? std::string(cell) : shortest_text(scaled, column.decimals),
                 scaled});
        }
        origin.categories.emplace(cell, categories.size() - 1);
        if (!is_named && profile.has_codes(origin.mark) && column.has_text &&
            categories.back().label != cell) {
            is_named = true;
            remarks.lose("took " + quote(cell) + " and " + quote(categories.back().label) +
                             " in column " + quote(column.name) + " for one category",
                         "if they are codes and not numbers, store the column as text",
                         Topic::csv_columns_or_rounding);
        }
    }
    if (categories.size() > calc::most_categories) throw too_many_categories(column.name);
    return categories;
}

std::string place_name(std::size_t index) {
    return "column " + std::to_string(index + 1);
}

/// A name that a query could mean two ways is refused. Text only needs some name.
void settle_names(Columns& columns, const Dialect& dialect, Remarks& remarks) {
    std::set<std::string> taken;
    std::vector<std::size_t> misnamed;
    for (const bool of_text : {false, true}) {
        for (std::size_t i = 0; i < columns.origins.size(); ++i) {
            const calc::Column& column = columns.layout.columns[i];
            const bool is_plain_number = !column.has_text || column.categories != 0;
            const std::string& name = dialect.names[columns.origins[i].index];
            if (is_plain_number == of_text) continue;
            if (is_plain_number) require_storable(name);
            if (!name.empty() && is_storable(name) && taken.insert(name).second) continue;
            if (is_plain_number && !name.empty()) {
                throw Error(Fault::bad_input, "two columns are named " + quote(name),
                            "rename one, or name the other columns to keep", Topic::csv_columns);
            }
            misnamed.push_back(i);
        }
    }
    for (const std::size_t i : misnamed) {
        const std::size_t index = columns.origins[i].index;
        std::string& name = columns.layout.columns[i].name = place_name(index);
        while (!taken.insert(name).second) name += '_';
        if (const std::string& old = dialect.names[index]; old.empty()) {
            remarks.notes.push_back(place_name(index) + " has no name, so it is called " +
                                    quote(name));
        } else {
            remarks.lose("renamed the column " + quote(old) + " to " + quote(name),
                         "give each column a name of its own, in UTF-8 and of at most 1,024 bytes");
        }
    }
}

/// Finds the columns that the user names: exactly, or else in another letter case.
std::vector<std::size_t> find_columns(const std::vector<std::string>& names, const List& items) {
    std::multimap<std::string, std::size_t> exact;
    std::multimap<std::string, std::size_t> folded;
    for (std::size_t i = 0; i < names.size() && !items.empty(); ++i) {
        const std::string name = names[i].empty() ? place_name(i) : names[i];
        exact.emplace(name, i);
        folded.emplace(calc::folded(name), i);
    }
    std::vector<std::size_t> found;
    std::set<std::size_t> taken;
    const auto take = [&](std::string_view name) {
        auto [first, last] = exact.equal_range(std::string(name));
        if (first == last) std::tie(first, last) = folded.equal_range(calc::folded(name));
        for (auto each = first; each != last; ++each) {
            if (taken.insert(each->second).second) found.push_back(each->second);
        }
        return first != last;
    };
    for (const std::string& item : items) {
        if (take(item)) continue; // a name with a comma in it
        for (const std::string_view name : parts_of(item)) {
            if (take(name)) continue;
            throw Error(Fault::usage, "it has no column " + quote(name),
                        did_you_mean(name, names) + "check the name against its header");
        }
    }
    return found;
}

} // namespace

Choice::Choice(const std::vector<std::string>& names, const Options& options)
    : is_category(names.size()), is_text(names.size()) {
    for (const std::size_t i : find_columns(names, options.categories)) is_category[i] = true;
    for (const std::size_t i : find_columns(names, options.text)) is_text[i] = true;
    // Naming a column for either of those keeps it too.
    List wanted = options.columns;
    for (const List* more : {&options.categories, &options.text}) {
        if (!wanted.empty()) wanted.insert(wanted.end(), more->begin(), more->end());
    }
    kept = find_columns(names, wanted);
    for (std::size_t i = 0; i < names.size() && wanted.empty(); ++i) kept.push_back(i);
    if (kept.size() > calc::most_columns) {
        throw Error(Fault::bad_input, "it is past the limit of 16,384 columns",
                    "name the columns to keep", Topic::csv_columns);
    }
}

std::optional<Decimal> Origin::value_of(std::string_view cell) const {
    if (kind == Kind::truth) {
        const std::optional<bool> truth = truth_of(cell);
        return truth ? std::optional(Decimal{*truth ? 1U : 0U}) : std::nullopt;
    }
    const std::optional<Decimal> number = Quantity::in(cell).value(mark);
    return number && round ? number->rounded(*round) : number;
}

std::vector<std::optional<Mark>> decimal_marks(const Survey& survey, const Dialect& dialect,
                                               const Choice& choice, const Options& options) {
    std::set<Mark> seen;
    for (const std::size_t i : choice.kept) {
        const ColumnProfile& profile = survey.profiles[i];
        const std::optional<Mark> mark = own_mark(profile);
        if (mark && !choice.is_text[i] && kind_of(profile) == Kind::number) seen.insert(*mark);
    }
    const auto mark_of = [&](const ColumnProfile& profile) -> std::optional<Mark> {
        if (options.decimal_mark) return options.decimal_mark;
        if (profile.by_point.unreadable || profile.by_comma.unreadable) return own_mark(profile);
        if (!profile.two_way_point && !profile.two_way_comma) return Mark::point;
        std::set<Mark> likely = seen;
        if (suggests_point(profile, dialect)) likely.insert(Mark::point);
        return likely.size() == 1 ? std::optional(*likely.begin()) : std::nullopt;
    };
    std::vector<std::optional<Mark>> marks(survey.profiles.size());
    std::ranges::transform(survey.profiles, marks.begin(), mark_of);
    return marks;
}

Columns settle_columns(const Survey& survey, const Dialect& dialect, const Choice& choice,
                       const Options& options, Remarks& remarks) {
    const std::vector<std::optional<Mark>> marks = decimal_marks(survey, dialect, choice, options);
    Columns columns{.layout = {survey.rows}};
    for (const std::size_t index : choice.kept) {
        const ColumnProfile& profile = survey.profiles[index];
        const std::string& name = dialect.names[index];
        if (name.empty() && profile.empty == survey.rows) continue;
        const Settler settler(profile, name.empty() ? place_name(index) : name, remarks);
        Origin origin{.index = index, .mark = profile.rules.likely_mark, .round = options.round};
        if (choice.is_text[index] || kind_of(profile) == Kind::text) {
            if (!choice.is_text[index]) settler.explain_text();
        } else if (const auto error =
                       settler.objection(marks[index], options.decimal_mark.has_value())) {
            // Only a named column of plain numbers, or of money that lacks nothing but its mark,
            // is surely meant to be computed with.
            const bool is_money = has_currency(profile) && kind_of(profile) && !marks[index] &&
                                  !profile.by_point.unreadable;
            if (!name.empty() && (is_money || profile.numbers >= profile.quantities.all.count))
                throw Error(*error);
            settler.note_text(error->cause());
        } else {
            origin.kind = kind_of(profile).value_or(Kind::number);
            origin.mark = marks[index].value_or(Mark::point);
        }
        calc::Column column = origin.kind == Kind::text ? settler.text(choice.is_category[index])
                                                        : settler.numbers(origin.mark);
        columns.dictionary.push_back(categories_of(profile, column, origin, remarks));
        // A column of nothing but gaps can still be grouped by, along with other tables.
        if (choice.is_category[index] && columns.dictionary.back().empty())
            columns.dictionary.back().push_back({"0"});
        column.categories = static_cast<unsigned>(columns.dictionary.back().size());
        columns.layout.columns.push_back(std::move(column));
        columns.origins.push_back(std::move(origin));
    }
    settle_names(columns, dialect, remarks);
    return columns;
}

} // namespace pkx::csv
