// A table as CSV with commas and decimal points, which TableReader reads back unchanged.
#pragma once

#include "core/io.hpp"
#include "protocols/calc/layout.hpp"

namespace pkx::csv {

/// The header goes out with the first rows, so that nothing precedes their authentication.
class TableWriter final : public calc::RowSink {
public:
    TableWriter(const calc::Layout& layout, Sink& out);

    void write(const calc::Lanes& rows) override;

private:
    const calc::Layout& layout_;
    Sink& out_;
    std::string text_;
};

} // namespace pkx::csv
