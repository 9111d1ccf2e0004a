// The paper's own protocol. The calculation server does all the arithmetic, the transformation
// server only converts, and the owner only takes in the results.
#pragma once

#include "protocols/calc/protocol.hpp"
#include "schemes/calc/same_r.hpp"

namespace pkx::calc {

[[nodiscard]] std::unique_ptr<Protocol> same_r_protocol(const SafePrimeGroup& group);

} // namespace pkx::calc
