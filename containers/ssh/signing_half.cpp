#include "containers/ssh/signing_half.hpp"

#include "core/topic.hpp"
#include "schemes/xwing/xwing.hpp"

namespace pkx::ssh {
namespace {

/// Whether the key is more than its signing half.
bool has_other_half(const Scheme& scheme) {
    if (has_signing_half(scheme)) return scheme.name() == xwing::scheme_name;
    throw Error(Fault::usage, "SSH has no key of scheme " + scheme.name(),
                "use an xwing or an ed25519 key", Topic::new_key);
}

} // namespace

bool has_signing_half(const Scheme& scheme) {
    return scheme.name() == xwing::scheme_name || scheme.name() == "ed25519";
}

PublicKey signing_half(const pkx::PublicKey& key) {
    return PublicKey::ed25519(has_other_half(key.scheme()) ? xwing::signing_half(key.bytes())
                                                           : key.bytes());
}

SecretKey signing_half(const pkx::SecretKey& key) {
    if (!has_other_half(key.scheme())) return SecretKey::ed25519(key.bytes());
    return SecretKey::ed25519(xwing::signing_seed(key.bytes()).view());
}

} // namespace pkx::ssh
