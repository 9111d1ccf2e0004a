#include "protocols/calc/protocol.hpp"

#include "protocols/calc/same_r.hpp"
#include "protocols/calc/sharing.hpp"

namespace pkx::calc {

std::unique_ptr<Protocol> protocol_of(const Scheme& scheme) {
    const SafePrimeGroup* group = same_r_group(scheme);
    return group != nullptr ? same_r_protocol(*group) : sharing_protocol();
}

} // namespace pkx::calc
