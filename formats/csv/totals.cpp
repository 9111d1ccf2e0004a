#include "formats/csv/totals.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <map>

namespace pkx::csv {
namespace {

// The doubt that a label leaves, in digits.
constexpr double marked = 0;       // by a word, by its absence, or by its length
constexpr double lacks_an_id = 1;  // a first cell is empty where its neighbour has a number
constexpr double unlike_label = 3; // of another length than its neighbour's
constexpr double unmarked = 5;
// The last row is where totals usually are.
constexpr double unlike_last = 2;
constexpr double unmarked_last = 3;
/// Added where more columns disagree than agree, and where a row could be any of many.
constexpr double disagreement = 2;

// A published total seldom is quite the sum of its rounded parts.
constexpr double exact = 1e-10;
constexpr double near = 1e-3;
constexpr double near_enough_for_a_total = 1e-2;

constexpr std::size_t most_ranks = 4;
constexpr std::size_t most_label_bytes = 256;
/// After this many, words such as Total are ordinary labels in this file.
constexpr std::uint64_t most_hints_in_data = 2;

struct Digits {
    int count;
    double last_place; ///< at most 1
};

Digits digits_of(double value) {
    std::array<char, 32> room{};
    const std::string_view text(
        room.data(),
        std::to_chars(room.begin(), room.end(), std::abs(value), std::chars_format::scientific)
            .ptr);
    const std::size_t end = text.find('e');
    const int count = end == 1 ? 1 : static_cast<int>(end) - 1;
    const double order = value == 0 ? 0 : std::floor(std::log10(std::abs(value)));
    return {count, std::pow(10.0, std::min(0.0, order + 1 - count))};
}

bool is_close(double a, double b, double tolerance) {
    return std::abs(a - b) <= tolerance * std::abs(a);
}

/// A match of no weight needs every column on its side, and any other needs half of them.
bool is_outvoted(double weight, std::size_t agreeing, std::size_t compared) {
    return (weight == 0 ? agreeing : 2 * agreeing) < compared;
}

/// As "North Total" and "Total North" do "North".
bool echoes(std::string_view label, std::string_view other) {
    if (other.empty() || label.size() <= other.size() + 1) return false;
    return (label.starts_with(other) && label[other.size()] == ' ') ||
           (label.ends_with(other) && label[label.size() - other.size() - 1] == ' ');
}

} // namespace

inline void TotalsFinder::Sum::add(double value, const Candidate& row) {
    total += value;
    ++cells;
    positive += value > 0 ? 1 : 0;
    negative += value < 0 ? 1 : 0;
    if (std::abs(value) <= std::abs(second)) return;
    second = value;
    if (std::abs(value) <= std::abs(largest)) return;
    std::swap(second, largest);
    largest_row = row.number;
    largest_doubt = row.doubt;
}

TotalsFinder::Sum TotalsFinder::Sum::of_the_others() const {
    return {.total = total - largest,
            .largest = second,
            .positive = positive - (largest > 0 ? 1 : 0),
            .negative = negative - (largest < 0 ? 1 : 0)};
}

std::optional<double> TotalsFinder::Sum::match(double value, double tolerance,
                                               bool is_one_chance) const {
    const auto parts = static_cast<double>(positive + negative);
    if (!is_close(value, total, tolerance) || value == 0 || parts < 2) return std::nullopt;
    // Series that double, or that go up in equal steps, add up by their nature.
    const bool may_double = parts == 2 || second == 0 || is_close(largest, 2 * second, 2 * near);
    if ((may_double && is_close(value, 2 * largest, 2 * near)) ||
        (parts == 2 && is_close(2 * value, 3 * largest, exact))) {
        return 0;
    }
    const int digits = is_close(value, total, exact) ? digits_of(value).count : 2;
    // With one sign, the sum of many stands out from them. With both, it wanders among them.
    if (positive == 0 || negative == 0)
        return digits + std::min({parts - 2, 3.0, static_cast<double>(digits)});
    return is_one_chance ? digits : digits - std::log10(parts);
}

void TotalsFinder::Level::add(const Candidate& row) {
    ++rows;
    for (std::size_t i = 0; i < sums.size(); ++i) {
        if (std::isfinite(row.values[i])) sums[i].add(row.values[i], row);
    }
}

void TotalsFinder::Level::clear() {
    rows = 0;
    std::ranges::fill(sums, Sum{});
}

void TotalsFinder::add(std::uint64_t number, const Outline& outline, std::string_view label,
                       std::span<const double> values) {
    next_->number = number;
    next_->outline = outline;
    next_->label = label.substr(0, most_label_bytes);
    next_->values.assign(values.begin(), values.end());
    next_->values.resize(levels_[0].sums.size(), std::nan(""));
    if (current_->number != 0) judge(next_.get());
    std::swap(current_, next_);
}

void TotalsFinder::finish() {
    if (current_->number != 0) judge(nullptr);
    settle_heading();
    if (first_.outline.hint == Hint::mean && levels_.back().rows > 2 && is_mean(first_, marked)) {
        totals_.push_back({first_.number, first_.label});
    }
    find_sum_of_all_others();
    std::ranges::stable_sort(totals_, {}, &TotalRow::number);
    const auto is_same = [](const TotalRow& a, const TotalRow& b) { return a.number == b.number; };
    totals_.erase(std::unique(totals_.begin(), totals_.end(), is_same), totals_.end());
}

void TotalsFinder::judge(const Candidate* next) {
    Hint& hint = current_->outline.hint;
    if (hints_in_data_ > most_hints_in_data && hint != Hint::only_total) hint = Hint::none;
    const Candidate* neighbour = previous_->number != 0 ? previous_.get() : next;
    current_->echoes = neighbour != nullptr && echoes(current_->label, neighbour->label);
    current_->doubt = neighbour != nullptr ? doubt_beside(*neighbour) : unmarked;
    // The last row of a file with subtotals is likely their total, whatever it is called.
    if (next == nullptr && follows_total_) current_->doubt = marked;
    if (next == nullptr && current_->doubt >= unlike_label) {
        current_->doubt = current_->doubt == unmarked ? unmarked_last : unlike_last;
    }
    if (hint >= Hint::whole) settle_heading();

    const bool is_last = next == nullptr;
    const auto level = std::ranges::find_if(
        levels_, [&](const Level& each) { return is_sum(*current_, each, is_last); });
    const bool adds_up = level != levels_.end();
    const bool is_sum_row = adds_up || is_plainly_total(next);
    follows_statistic_ = !is_sum_row && is_statistic(next);
    follows_total_ = is_sum_row || follows_statistic_;
    if (is_sum_row) close_level(adds_up ? level - levels_.begin() : 0);
    if (follows_total_) return totals_.push_back({current_->number, current_->label});

    if (is_last) doubt_last_row();
    if (heading_.number != 0) below_heading_.add(*current_);
    if (hint >= Hint::whole) {
        heading_ = *current_;
        below_heading_ = {.sums = std::vector<Sum>(current_->values.size())};
    }
    hints_in_data_ += hint >= Hint::mean ? 1 : 0;
    for (Level& each : levels_) each.add(*current_);
    if (neighbour != nullptr && current_->outline.first_used > neighbour->outline.first_used) {
        has_seen_blank_label_ = true;
    }
    longest_label_ = std::max(longest_label_, current_->label.size());
    if (first_.number == 0) first_ = *current_;
    std::swap(previous_, current_);
}

double TotalsFinder::doubt_beside(const Candidate& neighbour) const {
    const Outline& own = current_->outline;
    const Outline& other = neighbour.outline;
    if (own.hint >= Hint::whole) return marked;
    const bool lacks_first = own.first_used > other.first_used;
    if (!has_seen_blank_label_) {
        if (own.label > other.label && std::isnan(current_->values[other.label])) return marked;
        if (lacks_first && other.starts_with_number) return lacks_an_id;
    }
    if (own.label == Outline::none) return unmarked;
    const std::size_t size = current_->label.size();
    if ((own.label == other.first_used && other.starts_with_number) ||
        (other.label != Outline::none &&
         size > 3 * std::max(longest_label_, neighbour.label.size())) ||
        current_->echoes) {
        return marked;
    }
    return size != neighbour.label.size() ? unlike_label : unmarked;
}

bool TotalsFinder::is_plainly_total(const Candidate* next) const {
    const Outline& outline = current_->outline;
    if (outline.hint == Hint::only_total && outline.hinting == outline.first_used) return true;
    if (outline.hint < Hint::total) return false;
    if (current_->echoes && previous_->number != 0) return true;
    if (next != nullptr || hints_in_data_ != 0) return false;
    // A last row may also count rows that are not shown.
    for (std::size_t i = 0; i < current_->values.size(); ++i) {
        const double total = levels_.back().sums[i].total;
        if (total != 0 && current_->values[i] / total > 0.9) return true;
    }
    return false;
}

bool TotalsFinder::is_statistic(const Candidate* next) const {
    const Hint hint = current_->outline.hint;
    const Hint next_hint = next != nullptr ? next->outline.hint : Hint::none;
    if (levels_.back().rows < 2 || hints_in_data_ > most_hints_in_data) return false;
    if (hint != Hint::mean && hint != Hint::statistic) {
        return next == nullptr && is_mean(*current_, 2 * current_->doubt + 1);
    }
    // Max may be a name and Average a grade, but hardly next to another such word.
    const bool has_company =
        (next_hint == Hint::mean || next_hint == Hint::statistic) && next->label != current_->label;
    const bool is_at_end = next == nullptr || next_hint != Hint::none;
    if (follows_statistic_ || (follows_total_ && is_at_end) ||
        (has_company && current_->outline.hinting == 0 && hints_in_data_ == 0 &&
         (hint == Hint::statistic || next_hint == Hint::statistic))) {
        return true;
    }
    if (hint == Hint::statistic) {
        const auto is_largest = [](double value, const Sum& sum) {
            return value == sum.largest || std::isnan(value);
        };
        return next == nullptr && current_->outline.hinting == 0 &&
               (current_->label.size() > 3 ||
                std::ranges::equal(current_->values, levels_.back().sums, is_largest));
    }
    if (hints_in_data_ != 0) return false;
    if (next == nullptr) return current_->outline.has_number; // it may be weighted
    return is_mean(*current_, is_at_end || current_->echoes ? marked : unlike_label);
}

bool TotalsFinder::is_mean(const Candidate& row, double doubt) const {
    return std::ranges::any_of(levels_, [&](const Level& level) {
        std::optional<double> weight;
        for (std::size_t i = 0; i < level.sums.size(); ++i) {
            const Sum& sum = level.sums[i];
            const double value = row.values[i];
            if (sum.cells < 2 || !std::isfinite(value) || value == 0) continue;
            const double mean = sum.total / static_cast<double>(sum.cells);
            const double place = std::max(digits_of(value).last_place, exact * std::abs(value));
            const double spread = std::abs(sum.largest - mean);
            if (std::abs(value - mean) > place / 2 || spread < place / 2) continue;
            // Many columns of a few small values each would otherwise add up to a verdict.
            const double digits =
                std::log10(spread / place) + (is_close(value, mean, exact) ? 0.5 : 0);
            weight = std::max({weight.value_or(0), digits});
        }
        return weight && *weight >= doubt;
    });
}

bool TotalsFinder::is_sum(const Candidate& row, const Level& level, bool is_one_chance) const {
    const bool says_total = row.outline.hint >= Hint::total;
    if (level.rows == 1) {
        // The total of one row repeats it, which only its label can tell from chance.
        const auto repeats = [](double value, const Sum& sum) {
            return std::isnan(value) || value == sum.total;
        };
        const bool lacks_label = row.outline.label == Outline::none && row.doubt == marked;
        return (says_total || lacks_label || (row.echoes && !totals_.empty())) &&
               row.outline.has_number && std::ranges::equal(row.values, level.sums, repeats);
    }
    const double tolerance = says_total ? near_enough_for_a_total : near;
    const auto differs = [&](double value, const Sum& sum) {
        return !is_close(value, sum.total, tolerance);
    };
    if (std::ranges::equal(row.values, level.sums, differs)) return false; // as nearly all do
    double weight = 0;
    std::size_t agreeing = 0;
    std::size_t compared = 0;
    bool is_id = false;
    for (std::size_t i = 0; i < level.sums.size(); ++i) {
        const double value = row.values[i];
        if (!std::isfinite(value)) continue;
        ++compared;
        if (const auto found = level.sums[i].match(value, tolerance, is_one_chance)) {
            weight += *found;
            ++agreeing;
            is_id |= !is_one_chance && value == static_cast<double>(level.rows + 1) &&
                     next_->values[i] == value + 1;
        }
    }
    double doubt = row.doubt;
    if (is_outvoted(weight, agreeing, compared) && !says_total) doubt += disagreement;
    // An id of 3 follows 1 and 2 in any table, and 4 follows it.
    if (weight == 0 && is_id && row.outline.hint < Hint::whole && !row.echoes) return false;
    if (!is_one_chance && row.doubt > marked) doubt += disagreement;
    return agreeing != 0 && weight >= doubt;
}

void TotalsFinder::doubt_last_row() {
    const Level& all = levels_.back();
    Candidate row = *current_;
    row.doubt = row.doubt == unmarked_last ? lacks_an_id : marked;
    if (!is_sum(row, all, true)) return;
    // A total has no next id or letter. Where numbers add up by their nature, less will do.
    row.doubt = lacks_an_id;
    const bool is_by_nature = !is_sum(row, all, true);
    const bool has_next_id = row.values[0] == previous_->values[0] + 1;
    const bool counts = all.rows == 2 && std::ranges::count(row.values, 3.0) != 0;
    const std::string& above = previous_->label;
    const bool has_next_initial =
        !row.label.empty() && !above.empty() && row.label[0] == above[0] + 1;
    // Among a few small numbers, with no label to go by, one is often the sum of the others.
    const bool is_common_chance =
        row.label.empty() && above.empty() && all.rows <= 3 &&
        std::ranges::none_of(row.values, [](double value) { return std::abs(value) >= 100; });
    doubtful_ = {{row.number, row.label},
                 is_common_chance || (has_next_id && all.sums[0].total != row.values[0]) ||
                     (counts && is_by_nature) ||
                     (has_next_initial && (is_by_nature || row.label.size() == 1))};
}

void TotalsFinder::close_level(std::size_t rank) {
    if (rank + 1 == levels_.size()) {
        if (levels_.size() < most_ranks) levels_.push_back(levels_.back());
        rank = levels_.size() - 2;
    }
    for (std::size_t i = 0; i <= rank; ++i) levels_[i].clear();
}

void TotalsFinder::settle_heading() {
    const std::uint64_t number = heading_.number;
    if (number == 0) return;
    const bool adds_up = is_sum(heading_, below_heading_, true);
    heading_.number = 0;
    if (!adds_up) return;
    totals_.push_back({number, heading_.label});
    hints_in_data_ -= 1;
    // It was counted as data meanwhile.
    for (Level& level : levels_) {
        if (level.rows <= below_heading_.rows) continue;
        for (std::size_t i = 0; i < level.sums.size(); ++i) {
            if (std::isfinite(heading_.values[i])) level.sums[i].total -= heading_.values[i];
        }
    }
}

/// Wherever it stands, as World does among countries in the order of the alphabet.
void TotalsFinder::find_sum_of_all_others() {
    struct Case {
        double doubt;
        double weight = 0;
        std::size_t agreeing = 0;
    };
    std::map<std::uint64_t, Case> cases;
    std::size_t compared = 0;
    for (const Sum& sum : levels_.back().sums) {
        compared += sum.cells != 0 ? 1 : 0;
        if (const auto weight = sum.of_the_others().match(sum.largest, near, true)) {
            Case& found = cases.try_emplace(sum.largest_row, Case{sum.largest_doubt}).first->second;
            found.weight += *weight;
            ++found.agreeing;
        }
    }
    // Each column is one more chance that its largest value is the sum of the rest.
    const double chances = disagreement + std::log10(static_cast<double>(compared));
    for (const auto& [row, found] : cases) {
        if (found.weight <
            found.doubt + (is_outvoted(found.weight, found.agreeing, compared) ? chances : 0))
            continue;
        totals_.push_back({row, row == first_.number ? first_.label : ""});
    }
}

} // namespace pkx::csv
