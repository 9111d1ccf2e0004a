// What is public about a table.
#pragma once

#include "core/codec.hpp"
#include "protocols/calc/word.hpp"

namespace pkx::calc {

constexpr std::size_t most_columns = 16 * KiB;
constexpr std::size_t most_name_bytes = KiB;
constexpr std::uint64_t most_rows = std::uint64_t{1} << 40;
constexpr unsigned most_decimals = 72;
constexpr unsigned width_step = 16;

/// A cell holds its number times 10^decimals, which is at most 2^(bits - 1) in magnitude.
struct Column {
    std::string name;
    unsigned bits = width_step;
    unsigned decimals = 0;
    /// If set, a second lane holds 1 where the column has a value. Where it has none, both hold 0.
    bool has_missing = false;

    [[nodiscard]] mpz_class bound() const { return mpz_class(1) << (bits - 1); }
    bool operator==(const Column&) const = default;
};

/// With its ASCII letters in lower case.
[[nodiscard]] std::string folded(std::string_view name);

/// The least multiple of width_step that holds this magnitude.
[[nodiscard]] unsigned width_for(const mpz_class& magnitude);

struct Layout {
    std::uint64_t rows = 0;
    std::vector<Column> columns;

    [[nodiscard]] std::size_t lanes() const;
    void write(ByteWriter& writer) const;
    [[nodiscard]] static Layout read(ByteReader& reader);
};

/// Consecutive rows in the clear, one vector for each lane.
using Lanes = std::vector<Words>;

class RowSink {
public:
    virtual ~RowSink() = default;
    virtual void write(const Lanes& rows) = 0;
};

} // namespace pkx::calc
