#include "protocols/calc/protocol.hpp"

#include "protocols/calc/same_r.hpp"
#include "protocols/calc/sharing.hpp"

namespace pkx::calc {

std::unique_ptr<Protocol> protocol_of(const Scheme& scheme) {
    const SafePrimeGroup* group = same_r_group(scheme);
    return group != nullptr ? same_r_protocol(*group) : sharing_protocol();
}

Words receive_choices(const Circuit& circuit, Channel& owner) {
    Words choices(circuit.choices());
    const MutableByteView bytes = mutable_bytes_of(choices);
    if (!bytes.empty()) copy_bytes(owner.receive(Message::choices, bytes.size()), bytes);
    return choices;
}

} // namespace pkx::calc
