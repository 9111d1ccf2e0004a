#include "containers/keys/scheme_key.hpp"

#include "containers/carried.hpp"
#include "containers/keys/hybrid.hpp"
#include "containers/keys/passphrase.hpp"
#include "containers/keys/ssh_keys.hpp"
#include "containers/ssh/signing_half.hpp"
#include "containers/ssh/stanzas.hpp"
#include "core/lazy.hpp"
#include "formats/key_line.hpp"
#include "schemes/xwing/xwing.hpp"
#include "stream/key_wrap.hpp"

#include <atomic>

namespace pkx {
namespace {

/// An xwing key is also age's post-quantum recipient, so age files need not carry its stanza.
bool is_native_to_age(const Scheme& scheme) {
    return scheme.name() == xwing::scheme_name;
}

RecipientFacts facts_of(const PublicKey& key) {
    const SchemeInfo& info = key.scheme().info();
    return {.kind = info.name,
            .id = to_hex(key.fingerprint()),
            .tier = info.tier,
            .quantum_tier = info.quantum_tier,
            .stanza_bytes = stanza_size(info),
            .most_of_kind = info.most_recipients};
}

class KeyRecipient final : public Recipient {
public:
    explicit KeyRecipient(const PublicKey& key) : Recipient(facts_of(key)), sender_(key) {}

    [[nodiscard]] std::string line() const override {
        if (!is_native_to_age(sender_.key().scheme())) return Recipient::line();
        return age::spell_hybrid(xwing::kem_half(sender_.key().bytes()));
    }
    [[nodiscard]] std::vector<std::string> aliases() const override {
        const PublicKey& key = sender_.key();
        if (!ssh::has_signing_half(key.scheme())) return Recipient::aliases();
        return {facts().id, line(), ssh::signing_half(key).line()};
    }
    [[nodiscard]] Stanza wrap_for_pkx(const FileKey& key, Rng& rng) const override {
        return make_stanza(sender_, key, rng);
    }
    [[nodiscard]] age::Wrapped wrap_for_age(const age::FileKey& key, Rng& rng) const override {
        if (!is_native_to_age(sender_.key().scheme())) return wrap_carried(*this, key, rng);
        return age::wrap_hybrid(xwing::kem_half(sender_.key().bytes()), key, rng);
    }

private:
    Encapsulator sender_;
};

/// For a key of megabytes. An encapsulation does not depend on the file key, so all that will be
/// needed are made at once, and the key is let go.
class StockedRecipient final : public Recipient {
public:
    StockedRecipient(const PublicKey& key, std::size_t files) : Recipient(facts_of(key)) {
        const Encapsulator sender(key);
        Rng rng = Rng::system();
        while (stock_.size() < files) {
            stock_.push_back(sender.encapsulate(key.scheme().info().encapsulations, rng));
        }
    }

    [[nodiscard]] Stanza wrap_for_pkx(const FileKey& key, Rng& /*rng*/) const override {
        return make_stanza(facts().kind, stock_.at(used_++), key);
    }
    [[nodiscard]] age::Wrapped wrap_for_age(const age::FileKey& key, Rng& rng) const override {
        return wrap_carried(*this, key, rng);
    }

private:
    std::vector<std::vector<Encapsulation>> stock_;
    mutable std::atomic<std::size_t> used_ = 0;
};

/// Someone may also encrypt to the SSH spelling of a key's signing half, so that opens files too.
class KeyIdentity final : public Identity {
public:
    KeyIdentity(StoredSecretKey key, const KeyContext& context)
        : scheme_(scheme_of(key)), is_protected_(std::holds_alternative<ProtectedKey>(key)),
          stored_(std::move(key)),
          key_([this, context] { return unlock(std::move(stored_), context); }),
          receiver_([this, name = context.name] {
              const SecretKey& unlocked = *key_;
              return concerning(name, [&] { return Decapsulator(unlocked); });
          }),
          ssh_half_([this, context] {
              return ssh::identity(ssh::SecretKeyFile::of(ssh::signing_half(*key_)), context);
          }) {}

    [[nodiscard]] bool may_ask() const override { return is_protected_; }

    [[nodiscard]] std::optional<FileKey> unwrap_pkx(const Header& header,
                                                    Progress& progress) const override {
        if (encrypts() && !header.stanzas_of(scheme_.name()).empty()) {
            if (auto key = unwrap_file_key(header, *receiver_, progress)) return key;
        }
        return has_age_stanzas() ? unwrap_carried(*this, header, progress) : std::nullopt;
    }

    [[nodiscard]] std::optional<age::FileKey> unwrap_age(const age::Stanzas& stanzas,
                                                         Progress& progress) const override {
        if (!has_age_stanzas()) return unwrap_carried(*this, stanzas, progress);
        if (is_native_to_age(scheme_)) {
            auto key = age::try_each(stanzas, age::hybrid_type, [&](const age::Stanza& stanza) {
                return age::unwrap_hybrid(key_->bytes(), stanza);
            });
            if (key) return key;
        }
        if (!age::has_stanza(stanzas, ssh::ed25519_type)) return std::nullopt;
        return (*ssh_half_)->unwrap_age(stanzas, progress);
    }

    /// Never both halves, or a file for an xwing key's own recipients would not be
    /// quantum-resistant.
    [[nodiscard]] Recipients recipients() const override {
        if (!encrypts()) return (*ssh_half_)->recipients();
        return only<Recipient>(std::make_unique<KeyRecipient>(key_->public_key()));
    }

private:
    [[nodiscard]] bool encrypts() const { return scheme_.info().serves(Use::encrypt); }
    [[nodiscard]] bool has_age_stanzas() const { return ssh::has_signing_half(scheme_); }

    const Scheme& scheme_;
    bool is_protected_;
    StoredSecretKey stored_; // until it moves into key_
    Lazy<SecretKey> key_;
    Lazy<Decapsulator> receiver_;
    Lazy<std::unique_ptr<Identity>> ssh_half_;
};

} // namespace

std::unique_ptr<Recipient> scheme_recipient(const PublicKey& key, std::size_t files) {
    key.scheme().require(Use::encrypt);
    const std::size_t stock_size = files * stanza_size(key.scheme().info());
    if (key.bytes().size() > std::max(stock_size, small_key_bytes)) {
        return std::make_unique<StockedRecipient>(key, files);
    }
    return std::make_unique<KeyRecipient>(key);
}

std::unique_ptr<Identity> scheme_identity(StoredSecretKey key, const KeyContext& context) {
    if (!ssh::has_signing_half(scheme_of(key))) scheme_of(key).require(Use::encrypt);
    return std::make_unique<KeyIdentity>(std::move(key), context);
}

SecretKey unlock(StoredSecretKey key, const KeyContext& context) {
    const auto* locked = std::get_if<ProtectedKey>(&key);
    if (locked == nullptr) return std::get<SecretKey>(std::move(key));
    std::optional<SecretKey> unlocked;
    unlock_key(context, [&](ByteView passphrase) {
        return (unlocked = locked->unlock(passphrase)).has_value();
    });
    return std::move(unlocked).value();
}

} // namespace pkx
