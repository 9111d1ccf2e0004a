// Finds the rows that total or average other rows, from their numbers and their labels together.
//
// Honest rows also add up now and then: 10, 20, 30. So a match is weighed, as the number of digits
// that agree beyond chance, and it must outweigh the doubt that the row's label leaves.
#pragma once

#include "formats/csv/words.hpp"

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace pkx::csv {

/// What a row is like, apart from its numbers.
struct Outline {
    static constexpr std::uint32_t none = UINT32_MAX;

    std::uint32_t first_used = none; ///< the first cell that is not empty
    std::uint32_t label = none;      ///< the first that is a word
    std::uint32_t hinting = none;    ///< the one that gives the hint
    Hint hint = Hint::none;
    bool starts_with_number = false;
    bool has_number = false;
};

struct TotalRow {
    std::uint64_t number;
    std::string label;
};

/// A last row that adds up, though that may well be chance.
struct DoubtfulTotal {
    TotalRow row;
    bool continues_series;
};

class TotalsFinder {
public:
    explicit TotalsFinder(std::size_t columns)
        : levels_(1, Level{.sums = std::vector<Sum>(columns)}) {}

    /// Rows come in order. A cell without a number has the value NaN.
    void add(std::uint64_t number, const Outline& outline, std::string_view label,
             std::span<const double> values);
    void finish();

    /// In order, once it is finished.
    [[nodiscard]] const std::vector<TotalRow>& totals() const { return totals_; }
    [[nodiscard]] const std::optional<DoubtfulTotal>& doubtful() const { return doubtful_; }

private:
    struct Candidate {
        std::uint64_t number = 0; ///< zero if there is no such row
        Outline outline;
        std::string label;
        std::vector<double> values;
        bool echoes = false; ///< its neighbour's label, with a word added
        double doubt = 0;
    };

    /// Of one column, over some rows.
    struct Sum {
        double total = 0;
        double largest = 0; ///< in magnitude, as is the second
        double second = 0;
        std::uint64_t cells = 0;
        std::uint64_t positive = 0;
        std::uint64_t negative = 0;
        std::uint64_t largest_row = 0;
        double largest_doubt = 0;

        void add(double value, const Candidate& row);
        /// Without its largest value, of which the next largest is then not known.
        [[nodiscard]] Sum of_the_others() const;
        /// The weight of a match, if `value` is this total to within a fraction of it.
        [[nodiscard]] std::optional<double> match(double value, double tolerance,
                                                  bool is_one_chance) const;
    };

    /// The rows of data since the last total of some rank.
    struct Level {
        std::uint64_t rows = 0;
        std::vector<Sum> sums;

        void add(const Candidate& row);
        void clear();
    };

    void judge(const Candidate* next);
    [[nodiscard]] double doubt_beside(const Candidate& neighbour) const;
    [[nodiscard]] bool is_plainly_total(const Candidate* next) const;
    [[nodiscard]] bool is_statistic(const Candidate* next) const;
    [[nodiscard]] bool is_mean(const Candidate& row, double doubt) const;
    [[nodiscard]] bool is_sum(const Candidate& row, const Level& level, bool is_one_chance) const;
    void doubt_last_row();
    void close_level(std::size_t rank);
    void settle_heading();
    void find_sum_of_all_others();

    std::vector<Level> levels_; // the last has all the rows
    Candidate first_;
    // These change places with every row.
    std::unique_ptr<Candidate> previous_ = std::make_unique<Candidate>(); // of data
    std::unique_ptr<Candidate> current_ = std::make_unique<Candidate>();
    std::unique_ptr<Candidate> next_ = std::make_unique<Candidate>();
    Candidate heading_; // a row with a word such as Total, which may total the rows below it
    Level below_heading_;

    bool follows_total_ = false;
    bool follows_statistic_ = false;
    bool has_seen_blank_label_ = false;
    std::size_t longest_label_ = 0;
    std::uint64_t hints_in_data_ = 0;
    std::vector<TotalRow> totals_;
    std::optional<DoubtfulTotal> doubtful_;
};

} // namespace pkx::csv
