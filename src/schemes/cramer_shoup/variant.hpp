// What tells the five Cramer-Shoup schemes apart. Sections are those of Lafourcade, Robert and Sow,
// "Fast Short and Fast Linear Cramer-Shoup".
#pragma once

#include <cstddef>
#include <string_view>

namespace pkx::cramer_shoup {

struct Variant {
    std::string_view family;
    std::size_t bases; ///< the g_i, and so the u_i; the first is the group's generator
    std::size_t coins; ///< the r_j, and so the triples (c_j, d_j, h_j)
    std::size_t keyed; ///< how many of the u_i have secret exponents x_i, y_i and z_i
    bool fast;         ///< each z_i has half the length of the group's order

    [[nodiscard]] constexpr std::size_t public_elements() const { return bases - 1 + 3 * coins; }
    [[nodiscard]] constexpr std::size_t ciphertext_elements() const { return bases + 2; }
};

// clang-format off
constexpr Variant original    {"cs",             2, 1, 1, false}; // section 2.1
constexpr Variant linear      {"linear-cs",      3, 2, 3, false}; // section 2.2
constexpr Variant short_form  {"short-cs",       1, 1, 1, false}; // section 2.3
constexpr Variant fast_short  {"fast-short-cs",  1, 1, 1, true};  // section 3
constexpr Variant fast_linear {"fast-linear-cs", 3, 2, 3, true};  // section 4
// clang-format on

} // namespace pkx::cramer_shoup
