#include "protocols/calc/evaluator.hpp"

#include "protocols/calc/protocol.hpp"

#include <set>

namespace pkx::calc {
namespace {

using Op = Gate::Op;

/// The gates with one number of products beneath them, and which of those are factors in turn.
struct Layer {
    std::vector<Wire> gates;
    std::vector<Wire> factors;
};

std::vector<Layer> layers_of(const Circuit& circuit) {
    std::vector<std::size_t> depths;
    std::vector<Layer> layers;
    std::set<Wire> factors;
    for (const Gate& gate : circuit.gates) {
        std::size_t depth = gate.reads_a() ? depths[gate.a] : 0;
        if (gate.reads_b()) depth = std::max(depth, depths[gate.b]);
        if (gate.op == Op::multiply) {
            ++depth;
            factors.insert({gate.a, gate.b});
        }
        if (depth == layers.size()) layers.emplace_back();
        layers[depth].gates.push_back(static_cast<Wire>(depths.size()));
        depths.push_back(depth);
    }
    for (const Outlet& outlet : circuit.outlets) {
        if (outlet.kind == Outlet::Kind::sum_of_products) factors.insert({outlet.a, outlet.b});
    }
    for (const Wire factor : factors) layers[depths[factor]].factors.push_back(factor);
    return layers;
}

std::size_t rows_per_slice(const Scheme& scheme, const Circuit& circuit) {
    const std::size_t budget = protocol_of(scheme)->slice_budget();
    const std::size_t fitting = budget / (1 + circuit.gates.size() + circuit.outlets.size());
    return std::bit_floor(std::clamp<std::size_t>(fitting, 1, 8 * KiB));
}

void run_gate(Party& party, Wire out, const Gate& gate, std::span<const Binding> inputs) {
    switch (gate.op) {
    case Op::input: {
        const Binding& binding = inputs[gate.a];
        if (binding.lane == Binding::all_ones) return party.set(out, 1);
        party.load(out, binding.lane);
        if (binding.factor != 1) party.scale(out, out, binding.factor);
        return;
    }
    case Op::constant:
        return party.set(out, gate.k);
    case Op::add:
        return party.add(out, gate.a, gate.b);
    case Op::scale:
        return party.scale(out, gate.a, gate.k);
    case Op::multiply:
        return party.multiply(out, gate.a, gate.b);
    }
}

void run_outlet(Party& party, std::size_t number, const Outlet& outlet) {
    switch (outlet.kind) {
    case Outlet::Kind::sum:
        return party.add_to_sum(number, outlet.a);
    case Outlet::Kind::sum_of_products:
        return party.add_products_to_sum(number, outlet.a, outlet.b);
    case Outlet::Kind::rows:
        return party.emit(number, outlet.a);
    }
}

} // namespace

void evaluate(const Scheme& scheme, const Request& request, Party& party, Channel* waiting) {
    const Circuit& circuit = request.circuit;
    const std::vector<Layer> layers = layers_of(circuit);
    Slice slice;
    for (; slice.table < request.tables.size(); ++slice.table) {
        const RequestedTable& table = request.tables[slice.table];
        const std::size_t step = rows_per_slice(scheme, circuit);
        for (slice.first_row = 0; slice.first_row < table.rows; slice.first_row += slice.rows) {
            slice.rows = std::min<std::uint64_t>(step, table.rows - slice.first_row);
            party.begin(slice);
            for (const Layer& layer : layers) {
                for (const Wire wire : layer.gates) {
                    run_gate(party, wire, circuit.gates[wire], table.inputs);
                }
                if (!layer.factors.empty()) party.prepare(layer.factors);
            }
            for (std::size_t i = 0; i < circuit.outlets.size(); ++i) {
                run_outlet(party, i, circuit.outlets[i]);
            }
            slice.position += slice.rows;
            if (waiting != nullptr) waiting->keep_alive(slice.position);
        }
    }
    party.finish();
}

} // namespace pkx::calc
