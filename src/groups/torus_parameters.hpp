// The tori that a scheme's name can choose: the named sets, and T30 sets spelled out in full.
#pragma once

#include <gmpxx.h>

#include <optional>
#include <string>
#include <vector>

namespace pkx {

/// The subgroup of prime order l in the torus T_n(F_q).
struct TorusParameters {
    std::string name;
    std::size_t n = 30; ///< 6 or 30
    mpz_class q;
    mpz_class l;
    unsigned security_bits = 0;
};

/// The limits of a spelled set.
constexpr std::size_t least_q_bits = 20;
constexpr std::size_t most_q_bits = 256;
constexpr std::size_t least_l_bits = 100;

/// T30 subgroups of more bits than this take short Diffie-Hellman exponents.
constexpr std::size_t longest_full_exponent = 320;

/// Phi_n(q), the order of the whole torus.
[[nodiscard]] mpz_class torus_order(std::size_t n, const mpz_class& q);

/// It includes every row of the paper's Tables 2 and 3.
[[nodiscard]] const std::vector<TorusParameters>& named_tori();

/// Validates a T30 set and gives it its one name and its strength. A bad set is a usage Error.
[[nodiscard]] TorusParameters t30_parameters(const mpz_class& q, const mpz_class& l);

/// A named set; or t30-Q-L in decimal, which is t30-Q where L is the whole order.
[[nodiscard]] std::optional<TorusParameters> find_torus(std::string_view name);

} // namespace pkx
