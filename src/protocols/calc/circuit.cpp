#include "protocols/calc/circuit.hpp"

#include "core/error.hpp"

namespace pkx::calc {
namespace {

void require_valid(bool valid) {
    if (!valid) throw damaged("the request's circuit is not valid");
}

std::size_t read_count(ByteReader& reader) {
    const std::size_t count = reader.u32();
    require_valid(count <= most_gates);
    return count;
}

} // namespace

void Circuit::write(ByteWriter& writer) const {
    writer.count(inputs).count(gates.size());
    for (const Gate& gate : gates) {
        writer.u8(static_cast<std::uint8_t>(gate.op)).u32(gate.a).u32(gate.b);
        writer.raw(bytes_of(std::array{gate.k}));
    }
    writer.count(outlets.size());
    for (const Outlet& outlet : outlets) {
        writer.u8(static_cast<std::uint8_t>(outlet.kind)).u32(outlet.a).u32(outlet.b);
    }
}

Circuit Circuit::read(ByteReader& reader) {
    Circuit circuit{read_count(reader)};
    const std::size_t gates = read_count(reader);
    for (std::size_t wire = 0; wire < gates; ++wire) {
        const Gate gate{static_cast<Gate::Op>(reader.u8()), reader.u32(), reader.u32(),
                        word_at(reader.raw(sizeof(Word)), 0)};
        require_valid(gate.op <= Gate::Op::multiply && (!gate.reads_a() || gate.a < wire) &&
                      (!gate.reads_b() || gate.b < wire) &&
                      (gate.op != Gate::Op::input || gate.a < circuit.inputs));
        circuit.gates.push_back(gate);
    }
    for (std::size_t left = read_count(reader); left != 0; --left) {
        const Outlet outlet{static_cast<Outlet::Kind>(reader.u8()), reader.u32(), reader.u32()};
        require_valid(outlet.kind <= Outlet::Kind::rows && outlet.a < gates && outlet.b < gates);
        circuit.outlets.push_back(outlet);
    }
    return circuit;
}

} // namespace pkx::calc
