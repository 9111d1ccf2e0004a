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
    [[nodiscard]] bool in_text(std::string_view cell) const {
        return cell.empty() || (!words_.empty() && is_added(cell));
    }
    [[nodiscard]] bool among_numbers(std::string_view cell) const {
        return in_text(cell) || ((cell[0] < '0' || cell[0] > '9') && is_usual_gap(cell));
    }

private:
    [[nodiscard]] bool is_added(std::string_view cell) const;

    std::set<std::string> words_;  // in lower case
    std::vector<Decimal> numbers_; // so that -999 also stands for -999.0
};

} // namespace pkx::csv
