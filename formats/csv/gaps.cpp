#include "formats/csv/gaps.hpp"

namespace pkx::csv {

Gaps::Gaps(const List& added) {
    for (const std::string& item : added) {
        for (const std::string_view word : parts_of(item)) {
            words_.insert(calc::folded(word));
            if (const auto number = parse_number(word, Mark::point)) numbers_.push_back(*number);
        }
    }
}

bool Gaps::is_added(std::string_view cell, Mark mark) const {
    if (words_.contains(calc::folded(cell))) return true;
    if (numbers_.empty()) return false;
    std::optional<Decimal> number = parse_number(cell, mark);
    if (!number) number = parse_number(cell, mark == Mark::point ? Mark::comma : Mark::point);
    return number && std::ranges::any_of(numbers_, [&](const Decimal& gap) {
               return gap.negative == number->negative && !gap.is_larger_in_magnitude(*number) &&
                      !number->is_larger_in_magnitude(gap);
           });
}

} // namespace pkx::csv
