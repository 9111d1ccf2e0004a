// The operations that `pkx bench` can time.
#pragma once

#include "cli/bench/runner.hpp"
#include "schemes/keys.hpp"

namespace pkx::cli {

struct Case {
    Result subject;
    /// Makes keys and inputs. It runs only if the case is chosen, once for each back end.
    std::function<Trial()> prepare;
};

/// keygen, then encap, decap, sign and verify where the scheme has them, and torus_cases.
[[nodiscard]] std::vector<Case> scheme_cases(const Scheme& scheme);
/// exp, compress and decompress; none unless the scheme is on a torus.
[[nodiscard]] std::vector<Case> torus_cases(const Scheme& scheme);
/// encrypt and decrypt of the payload alone, in memory.
[[nodiscard]] std::vector<Case> payload_cases(std::size_t message_bytes);
/// The linked libraries' own algorithms.
[[nodiscard]] std::vector<Case> baseline_cases();

/// One operation of a scheme, or of a baseline such as "openssl-rsa:3072" or "gmp-powm:3072".
[[nodiscard]] Trial trial_of(const std::string& scheme, std::string_view op);

/// A key pair for timing, made once for each scheme.
[[nodiscard]] const KeyPair& bench_keys(const Scheme& scheme);

} // namespace pkx::cli
