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

Error past_limit(const std::string& limit) {
    return {Fault::usage, "the query is past the limit of " + limit,
            "split it into several runs, or group by columns with fewer values"};
}

} // namespace

Wire CircuitBuilder::gate(const Gate& gate, const mpz_class& bound) {
    if (const auto found = known_gates_.find(gate); found != known_gates_.end()) {
        return found->second;
    }
    return known_gates_.emplace(gate, new_gate(gate, bound)).first->second;
}

Wire CircuitBuilder::new_gate(const Gate& gate, const mpz_class& bound) {
    require_fits(bound);
    if (circuit_.gates.size() == most_gates) throw past_limit("16,384 operations on each row");
    circuit_.gates.push_back(gate);
    bounds_.push_back(bound);
    return static_cast<Wire>(circuit_.gates.size() - 1);
}

std::size_t CircuitBuilder::outlet(const Outlet& outlet, const mpz_class& bound) {
    require_fits(bound);
    if (circuit_.outlets.size() == most_outlets) throw past_limit("65,536 sums, over all groups");
    circuit_.outlets.push_back(outlet);
    outlet_bounds_.push_back(word_of(bound));
    return circuit_.outlets.size() - 1;
}

bool CircuitBuilder::is_constant(Wire wire) const {
    return circuit_.gates[wire].op == Op::constant;
}

Wire CircuitBuilder::input(std::size_t lane, const mpz_class& bound) {
    return gate({Op::input, static_cast<Wire>(lane)}, bound);
}

Wire CircuitBuilder::constant(const mpz_class& value) {
    require_fits(value);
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

Wire CircuitBuilder::known_as_bit(Wire wire) {
    bounds_[wire] = 1;
    return wire;
}

Wire CircuitBuilder::opposite(Wire a) {
    const Wire negated = multiply(a, constant(-1));
    return known_as_bit(add(constant(1), negated));
}

Wire CircuitBuilder::one_of(Wire a, Wire b) {
    return known_as_bit(add(a, b));
}

Wire CircuitBuilder::either(Wire a, Wire b) {
    return one_of(a, multiply(opposite(a), b));
}

Wire CircuitBuilder::select(const Indicators& indicators, const std::vector<bool>& chosen) {
    // Never shared with an earlier gate, which would show that the two choose alike.
    const Wire wire = new_gate({Op::select, indicators.front(), indicators.back()}, 1);
    choices_.emplace(wire, chosen);
    return wire;
}

void CircuitBuilder::sum_of_products(Wire a, Wire b) {
    const mpz_class bound = bounds_[a] * bounds_[b] * rows_;
    if (!is_constant(a) && !is_constant(b)) {
        outlet({Outlet::Kind::sum_of_products, a, b}, bound);
        return;
    }
    const Wire wire = multiply(a, b);
    const Gate top = circuit_.gates[wire];
    outlet(top.op == Op::multiply ? Outlet{Outlet::Kind::sum_of_products, top.a, top.b}
                                  : Outlet{Outlet::Kind::sum, wire, wire},
           bound);
}

std::size_t CircuitBuilder::sums(Wire wire, const std::vector<Indicators>& splits) {
    const auto [known, is_new] = known_sums_.try_emplace({wire, splits}, circuit_.outlets.size());
    if (!is_new) return known->second;
    // One split can be left to the sums of products, which cost the owner nothing for each row.
    const auto widest = std::ranges::max_element(splits, {}, &Indicators::size);
    std::size_t cells = 1;
    for (const Indicators& split : splits) cells = std::min(cells * split.size(), most_outlets + 1);
    for (std::size_t cell = 0; cell < cells; ++cell) {
        Wire outer = constant(1);
        Wire inner = outer;
        std::size_t rest = cell;
        for (auto split = splits.end(); split != splits.begin(); rest /= split->size()) {
            --split;
            Wire& side = split == widest ? outer : inner;
            side = multiply(side, (*split)[rest % split->size()]);
        }
        sum_of_products(outer, multiply(inner, wire));
    }
    return known->second;
}

std::size_t CircuitBuilder::emit(Wire wire) {
    return outlet({Outlet::Kind::rows, wire, wire}, bounds_[wire]);
}

std::pair<Circuit, CircuitSecrets> CircuitBuilder::finish() const {
    const std::vector<Gate>& gates = circuit_.gates;
    std::vector<bool> needed(gates.size());
    for (const Outlet& each : circuit_.outlets) needed[each.a] = needed[each.b] = true;
    for (std::size_t wire = gates.size(); wire-- > 0;) {
        if (!needed[wire]) continue;
        for (const Wire operand : gates[wire].operands()) needed[operand] = true;
    }
    Circuit pruned;
    CircuitSecrets secrets{.outlet_bounds = outlet_bounds_};
    std::vector<Wire> moved(gates.size());
    for (Wire wire = 0; wire < gates.size(); ++wire) {
        if (!needed[wire]) continue;
        moved[wire] = static_cast<Wire>(pruned.gates.size());
        Gate& kept = pruned.gates.emplace_back(gates[wire]);
        if (kept.reads_a()) kept.a = moved[kept.a];
        if (kept.reads_b()) kept.b = moved[kept.b];
        if (kept.op != Op::select) continue;
        for (const bool chosen : choices_.at(wire)) secrets.choices.push_back(Word{chosen});
        if (secrets.choices.size() > most_choices) throw past_limit("2^20 values compared");
    }
    for (const Outlet& each : circuit_.outlets) {
        pruned.outlets.push_back({each.kind, moved[each.a], moved[each.b]});
    }
    return {std::move(pruned), std::move(secrets)};
}

} // namespace pkx::calc
