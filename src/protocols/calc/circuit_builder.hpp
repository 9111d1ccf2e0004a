// Builds a circuit that repeats no gate, and bounds every wire so that none can wrap around.
#pragma once

#include "protocols/calc/circuit.hpp"

#include <map>

namespace pkx::calc {

/// Wires of which at most one is 1 in any row, and the rest 0: one for each value of a column.
using Indicators = std::vector<Wire>;

/// What only the owner knows of a circuit.
struct CircuitSecrets {
    Words choices;       ///< of the select gates, in their order
    Words outlet_bounds; ///< no honest result is greater in magnitude
};

/// Whatever could overflow, or is past a limit, is a usage Error.
class CircuitBuilder {
public:
    explicit CircuitBuilder(mpz_class rows) : rows_(std::move(rows)) {}

    /// A lane whose numbers are at most `bound` in magnitude.
    Wire input(std::size_t lane, const mpz_class& bound);
    Wire constant(const mpz_class& value);
    Wire add(Wire a, Wire b);
    Wire multiply(Wire a, Wire b);
    [[nodiscard]] const mpz_class& bound(Wire wire) const { return bounds_[wire]; }

    // These take wires that are 1 or 0, and give one.
    Wire opposite(Wire a);
    Wire either(Wire a, Wire b);
    /// Of two that are never both 1.
    Wire one_of(Wire a, Wire b);
    /// 1 where a chosen indicator is. They must be consecutive wires. The circuit is the same
    /// whichever are chosen.
    Wire select(const Indicators& indicators, const std::vector<bool>& chosen);

    /// Sums a wire over the rows in each cell, which is one indicator from each of `splits`. The
    /// cells have consecutive outlets, with the last split changing fastest. Returns the first.
    std::size_t sums(Wire wire, const std::vector<Indicators>& splits);
    /// Adds an outlet for the wire's rows.
    std::size_t emit(Wire wire);

    /// Without the gates that no outlet needs.
    [[nodiscard]] std::pair<Circuit, CircuitSecrets> finish() const;

private:
    Wire gate(const Gate& gate, const mpz_class& bound);
    Wire new_gate(const Gate& gate, const mpz_class& bound);
    Wire known_as_bit(Wire wire);
    void sum_of_products(Wire a, Wire b);
    std::size_t outlet(const Outlet& outlet, const mpz_class& bound);
    [[nodiscard]] bool is_constant(Wire wire) const;

    mpz_class rows_;
    Circuit circuit_;
    std::vector<mpz_class> bounds_;
    Words outlet_bounds_;
    std::map<Wire, std::vector<bool>> choices_;
    std::map<Gate, Wire> known_gates_;
    std::map<std::pair<Wire, std::vector<Indicators>>, std::size_t> known_sums_;
};

} // namespace pkx::calc
