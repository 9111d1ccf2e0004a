// What a table's columns are, and how their cells lie in lanes.
#pragma once

#include "core/codec.hpp"
#include "protocols/calc/word.hpp"

#include <cstring>

namespace pkx::calc {

constexpr std::size_t most_columns = 16 * KiB;
constexpr std::size_t most_lanes = 64 * KiB;
constexpr std::size_t most_name_bytes = KiB;
constexpr std::uint64_t most_rows = std::uint64_t{1} << 40;
constexpr unsigned width_step = 16;

/// A wide number is cut into limbs so narrow that sums of products of three of them fit a word.
constexpr unsigned limb_digits = 9;
constexpr std::uint32_t limb_base = 1'000'000'000;
/// Together these hold every double, however many digits it is printed with.
constexpr unsigned most_column_decimals = 360;
constexpr unsigned most_limbs = 2 * most_column_decimals / limb_digits;

constexpr unsigned most_categories = 1024;

/// All of this is public. A column's lanes are its limbs, its presence and its categories.
struct Column {
    std::string name;
    unsigned bits = width_step; ///< of one limb
    unsigned decimals = 0;
    /// If set, a lane holds 1 where the column has a value. Where it has none, all lanes hold 0.
    bool has_missing = false;
    /// The number times 10^decimals is the sum of limb i times limb_base^i. Text has no limb.
    unsigned limbs = 1;
    /// One lane for each value, which holds 1 in the rows that have that value.
    unsigned categories = 0;
    /// Whether the cells are also kept as they were written.
    bool has_text = false;

    /// The narrowest column for scaled numbers up to this magnitude.
    [[nodiscard]] static Column holding(std::string name, const mpz_class& magnitude,
                                        unsigned decimals, bool has_missing);

    /// The greatest magnitude of one limb.
    [[nodiscard]] mpz_class bound() const;
    [[nodiscard]] std::size_t lanes() const { return category_lane(categories); }
    // These count from the column's first lane.
    [[nodiscard]] std::size_t presence_lane() const { return limbs; }
    [[nodiscard]] std::size_t category_lane(std::size_t index) const {
        return limbs + (has_missing ? 1 : 0) + index;
    }

    /// Appends a scaled number to the column's limbs, with which `lanes` starts.
    void split(const mpz_class& scaled, std::span<Words> lanes) const;
    /// The scaled number in one row of them.
    [[nodiscard]] mpz_class join(std::span<const Words> lanes, std::size_t row) const;

    bool operator==(const Column&) const = default;
};

/// With its ASCII letters in lower case.
[[nodiscard]] std::string folded(std::string_view name);

/// The least multiple of width_step that holds this magnitude.
[[nodiscard]] unsigned width_for(const mpz_class& magnitude);

/// The two object types. The first, of release 1, has only numbers of one limb and is only read.
enum class Storage { whole_groups, separate_lanes };

struct Layout {
    std::uint64_t rows = 0;
    std::vector<Column> columns;

    [[nodiscard]] std::size_t lanes() const;
    [[nodiscard]] bool has_text() const;
    void write(ByteWriter& writer, Storage storage) const;
    [[nodiscard]] static Layout read(ByteReader& reader, Storage storage);
};

/// What one category lane stands for.
struct Category {
    std::string label;
    mpz_class scaled; ///< in a column of numbers, the number times 10^decimals
};

/// Each column's categories, ascending by number or, for text, by label. Only the owner can read
/// it.
using Dictionary = std::vector<std::vector<Category>>;

/// Consecutive rows in the clear, one vector for each lane.
using Lanes = std::vector<Words>;

class RowSink {
public:
    virtual ~RowSink() = default;
    virtual void write(const Lanes& rows) = 0;
};

/// The rows that are stored together, in the clear.
struct Group {
    std::uint64_t first_row = 0;
    std::size_t rows = 0;
    Lanes lanes;
    /// Row after row, a cell for each column that has text.
    std::string text;
};

/// The most that a cell's length adds to it in a group's text.
constexpr std::size_t most_length_bytes = 4;

/// Puts a cell at the start of the room that is left for a group's text, and shortens that. A cell
/// of up to `padding` bytes is copied as if it were that long, which needs no call. So that many
/// must be readable at its start, and be spare in the room.
template <std::size_t padding>
void put_text(std::string_view cell, std::span<char>& room) {
    std::size_t used = 0;
    std::size_t size = cell.size();
    for (; size >= 0x80; size >>= 7) room[used++] = static_cast<char>(size | 0x80);
    room[used++] = static_cast<char>(size);
    if (cell.size() <= padding) {
        std::memcpy(room.subspan(used, padding).data(), cell.data(), padding);
    } else {
        std::memcpy(room.subspan(used, cell.size()).data(), cell.data(), cell.size());
    }
    room = room.subspan(used + cell.size());
}

/// Removes the first cell from what is left of a group's text.
[[nodiscard]] std::string_view take_text(std::string_view& text);

} // namespace pkx::calc
