// The Simple Matrix Encryption Scheme as a KEM, after Peng, Tang, Chen, Wu and Zhang, "Practical
// Hybrid Encryption from Simple Matrix Encryption Scheme". See docs/schemes/smes.md.
#pragma once

#include "schemes/scheme.hpp"

namespace pkx {

[[nodiscard]] std::unique_ptr<Scheme> make_smes(std::string_view parameters);

} // namespace pkx
