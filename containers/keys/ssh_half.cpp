#include "containers/keys/ssh_half.hpp"

#include "containers/carried.hpp"
#include "containers/keys/hybrid.hpp"
#include "containers/keys/lazy.hpp"
#include "containers/keys/scheme_key.hpp"
#include "containers/keys/ssh_keys.hpp"
#include "containers/ssh/signing_half.hpp"
#include "containers/ssh/stanzas.hpp"

namespace pkx {
namespace {

/// Each half is made when a stanza of its type first turns up, and one passphrase serves both.
class TwoHalves final : public Identity {
public:
    TwoHalves(StoredSecretKey key, const KeyContext& context)
        : scheme_(scheme_of(key)), is_protected_(std::holds_alternative<ProtectedKey>(key)),
          stored_(std::move(key)),
          key_([this, context] { return unlock(std::move(stored_), context); }),
          own_([this, context] {
              return scheme_identity(
                  SecretKey(scheme_, to_secret_bytes(key_->bytes()), key_->fingerprint()), context);
          }),
          ssh_([this, context] {
              return ssh::identity(ssh::SecretKeyFile::of(ssh::signing_half(*key_)), context);
          }) {}

    [[nodiscard]] bool may_ask() const override { return is_protected_; }

    [[nodiscard]] std::optional<FileKey> unwrap_pkx(const Header& header,
                                                    Progress& progress) const override {
        if (encrypts() && !header.stanzas_of(scheme_.name()).empty()) {
            if (auto key = (*own_)->unwrap_pkx(header, progress)) return key;
        }
        return unwrap_carried(*this, header, progress);
    }

    [[nodiscard]] std::optional<age::FileKey> unwrap_age(const age::Stanzas& stanzas,
                                                         Progress& progress) const override {
        if (encrypts() && ssh::has_stanza(stanzas, age::hybrid_type)) {
            if (auto key = (*own_)->unwrap_age(stanzas, progress)) return key;
        }
        if (!ssh::has_stanza(stanzas, ssh::ed25519_type)) return std::nullopt;
        return (*ssh_)->unwrap_age(stanzas, progress);
    }

    /// Never both, or encrypting to an xwing key's own recipients would lose quantum resistance.
    [[nodiscard]] Recipients recipients() const override {
        return (encrypts() ? *own_ : *ssh_)->recipients();
    }

private:
    [[nodiscard]] bool encrypts() const { return scheme_.info().serves(Use::encrypt); }

    const Scheme& scheme_;
    bool is_protected_;
    StoredSecretKey stored_; // until it moves into key_
    Lazy<SecretKey> key_;
    Lazy<std::unique_ptr<Identity>> own_;
    Lazy<std::unique_ptr<Identity>> ssh_;
};

} // namespace

std::unique_ptr<Identity> identity_with_ssh_half(StoredSecretKey key, const KeyContext& context) {
    if (!ssh::has_signing_half(scheme_of(key))) return scheme_identity(std::move(key), context);
    return std::make_unique<TwoHalves>(std::move(key), context);
}

} // namespace pkx
