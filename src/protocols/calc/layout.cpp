#include "protocols/calc/layout.hpp"

#include "core/error.hpp"

#include <set>

namespace pkx::calc {
namespace {

Column read_column(ByteReader& reader) {
    Column column{std::string(reader.text()), reader.u32(), reader.u32()};
    const std::uint32_t has_missing = reader.u32();
    column.has_missing = has_missing == 1;
    if (column.name.empty() || column.name.size() > most_name_bytes || column.bits == 0 ||
        column.bits % width_step != 0 || column.bits > 8 * sizeof(Word) ||
        column.decimals > most_decimals || has_missing > 1) {
        throw damaged("the description of a column is not valid");
    }
    return column;
}

} // namespace

std::string folded(std::string_view name) {
    std::string lower(name);
    for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    return lower;
}

unsigned width_for(const mpz_class& magnitude) {
    Column column;
    while (column.bound() < magnitude) column.bits += width_step;
    return column.bits;
}

std::size_t Layout::lanes() const {
    return columns.size() + std::ranges::count(columns, true, &Column::has_missing);
}

void Layout::write(ByteWriter& writer) const {
    writer.u64(rows).count(columns.size());
    for (const Column& column : columns) {
        writer.text(column.name).u32(column.bits).u32(column.decimals);
        writer.u32(column.has_missing ? 1 : 0);
    }
}

Layout Layout::read(ByteReader& reader) {
    Layout layout{reader.u64()};
    const std::size_t count = reader.u32();
    if (layout.rows == 0 || layout.rows > most_rows || count == 0 || count > most_columns) {
        throw Error(Fault::bad_input, "a table must have 1 to 2^40 rows and 1 to 16,384 columns",
                    "split the data into several tables");
    }
    std::set<std::string> names;
    for (std::size_t i = 0; i < count; ++i) {
        layout.columns.push_back(read_column(reader));
        if (!names.insert(layout.columns.back().name).second) {
            throw damaged("two columns have the same name");
        }
    }
    return layout;
}

} // namespace pkx::calc
