#include "protocols/calc/layout.hpp"

#include "core/error.hpp"

#include <set>

namespace pkx::calc {
namespace {

/// The squares of anything wider could overflow their sum.
constexpr unsigned widest_whole_number = 48;
constexpr unsigned limb_bits = 32;

bool is_valid(const Column& column) {
    if (column.name.empty() || column.name.size() > most_name_bytes ||
        column.categories > most_categories || column.decimals > most_column_decimals) {
        return false;
    }
    if (column.limbs == 0) return column.has_text && column.bits == 0 && column.decimals == 0;
    if (column.limbs > 1) return column.limbs <= most_limbs && column.bits == limb_bits;
    return column.bits != 0 && column.bits % width_step == 0 && column.bits <= 8 * sizeof(Word);
}

Column read_column(ByteReader& reader, Storage storage) {
    const auto invalid = [] { return damaged("the description of a column is not valid"); };
    const auto flag = [&] {
        const std::uint32_t value = reader.u32();
        if (value > 1) throw invalid();
        return value == 1;
    };
    Column column{std::string(reader.text()), reader.u32(), reader.u32(), flag()};
    if (storage == Storage::separate_lanes) {
        column.limbs = reader.u32();
        column.categories = reader.u32();
        column.has_text = flag();
    }
    if (!is_valid(column)) throw invalid();
    return column;
}

} // namespace

Column Column::holding(std::string name, const mpz_class& magnitude, unsigned decimals,
                       bool has_missing) {
    Column column{std::move(name), width_for(magnitude), decimals, has_missing};
    if (column.bits <= widest_whole_number) return column;
    column.bits = limb_bits;
    for (mpz_class rest = magnitude; rest >= limb_base; rest /= limb_base) ++column.limbs;
    return column;
}

mpz_class Column::bound() const {
    if (limbs == 1) return mpz_class(1) << (bits - 1);
    return limbs == 0 ? 0 : limb_base;
}

void Column::split(const mpz_class& scaled, std::span<Words> lanes) const {
    mpz_class rest = scaled;
    for (Words& lane : lanes.first(limbs - 1)) {
        lane.push_back(word_of(rest % limb_base));
        rest /= limb_base;
    }
    lanes[limbs - 1].push_back(word_of(rest));
}

mpz_class Column::join(std::span<const Words> lanes, std::size_t row) const {
    mpz_class scaled;
    for (std::size_t i = limbs; i-- != 0;) scaled = scaled * limb_base + integer_of(lanes[i][row]);
    return scaled;
}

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
    std::size_t count = 0;
    for (const Column& column : columns) count += column.lanes();
    return count;
}

bool Layout::has_text() const {
    return std::ranges::any_of(columns, &Column::has_text);
}

void Layout::write(ByteWriter& writer, Storage storage) const {
    writer.u64(rows).count(columns.size());
    for (const Column& column : columns) {
        writer.text(column.name).u32(column.bits).u32(column.decimals);
        writer.u32(column.has_missing ? 1 : 0);
        if (storage == Storage::whole_groups) continue;
        writer.u32(column.limbs).u32(column.categories).u32(column.has_text ? 1 : 0);
    }
}

Layout Layout::read(ByteReader& reader, Storage storage) {
    Layout layout{reader.u64()};
    const std::size_t count = reader.u32();
    if (layout.rows == 0 || layout.rows > most_rows || count == 0 || count > most_columns) {
        throw Error(Fault::bad_input, "a table must have 1 to 2^40 rows and 1 to 16,384 columns",
                    "split the data into several tables");
    }
    std::set<std::string> names;
    for (std::size_t i = 0; i < count; ++i) {
        layout.columns.push_back(read_column(reader, storage));
        if (!names.insert(layout.columns.back().name).second) {
            throw damaged("two columns have the same name");
        }
    }
    if (layout.lanes() > most_lanes) {
        throw Error(Fault::bad_input, "the table is past the limit of 65,536 lanes",
                    "keep fewer columns, or fewer categories");
    }
    return layout;
}

std::string_view take_text(std::string_view& text) {
    std::size_t size = 0;
    for (unsigned shift = 0; shift < 7 * most_length_bytes && !text.empty(); shift += 7) {
        const auto byte = static_cast<std::uint8_t>(text.front());
        text.remove_prefix(1);
        size |= std::size_t{byte & 0x7fU} << shift;
        if (byte >= 0x80) continue;
        if (size > text.size()) break;
        const std::string_view cell = text.substr(0, size);
        text.remove_prefix(size);
        return cell;
    }
    throw damaged("the table's text is not valid");
}

} // namespace pkx::calc
