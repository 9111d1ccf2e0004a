// age's stanzas ssh-ed25519 and ssh-rsa, which docs/ssh.md describes.
#pragma once

#include "containers/age/stanza.hpp"
#include "containers/ssh/rsa.hpp"

namespace pkx::ssh {

[[nodiscard]] age::Stanza wrap(const PublicKey& key, const age::FileKey& file_key, Rng& rng);

/// The first few that bear the key's tag. One with the wrong shape is a bad-input Error.
[[nodiscard]] std::vector<const age::Stanza*> stanzas_for(const PublicKey& key,
                                                          const age::Stanzas& stanzas);

class StanzaOpener {
public:
    explicit StanzaOpener(SecretKey key);

    [[nodiscard]] const PublicKey& public_key() const { return key_.public_key; }
    /// For a stanza from stanzas_for.
    [[nodiscard]] std::optional<age::FileKey> open(const age::Stanza& stanza) const;

private:
    SecretKey key_;
    std::optional<Rsa> rsa_;
};

} // namespace pkx::ssh
