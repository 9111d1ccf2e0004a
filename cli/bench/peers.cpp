// Which baseline a scheme is set beside.
#include "cli/bench/cases.hpp"

namespace pkx::cli {
namespace {

/// A ratio between schemes whose strengths are further apart would mislead.
constexpr int most_bits_apart = 12;

bool is_signing(std::string_view op) {
    return op == "sign" || op == "verify";
}

/// A scheme's quantum tier is that of its encryption. No signature of pkx's has one.
Strength strength_of(const SchemeInfo& scheme, std::string_view op) {
    return {scheme.security_bits, scheme.quantum_tier > Tier::weak && !is_signing(op)};
}

/// How the names of suitable baselines begin, the most alike first. RSA is the papers' own peer.
std::vector<std::string_view> kinds_of_peer(const SchemeInfo& scheme, std::string_view op) {
    const std::string_view name = scheme.name;
    if (is_signing(op) || name == "ed25519") return {"openssl-ed25519"};
    if (name.starts_with("hashed-elgamal:")) return {"openssl-rsa:"};
    const bool resists_quantum = strength_of(scheme, op).resists_quantum;
    if (name.starts_with("smes:")) {
        if (resists_quantum) return {"openssl-ml-kem:", "openssl-rsa:"};
        return {"openssl-rsa:"};
    }
    if (resists_quantum) return {"openssl-hybrid:", "openssl-x25519"};
    if (name.ends_with("ristretto255") || name.starts_with("cs-smes:")) return {"openssl-x25519"};
    return {"openssl-ffdh:", "openssl-rsa:"};
}

std::string baseline_of(const SchemeInfo& scheme, std::string_view op) {
    for (const std::string_view kind : kinds_of_peer(scheme, op)) {
        std::string nearest;
        int least_apart = most_bits_apart + 1;
        for (const Case& each : baseline_cases()) {
            const Subject& peer = each.subject;
            const int apart = std::abs(static_cast<int>(peer.strength.bits) -
                                       static_cast<int>(scheme.security_bits));
            if (!peer.scheme.starts_with(kind) || peer.op != op || apart >= least_apart) continue;
            nearest = peer.scheme;
            least_apart = apart;
        }
        if (!nearest.empty()) return nearest;
    }
    return "";
}

} // namespace

Subject subject_of(const SchemeInfo& scheme, const std::string& op, std::size_t output_bytes) {
    return {.scheme = scheme.name,
            .op = op,
            .public_key_bytes = scheme.public_key_bytes,
            .ciphertext_bytes = output_bytes,
            .strength = strength_of(scheme, op),
            .baseline = baseline_of(scheme, op)};
}

} // namespace pkx::cli
