#include "containers/keys/ssh_keys.hpp"

#include "containers/carried.hpp"
#include "containers/keys/passphrase.hpp"
#include "containers/ssh/stanzas.hpp"
#include "core/lazy.hpp"

namespace pkx::ssh {
namespace {

class SshRecipient final : public AgeRecipient {
public:
    explicit SshRecipient(const PublicKey& key)
        : AgeRecipient({.kind = std::string(key.type()), .id = key.line(), .home = Container::age}),
          key_(key) {}

    [[nodiscard]] age::Wrapped wrap_for_age(const age::FileKey& key, Rng& rng) const override {
        return {{wrap(key_, key, rng)}};
    }

private:
    PublicKey key_;
};

class SshIdentity final : public AgeIdentity {
public:
    SshIdentity(SecretKeyFile file, const KeyContext& context)
        : file_(std::move(file)), name_(context.name), opener_([this, context] {
              SecretKey key = unlock(file_, context);
              return concerning(name_, [&] { return StanzaOpener(std::move(key)); });
          }) {}

    [[nodiscard]] bool may_ask() const override { return file_.is_protected; }

    [[nodiscard]] std::optional<age::FileKey> unwrap_age(const age::Stanzas& stanzas,
                                                         Progress& /*progress*/) const override {
        if (!file_.public_key && !age::has_stanza(stanzas, rsa_type)) return std::nullopt;
        const std::vector<const age::Stanza*> ours = stanzas_for(public_key(), stanzas);
        if (ours.empty()) return std::nullopt;
        for (const age::Stanza* stanza : ours) {
            if (auto key = opener_->open(*stanza)) return key;
        }
        throw damaged("its stanza for the key " + name_ + " is altered, or that key is damaged");
    }

    [[nodiscard]] Recipients recipients() const override { return only(recipient(public_key())); }

private:
    [[nodiscard]] const PublicKey& public_key() const {
        return file_.public_key ? *file_.public_key : opener_->public_key();
    }

    SecretKeyFile file_;
    std::string name_;
    Lazy<StanzaOpener> opener_;
};

} // namespace

std::unique_ptr<Recipient> recipient(const PublicKey& key) {
    return std::make_unique<SshRecipient>(key);
}

std::unique_ptr<Identity> identity(SecretKeyFile file, const KeyContext& context) {
    return std::make_unique<SshIdentity>(std::move(file), context);
}

SecretKey unlock(const SecretKeyFile& file, const KeyContext& context) {
    std::optional<SecretKey> key;
    const auto opens = [&](ByteView passphrase) {
        key = concerning(context.name, [&] { return file.open(passphrase); });
        return key.has_value();
    };
    if (file.is_protected || !opens({})) unlock_key(context, opens);
    return std::move(key).value();
}

} // namespace pkx::ssh
