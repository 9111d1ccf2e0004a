// Whose signatures are accepted.
#pragma once

#include "formats/ssh/secret_key.hpp"
#include "schemes/keys.hpp"

#include <variant>

namespace pkx {

using SignerKey = std::variant<PublicKey, ssh::PublicKey>;

/// An Ed25519 key is one signer in all its forms: as an SSH key, as an ed25519 key, and as the
/// signing half of an xwing key.
class Signers {
public:
    Signers() = default;
    explicit Signers(const SignerKey& only) { add(only); }

    void add(const SignerKey& key);

    [[nodiscard]] bool includes(const PublicKey& signer) const;
    /// Whether any was given as a key of pkx's own.
    [[nodiscard]] bool has_own_key() const { return has_own_key_; }
    /// Those that can be keys of pkx's own.
    [[nodiscard]] const std::vector<PublicKey>& own_keys() const { return own_keys_; }
    /// Those that can be SSH keys.
    [[nodiscard]] const std::vector<ssh::PublicKey>& ssh_keys() const { return ssh_keys_; }

private:
    std::vector<PublicKey> own_keys_;
    std::vector<ssh::PublicKey> ssh_keys_;
    bool has_own_key_ = false;
};

/// The same key in the scheme ed25519. A usage Error for an RSA key.
[[nodiscard]] SecretKey own_form_of(const ssh::SecretKey& key);

} // namespace pkx
