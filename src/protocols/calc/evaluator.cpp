#include "protocols/calc/evaluator.hpp"

#include "protocols/calc/protocol.hpp"

#include <set>

namespace pkx::calc {
namespace {

using Op = Gate::Op;

constexpr std::size_t most_slice_rows = 8 * KiB;
/// A sum takes time for each row but no memory, so this many count as one wire.
constexpr std::size_t sums_per_wire = 16;

struct Step {
    Wire out;
    std::vector<Wire> operands;
    std::size_t first_choice;
};

/// The gates with one number of products beneath them, and which of those are factors in turn.
struct Layer {
    std::vector<Step> steps;
    std::vector<Wire> factors;
};

std::vector<Layer> layers_of(const Circuit& circuit) {
    std::vector<std::size_t> depths;
    std::vector<Layer> layers;
    std::set<Wire> factors;
    std::size_t choices = 0;
    for (const Gate& gate : circuit.gates) {
        Step step{static_cast<Wire>(depths.size()), gate.operands(), choices};
        choices += gate.choices();
        std::size_t depth = 0;
        for (const Wire operand : step.operands) depth = std::max(depth, depths[operand]);
        if (gate.op == Op::multiply || gate.op == Op::select) {
            ++depth;
            factors.insert(step.operands.begin(), step.operands.end());
        }
        if (depth == layers.size()) layers.emplace_back();
        layers[depth].steps.push_back(std::move(step));
        depths.push_back(depth);
    }
    for (const Outlet& outlet : circuit.outlets) {
        if (outlet.kind == Outlet::Kind::sum_of_products) factors.insert({outlet.a, outlet.b});
    }
    for (const Wire factor : factors) layers[depths[factor]].factors.push_back(factor);
    return layers;
}

std::size_t rows_per_slice(const Scheme& scheme, const Circuit& circuit) {
    const std::size_t emitted =
        std::ranges::count(circuit.outlets, Outlet::Kind::rows, &Outlet::kind);
    const std::size_t sums = circuit.outlets.size() - emitted + circuit.choices();
    const std::size_t wires = 1 + circuit.gates.size() + emitted + sums / sums_per_wire;
    const std::size_t fitting = protocol_of(scheme)->slice_budget() / wires;
    return std::bit_floor(std::clamp<std::size_t>(fitting, 1, most_slice_rows));
}

void run_gate(Party& party, const Step& step, const Gate& gate) {
    switch (gate.op) {
    case Op::input:
        return party.load(step.out, gate.a);
    case Op::constant:
        return party.set(step.out, gate.k);
    case Op::add:
        return party.add(step.out, gate.a, gate.b);
    case Op::scale:
        return party.scale(step.out, gate.a, gate.k);
    case Op::multiply:
        return party.multiply(step.out, gate.a, gate.b);
    case Op::select:
        return party.select(step.out, step.operands, step.first_choice);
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
    Slice slice;
    for (; slice.table < request.tables.size(); ++slice.table) {
        const RequestedTable& table = request.tables[slice.table];
        const Circuit& circuit = table.circuit;
        const std::vector<Layer> layers = layers_of(circuit);
        const std::size_t height = rows_per_slice(scheme, circuit);
        party.begin_table(slice.table, circuit);
        for (slice.first_row = 0; slice.first_row < table.rows; slice.first_row += slice.rows) {
            slice.rows = std::min<std::uint64_t>(height, table.rows - slice.first_row);
            party.begin(slice);
            for (const Layer& layer : layers) {
                for (const Step& step : layer.steps) run_gate(party, step, circuit.gates[step.out]);
                if (!layer.factors.empty()) party.prepare(layer.factors);
            }
            for (std::size_t i = 0; i < circuit.outlets.size(); ++i) {
                run_outlet(party, i, circuit.outlets[i]);
            }
            slice.position += slice.rows;
            if (waiting != nullptr) waiting->keep_alive(slice.position);
        }
        party.end_table();
    }
    party.finish();
}

} // namespace pkx::calc
