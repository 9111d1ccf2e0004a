#include "protocols/calc/circuit.hpp"

#include "core/error.hpp"

#include <numeric>
#include <set>

namespace pkx::calc {
namespace {

void require_valid(bool valid) {
    if (!valid) throw damaged("the request's circuit is not valid");
}

std::size_t read_count(ByteReader& reader, std::size_t most) {
    const std::size_t count = reader.u32();
    require_valid(count <= most);
    return count;
}

Gate read_gate(ByteReader& reader, std::size_t wire) {
    Gate gate{static_cast<Gate::Op>(reader.u8()), reader.u32(), reader.u32()};
    if (gate.has_k()) gate.k = word_at(reader.raw(sizeof(Word)), 0);
    require_valid(gate.op <= Gate::Op::select && (!gate.reads_a() || gate.a < wire) &&
                  (!gate.reads_b() || gate.b < wire) &&
                  (gate.op != Gate::Op::select || gate.a <= gate.b));
    return gate;
}

} // namespace

std::vector<Wire> Gate::operands() const {
    std::vector<Wire> wires(choices());
    std::iota(wires.begin(), wires.end(), a);
    if (op == Op::select) return wires;
    if (reads_a()) wires.push_back(a);
    if (reads_b()) wires.push_back(b);
    return wires;
}

std::vector<std::size_t> Circuit::lanes() const {
    std::set<std::size_t> read;
    for (const Gate& gate : gates) {
        if (gate.op == Gate::Op::input) read.insert(gate.a);
    }
    return {read.begin(), read.end()};
}

std::size_t Circuit::choices() const {
    std::size_t total = 0;
    for (const Gate& gate : gates) total += gate.choices();
    return total;
}

void Circuit::write(ByteWriter& writer) const {
    writer.count(gates.size());
    for (const Gate& gate : gates) {
        writer.u8(static_cast<std::uint8_t>(gate.op)).u32(gate.a).u32(gate.b);
        if (gate.has_k()) writer.raw(bytes_of(std::array{gate.k}));
    }
    writer.count(outlets.size());
    for (const Outlet& outlet : outlets) {
        writer.u8(static_cast<std::uint8_t>(outlet.kind)).u32(outlet.a).u32(outlet.b);
    }
}

Circuit Circuit::read(ByteReader& reader) {
    Circuit circuit;
    const std::size_t gates = read_count(reader, most_gates);
    for (std::size_t wire = 0; wire < gates; ++wire) {
        circuit.gates.push_back(read_gate(reader, wire));
    }
    require_valid(circuit.choices() <= most_choices);
    for (std::size_t left = read_count(reader, most_outlets); left != 0; --left) {
        const Outlet outlet{static_cast<Outlet::Kind>(reader.u8()), reader.u32(), reader.u32()};
        require_valid(outlet.kind <= Outlet::Kind::rows && outlet.a < gates && outlet.b < gates);
        circuit.outlets.push_back(outlet);
    }
    return circuit;
}

} // namespace pkx::calc
