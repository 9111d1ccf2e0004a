#include "containers/signers.hpp"

#include "containers/ssh/signing_half.hpp"
#include "core/topic.hpp"
#include "schemes/registry.hpp"

namespace pkx {

void Signers::add(const SignerKey& key) {
    if (const auto* own = std::get_if<PublicKey>(&key)) {
        has_own_key_ = true;
        own_keys_.push_back(*own);
        if (ssh::has_signing_half(own->scheme())) ssh_keys_.push_back(ssh::signing_half(*own));
        return;
    }
    const ssh::PublicKey& other = ssh_keys_.emplace_back(std::get<ssh::PublicKey>(key));
    if (!other.is_rsa()) own_keys_.emplace_back(find_scheme("ed25519"), Buffer(other.point()));
}

bool Signers::includes(const PublicKey& signer) const {
    if (ssh::has_signing_half(signer.scheme())) {
        return std::ranges::count(ssh_keys_, ssh::signing_half(signer)) != 0;
    }
    return std::ranges::count(own_keys_, signer.fingerprint(), &PublicKey::fingerprint) != 0;
}

SecretKey own_form_of(const ssh::SecretKey& key) {
    if (key.public_key.is_rsa()) {
        throw Error(Fault::usage, "an RSA key makes only detached signatures",
                    "sign with an Ed25519 key of SSH's, or with a key of pkx's", Topic::new_key);
    }
    constexpr std::size_t seed_size = 32;
    const ByteView seed = ByteView(key.expanded).first(seed_size);
    return complete_keys(find_scheme("ed25519"), to_secret_bytes(seed)).secret_key;
}

} // namespace pkx
