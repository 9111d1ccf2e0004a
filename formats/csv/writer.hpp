// A table as CSV with commas and decimal points, which TableReader reads back unchanged.
#pragma once

#include "protocols/calc/layout.hpp"

namespace pkx::csv {

/// Whether text that a spreadsheet would run gets an apostrophe in front.
enum class Formulas { disarm, keep };

class TableWriter {
public:
    explicit TableWriter(const calc::Layout& layout, Formulas formulas = Formulas::disarm)
        : layout_(layout), formulas_(formulas) {}

    /// A group's rows, until the next call. The header goes with the first group, so that nothing
    /// precedes its authentication.
    [[nodiscard]] ByteView operator()(const calc::Group& group);
    /// How many cells have got an apostrophe.
    [[nodiscard]] std::uint64_t disarmed() const { return disarmed_; }

private:
    void add_row(const calc::Group& group, std::size_t row, std::string_view& text);
    void add_text(std::string_view cell);

    const calc::Layout& layout_;
    Formulas formulas_;
    std::uint64_t disarmed_ = 0;
    std::string out_;
};

} // namespace pkx::csv
