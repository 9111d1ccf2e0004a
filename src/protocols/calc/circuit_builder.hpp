// Builds a circuit that repeats no gate, and bounds every wire so that none can wrap around.
#pragma once

#include "protocols/calc/circuit.hpp"

#include <map>

namespace pkx::calc {

/// A sum over all rows, as the owner puts it together: `each_row` times the number of rows, plus
/// multiples of outlets.
struct LinearSum {
    mpz_class each_row;
    std::map<std::size_t, mpz_class> outlets;
};

/// Whatever could overflow, or is past a limit, is a usage Error.
class CircuitBuilder {
public:
    explicit CircuitBuilder(mpz_class rows) : rows_(std::move(rows)) {}

    /// The next input, which is at most `bound` in magnitude.
    Wire input(const mpz_class& bound);
    Wire constant(const mpz_class& value);
    Wire add(Wire a, Wire b);
    Wire multiply(Wire a, Wire b);
    [[nodiscard]] const mpz_class& bound(Wire wire) const { return bounds_[wire]; }

    /// Additions and scalings at the top move to the owner, so that the products beneath them
    /// become sums of products and need no correction for each row.
    LinearSum sum(Wire wire);
    /// Adds an outlet for the wire's rows.
    void emit(Wire wire);

    /// Without the gates that no outlet needs.
    [[nodiscard]] Circuit circuit() const;
    [[nodiscard]] const std::vector<mpz_class>& outlet_bounds() const { return outlet_bounds_; }

private:
    Wire gate(const Gate& gate, const mpz_class& bound);
    std::size_t outlet(const Outlet& outlet, const mpz_class& bound);
    [[nodiscard]] bool is_constant(Wire wire) const;

    mpz_class rows_;
    Circuit circuit_;
    std::vector<mpz_class> bounds_;
    std::vector<mpz_class> outlet_bounds_;
    std::map<Gate, Wire> known_gates_;
    std::map<Outlet, std::size_t> known_sums_;
};

} // namespace pkx::calc
