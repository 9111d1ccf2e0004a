// What only a CPU with IFMA can run. It is a program of its own, so that it is skipped as a whole.
#include "support/kernel_bounds.hpp"

namespace pkx::test {

TEST_CASE("the IFMA kernels carry through full digits, and keep to their bound") {
    if (!use_ifma()) return skip_program("this needs AVX-512 IFMA");
    check_kernel_bounds();
}

} // namespace pkx::test
