// What a pass over one column has seen.
#pragma once

#include "formats/csv/gaps.hpp"
#include "formats/csv/units.hpp"

#include <limits>
#include <unordered_set>

namespace pkx::csv {

/// Lets a container of strings be searched with a view.
struct TextHash : std::hash<std::string_view> {
    using is_transparent = void;
};

/// How many cells there are of some kind, and the first of them.
struct Sighting {
    std::uint64_t count = 0;
    std::uint64_t row = 0;
    std::string cell;

    void add(std::string_view text, std::uint64_t at) {
        if (count++ == 0) keep(text, at);
    }
    void merge(const Sighting& other);
    explicit operator bool() const { return count != 0; }

private:
    void keep(std::string_view text, std::uint64_t at);
};

/// The same, for cells that may or may not all have one key.
struct KeyedSighting {
    Sighting all;
    std::string key; ///< of the first
    bool is_varied = false;

    void add(std::string_view its_key, std::string_view text, std::uint64_t at);
    void merge(const KeyedSighting& other);
};

/// A column's numbers, as one decimal mark reads them.
struct Extent {
    Decimal largest;
    unsigned places = 0;
    Sighting unreadable; ///< numbers only with the other mark
    Sighting too_long;
    Sighting rounded;
    Sighting cut_short;

    void merge(const Extent& other);
};

/// How many digits a column's numbers have after one decimal mark.
class FractionLengths {
public:
    void add(std::string_view fraction);
    void merge(const FractionLengths& other);
    /// Whether zeros at the end may tell cells apart, as with 1.10 beside 1.1, or 2.0 beside 2.
    [[nodiscard]] bool has_telling_zeros() const;

private:
    static constexpr std::size_t longest = 31;
    /// By the length without the zeros at the end, a bit for each length with them.
    std::array<std::uint32_t, longest + 1> written_{};
};

constexpr double no_number = std::numeric_limits<double>::quiet_NaN();

/// What one cell turned out to be.
struct Seen {
    double value;         ///< roughly, or no_number
    bool is_word = false; ///< neither a number, a gap nor a truth value
};

/// Parts of a column can be profiled apart and merged, in any order.
struct ColumnProfile {
    struct Rules {
        const Gaps* gaps;
        std::optional<unsigned> round;
        Mark likely_mark; ///< for a Seen and for gaps, where either mark could read a cell
        bool collects_values;
    };

    explicit ColumnProfile(Rules column_rules) : rules(column_rules) {}

    [[gnu::always_inline]] Seen add(std::string_view cell, std::uint64_t row) {
        if (rules.gaps->in_text(cell, rules.likely_mark)) return add_gap(cell, row);
        if (rules.collects_values) collect(cell);
        if (words.is_varied && !may_be_number(cell) && keyword_of(cell) == Keyword::none) {
            ++words.all.count;
            return {no_number, true};
        }
        const std::optional<std::uint64_t> whole = parse_digits(cell);
        if (!whole) return add_other(cell, row);
        ++numbers;
        largest_whole_ = std::max(largest_whole_, *whole);
        return {static_cast<double>(static_cast<std::int64_t>(*whole))};
    }
    /// Only a profile that has been merged into is complete.
    void merge(const ColumnProfile& other);

    [[nodiscard]] const Extent& extent(Mark mark) const {
        return mark == Mark::point ? by_point : by_comma;
    }
    /// Whether writing its numbers anew could lose what they mean, as with 007, 12E3, a telephone
    /// number, or 1.10 beside 1.1.
    [[nodiscard]] bool has_codes(Mark mark) const;
    /// There are too many to be categories, so `values` is not complete.
    [[nodiscard]] bool has_too_many_values() const;

    Rules rules;
    std::uint64_t empty = 0;
    Sighting added_gaps;
    Sighting usual_gaps;
    std::uint64_t numbers = 0; ///< without a unit
    bool has_nonzero_number = false;
    KeyedSighting quantities; ///< by unit
    Sighting truths;
    KeyedSighting words;
    Sighting two_way_point; ///< as 1.234 is
    Sighting two_way_comma; ///< as 1,234 is
    Extent by_point;
    Extent by_comma;
    std::unordered_set<std::string, TextHash, std::equal_to<>> values;
    std::size_t value_bytes = 0;

private:
    /// False for most text, at the cost of a look at its two ends.
    static bool may_be_number(std::string_view cell) {
        const bool may_start_figure = cell[0] <= '9' || static_cast<std::uint8_t>(cell[0]) >= 0x80;
        return may_start_figure || !is_ascii_letter(cell.back());
    }

    Seen add_gap(std::string_view cell, std::uint64_t row);
    Seen add_other(std::string_view cell, std::uint64_t row);
    void collect(std::string_view cell);
    void note_spelling(std::string_view number);
    [[nodiscard]] std::optional<double> add_number(std::string_view cell, std::uint64_t row);
    void measure(Extent& extent, const std::optional<Decimal>& number, std::string_view cell,
                 std::uint64_t row) const;

    std::uint64_t largest_whole_ = 0; // of the commonest cells, which skip the extents
    bool has_code_ = false;
    std::uint64_t spellings_noted_ = 0; // all the numbers but those commonest
    FractionLengths after_point_;
    FractionLengths after_comma_;
};

} // namespace pkx::csv
