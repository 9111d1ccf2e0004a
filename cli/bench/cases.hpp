// The operations that `pkx bench` can time.
#pragma once

#include "cli/bench/result.hpp"
#include "schemes/keys.hpp"

namespace pkx::cli {

struct Case {
    Subject subject;
    /// Makes keys and inputs. It runs only if the case is chosen, once for each setting.
    std::function<Trial()> prepare;

    [[nodiscard]] Entry entry(Setting setting = {}) const;
};

/// From two members of a state that the trial keeps alive.
template <class State, class Run, class Check>
[[nodiscard]] Trial trial_on(const std::shared_ptr<State>& state, Run run, Check check) {
    return {[=] { std::invoke(run, *state); }, [=] { return std::invoke(check, *state); }};
}

/// keygen, then encap, decap, stanza_cases, sign and verify where the scheme has them, and
/// torus_cases.
[[nodiscard]] std::vector<Case> scheme_cases(const Scheme& scheme);
/// wrap and unwrap: all that a command does for one recipient, from the key's bytes. There are
/// none unless the scheme encrypts files.
[[nodiscard]] std::vector<Case> stanza_cases(const Scheme& scheme);
/// exp, compress and decompress; none unless the scheme is on a torus.
[[nodiscard]] std::vector<Case> torus_cases(const Scheme& scheme);
/// encrypt and decrypt of the payload alone, in memory.
[[nodiscard]] std::vector<Case> payload_cases(std::size_t message_bytes);
/// The linked libraries' own algorithms.
[[nodiscard]] const std::vector<Case>& baseline_cases();

/// With the scheme's strength, and the baseline that does the same job at about that strength.
[[nodiscard]] Subject subject_of(const SchemeInfo& scheme, const std::string& op,
                                 std::size_t output_bytes = 0);

/// One operation of a scheme, or of a baseline such as "openssl-rsa:3072" or "gmp-powm:3072".
[[nodiscard]] Entry entry_of(const std::string& scheme, std::string_view op, Setting setting = {});

/// A key pair for timing, made once for each scheme.
[[nodiscard]] const KeyPair& bench_keys(const Scheme& scheme);
/// Saves making them, unless their scheme has keys already.
void offer_bench_keys(KeyPair keys);

} // namespace pkx::cli
