// Which cells stand for a missing value.
#pragma once

#include "formats/csv/options.hpp"
#include "formats/csv/words.hpp"

#include <set>

namespace pkx::csv {

class Gaps {
public:
    explicit Gaps(const List& added);

    /// Empty, or one of the user's words. In text nothing else is a gap: NA may be Namibia.
    /// A cell that either mark could read is compared with added numbers as `mark` reads it.
    [[nodiscard]] bool in_text(std::string_view cell, Mark mark) const {
        return cell.empty() || (!words_.empty() && is_added(cell, mark));
    }
    [[nodiscard]] bool among_numbers(std::string_view cell, Mark mark) const {
        return in_text(cell, mark) || (!is_digit(cell[0]) && is_usual_gap(cell));
    }
    /// As -999.000 does, where -999 is a gap.
    [[nodiscard]] bool depends_on_mark(std::string_view cell) const {
        return is_added(cell, Mark::point) != is_added(cell, Mark::comma);
    }

private:
    [[nodiscard]] bool is_added(std::string_view cell, Mark mark) const;

    std::set<std::string> words_;  // in lower case
    std::vector<Decimal> numbers_; // so that -999 also stands for -999.0
};

} // namespace pkx::csv
