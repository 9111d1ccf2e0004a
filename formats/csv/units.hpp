// Numbers with a currency, a percent sign or a unit around them.
#pragma once

#include "formats/csv/number.hpp"

namespace pkx::csv {

/// A cell taken apart. Whether its figure is a number is not yet known.
struct Quantity {
    std::string_view figure;
    std::string_view unit; ///< empty if the cell is all figure
    bool is_currency = false;
    bool is_negated = false; ///< by a minus before the currency, or by parentheses

    /// As in $5, -€5, ($5), 5 USD, 5% or 5 kg. A cell with no known unit is all figure.
    [[nodiscard]] static Quantity in(std::string_view cell);

    /// 5% is 0.05. Other units change nothing.
    [[nodiscard]] std::optional<Decimal> value(Mark mark) const;
    [[nodiscard]] bool is_number() const { return value(Mark::point) || value(Mark::comma); }
};

} // namespace pkx::csv
