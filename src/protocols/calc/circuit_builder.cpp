#include "protocols/calc/circuit_builder.hpp"

#include "core/topic.hpp"

namespace pkx::calc {
namespace {

using Op = Gate::Op;

void require_fits(const mpz_class& bound) {
    const std::size_t bits = mpz_sizeinbase(bound.get_mpz_t(), 2) + 1; // with the sign
    if (bits <= 8 * sizeof(Word)) return;
    throw Error(Fault::usage,
                "it could overflow: by the widths of its columns it may need " +
                    std::to_string(bits) + " bits or more, and the servers have 128",
                "lower its degree, or encrypt the table again with narrower columns",
                Topic::column_widths);
}

void require_room(std::size_t used) {
    if (used < most_gates) return;
    throw Error(Fault::usage, "the query is past the limit of 16,384 operations",
                "split it into several runs");
}

} // namespace

Wire CircuitBuilder::gate(const Gate& gate, const mpz_class& bound) {
    require_fits(bound);
    if (const auto found = known_gates_.find(gate); found != known_gates_.end()) {
        return found->second;
    }
    require_room(circuit_.gates.size());
    const auto wire = static_cast<Wire>(circuit_.gates.size());
    circuit_.gates.push_back(gate);
    bounds_.push_back(bound);
    known_gates_.emplace(gate, wire);
    return wire;
}

std::size_t CircuitBuilder::outlet(const Outlet& outlet, const mpz_class& bound) {
    require_fits(bound);
    require_room(circuit_.outlets.size());
    circuit_.outlets.push_back(outlet);
    outlet_bounds_.push_back(bound);
    return circuit_.outlets.size() - 1;
}

bool CircuitBuilder::is_constant(Wire wire) const {
    return circuit_.gates[wire].op == Op::constant;
}

Wire CircuitBuilder::input(const mpz_class& bound) {
    return gate({Op::input, static_cast<Wire>(circuit_.inputs++)}, bound);
}

Wire CircuitBuilder::constant(const mpz_class& value) {
    return gate({.op = Op::constant, .k = word_of(value)}, abs(value));
}

Wire CircuitBuilder::add(Wire a, Wire b) {
    if (is_constant(a) && is_constant(b)) {
        return constant(integer_of(circuit_.gates[a].k) + integer_of(circuit_.gates[b].k));
    }
    return gate({Op::add, std::min(a, b), std::max(a, b)}, bounds_[a] + bounds_[b]);
}

Wire CircuitBuilder::multiply(Wire a, Wire b) {
    if (is_constant(a)) std::swap(a, b);
    const mpz_class bound = bounds_[a] * bounds_[b];
    if (!is_constant(b)) return gate({Op::multiply, std::min(a, b), std::max(a, b)}, bound);
    const Word k = circuit_.gates[b].k;
    if (is_constant(a)) return constant(integer_of(circuit_.gates[a].k) * integer_of(k));
    if (k == 0) return b;
    return k == 1 ? a : gate({.op = Op::scale, .a = a, .k = k}, bound);
}

LinearSum CircuitBuilder::sum(Wire wire) {
    LinearSum result;
    // Latest first, so that a wire's factor is complete when its turn comes.
    std::map<Wire, mpz_class, std::greater<>> pending{{wire, 1}};
    while (!pending.empty()) {
        const auto next = pending.extract(pending.begin());
        const mpz_class& factor = next.mapped();
        const Gate& top = circuit_.gates[next.key()];
        if (top.op == Op::constant) {
            result.each_row += factor * integer_of(top.k);
        } else if (top.op == Op::scale) {
            pending[top.a] += factor * integer_of(top.k);
        } else if (top.op == Op::add) {
            pending[top.a] += factor;
            pending[top.b] += factor;
        } else {
            const Outlet wanted = top.op == Op::multiply
                                      ? Outlet{Outlet::Kind::sum_of_products, top.a, top.b}
                                      : Outlet{Outlet::Kind::sum, next.key(), next.key()};
            if (!known_sums_.contains(wanted)) {
                known_sums_.emplace(wanted, outlet(wanted, bounds_[next.key()] * rows_));
            }
            result.outlets[known_sums_.at(wanted)] += factor;
        }
    }
    return result;
}

void CircuitBuilder::emit(Wire wire) {
    outlet({Outlet::Kind::rows, wire, wire}, bounds_[wire]);
}

Circuit CircuitBuilder::circuit() const {
    const std::vector<Gate>& gates = circuit_.gates;
    std::vector<bool> needed(gates.size());
    for (const Outlet& each : circuit_.outlets) needed[each.a] = needed[each.b] = true;
    for (std::size_t wire = gates.size(); wire-- > 0;) {
        if (needed[wire] && gates[wire].reads_a()) needed[gates[wire].a] = true;
        if (needed[wire] && gates[wire].reads_b()) needed[gates[wire].b] = true;
    }
    Circuit pruned{circuit_.inputs};
    std::vector<Wire> moved(gates.size());
    for (std::size_t wire = 0; wire < gates.size(); ++wire) {
        if (!needed[wire]) continue;
        moved[wire] = static_cast<Wire>(pruned.gates.size());
        Gate& kept = pruned.gates.emplace_back(gates[wire]);
        if (kept.reads_a()) kept.a = moved[kept.a];
        if (kept.reads_b()) kept.b = moved[kept.b];
    }
    for (const Outlet& each : circuit_.outlets) {
        pruned.outlets.push_back({each.kind, moved[each.a], moved[each.b]});
    }
    return pruned;
}

} // namespace pkx::calc
