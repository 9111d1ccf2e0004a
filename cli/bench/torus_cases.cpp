#include "cli/bench/cases.hpp"

namespace pkx::cli {

std::vector<Case> torus_cases(const Scheme& /*scheme*/) {
    return {};
}

} // namespace pkx::cli
