// The paper's own two servers. The calculation server does all the arithmetic, and the
// transformation server only converts.
#pragma once

#include "protocols/calc/table_cursor.hpp"

namespace pkx::calc {

[[nodiscard]] std::unique_ptr<Party> same_r_calculation(const SafePrimeGroup& group,
                                                        const Circuit& circuit, Rng rng,
                                                        TableCursor& tables, Channel& owner,
                                                        Channel& transformation);

/// Answers conversions until the calculation server is done.
void same_r_transformation(const SafePrimeGroup& group, const SecretKey& key, Rng rng,
                           Channel& calculation);

} // namespace pkx::calc
