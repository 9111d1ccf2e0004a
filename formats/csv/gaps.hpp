// Which cells stand for a missing value.
#pragma once

#include "formats/csv/options.hpp"
#include "formats/csv/words.hpp"

#include <set>

namespace pkx::csv {

class Gaps {
public:
    /// A cell that either mark could read is compared with added numbers as `mark` reads it.
    Gaps(const List& added, Mark mark);

    /// Empty, or one of the user's words. In text nothing else is a gap: NA may be Namibia.
    [[nodiscard]] bool in_text(std::string_view cell) const {
        return cell.empty() || (!words_.empty() && is_added(cell));
    }
    [[nodiscard]] bool among_numbers(std::string_view cell) const {
        return in_text(cell) || (!is_digit(cell[0]) && is_usual_gap(cell));
    }

private:
    [[nodiscard]] bool is_added(std::string_view cell) const;

    Mark mark_;
    std::set<std::string> words_;  // in lower case
    std::vector<Decimal> numbers_; // so that -999 also stands for -999.0
};

} // namespace pkx::csv
