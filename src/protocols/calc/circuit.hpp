// The arithmetic that the servers do on each row.
#pragma once

#include "core/codec.hpp"
#include "protocols/calc/word.hpp"

namespace pkx::calc {

/// The limit on gates, and separately on outputs.
constexpr std::size_t most_gates = 16 * KiB;

/// A gate's number, which stands for its value.
using Wire = std::uint32_t;

struct Gate {
    enum class Op : std::uint8_t {
        input,    ///< input number a
        constant, ///< k
        add,      ///< a + b
        scale,    ///< a k
        multiply, ///< a b
    };

    Op op;
    Wire a = 0;
    Wire b = 0;
    Word k = 0;

    [[nodiscard]] bool reads_a() const { return op != Op::input && op != Op::constant; }
    [[nodiscard]] bool reads_b() const { return op == Op::add || op == Op::multiply; }
    // NOLINTNEXTLINE(modernize-use-nullptr): it misreads the comparison with zero
    auto operator<=>(const Gate&) const = default;
};

struct Outlet {
    enum class Kind : std::uint8_t {
        sum,             ///< of a, over all rows
        sum_of_products, ///< of a b, which costs the owner one word in all
        rows,            ///< a, for each row
    };

    Kind kind;
    Wire a = 0;
    Wire b = 0;

    // NOLINTNEXTLINE(modernize-use-nullptr): it misreads the comparison with zero
    auto operator<=>(const Outlet&) const = default;
};

/// A gate reads only earlier gates.
struct Circuit {
    std::size_t inputs = 0;
    std::vector<Gate> gates;
    std::vector<Outlet> outlets;

    void write(ByteWriter& writer) const;
    [[nodiscard]] static Circuit read(ByteReader& reader);
};

} // namespace pkx::calc
