// The arithmetic that the servers do on each row of one table.
#pragma once

#include "core/codec.hpp"
#include "protocols/calc/word.hpp"

namespace pkx::calc {

constexpr std::size_t most_gates = 16 * KiB;
constexpr std::size_t most_outlets = 64 * KiB;
constexpr std::size_t most_choices = MiB;

/// A gate's number, which stands for its value.
using Wire = std::uint32_t;

struct Gate {
    enum class Op : std::uint8_t {
        input,    ///< lane number a
        constant, ///< k
        add,      ///< a + b
        scale,    ///< a k
        multiply, ///< a b
        /// The sum of the wires from a to b, each times a choice, 1 or 0, that the owner makes.
        select,
    };

    Op op;
    Wire a = 0;
    Wire b = 0;
    Word k = 0;

    [[nodiscard]] bool reads_a() const { return op != Op::input && op != Op::constant; }
    [[nodiscard]] bool reads_b() const { return reads_a() && op != Op::scale; }
    [[nodiscard]] bool has_k() const { return op == Op::constant || op == Op::scale; }
    [[nodiscard]] std::size_t choices() const { return op == Op::select ? b - a + 1 : 0; }
    /// The wires that it reads.
    [[nodiscard]] std::vector<Wire> operands() const;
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
};

/// A gate reads only earlier gates.
struct Circuit {
    std::vector<Gate> gates;
    std::vector<Outlet> outlets;

    /// Those that its inputs read, in rising order and each once.
    [[nodiscard]] std::vector<std::size_t> lanes() const;
    /// Of all its select gates together.
    [[nodiscard]] std::size_t choices() const;

    void write(ByteWriter& writer) const;
    [[nodiscard]] static Circuit read(ByteReader& reader);
};

} // namespace pkx::calc
