#include "formats/csv/writer.hpp"

#include "formats/csv/names.hpp"
#include "formats/csv/number.hpp"

namespace pkx::csv {

TableWriter::TableWriter(const calc::Layout& layout, Sink& out) : layout_(layout), out_(out) {
    for (const calc::Column& column : layout.columns) text_ += header_cell(column.name) + ',';
    text_.back() = '\n';
}

void TableWriter::write(const calc::Lanes& rows) {
    for (std::size_t row = 0; row < rows[0].size(); ++row) {
        const std::size_t start = text_.size();
        auto lane = rows.begin();
        for (const calc::Column& column : layout_.columns) {
            const calc::Word value = (*lane++)[row];
            const bool is_present = !column.has_missing || (*lane++)[row] != 0;
            if (is_present) append_number(text_, value, column.decimals);
            text_ += ',';
        }
        // A row of nothing but gaps would pass for a blank one.
        if (text_.size() - start == layout_.columns.size()) text_.insert(start, "NA");
        text_.back() = '\n';
    }
    out_.write(bytes_of(text_));
    text_.clear();
}

} // namespace pkx::csv
