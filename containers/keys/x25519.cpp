#include "containers/keys/x25519.hpp"

#include "containers/age/key_wrap.hpp"
#include "containers/carried.hpp"
#include "formats/base64.hpp"
#include "formats/bech32.hpp"

#include <sodium.h>

namespace pkx::age {
namespace {

constexpr std::string_view stanza_type = "X25519";
constexpr std::size_t key_size = crypto_scalarmult_BYTES;

Bytes public_key_of(const Key& secret) {
    Bytes point(key_size);
    crypto_scalarmult_base(point.data(), secret.view().data());
    return point;
}

/// Empty if `theirs` has low order, which anyone can see.
std::optional<Key> agree(const Key& ours, ByteView theirs, ByteView share, ByteView recipient) {
    Key shared;
    if (crypto_scalarmult(shared.mutable_view().data(), ours.view().data(), theirs.data()) != 0) {
        return std::nullopt;
    }
    Bytes salt = to_bytes(share);
    append(salt, recipient);
    return hkdf(shared.view(), salt, "age-encryption.org/v1/X25519");
}

class X25519Recipient final : public AgeRecipient {
public:
    explicit X25519Recipient(ByteView public_key)
        : AgeRecipient(
              {.kind = std::string(stanza_type),
               .id = Bech32{std::string(x25519_recipient_prefix), to_secret_bytes(public_key)}
                         .encode(),
               .home = Container::age}),
          public_key_(to_bytes(public_key)) {}

    [[nodiscard]] Wrapped wrap_for_age(const FileKey& key, Rng& rng) const override {
        const auto ephemeral = rng.draw<Key>();
        const Bytes share = public_key_of(ephemeral);
        const auto wrapping_key = agree(ephemeral, public_key_, share, public_key_);
        if (!wrapping_key) throw damaged(facts().id + " is not a valid X25519 key");
        return {{{std::string(stanza_type),
                  {to_unpadded_base64(share)},
                  wrap_key(*wrapping_key, key)}}};
    }

private:
    Bytes public_key_;
};

class X25519Identity final : public AgeIdentity {
public:
    explicit X25519Identity(Key secret)
        : secret_(std::move(secret)), public_key_(public_key_of(secret_)) {}

    [[nodiscard]] std::optional<FileKey> unwrap_age(const Stanzas& stanzas,
                                                    Progress& /*progress*/) const override {
        return try_each(stanzas, stanza_type, [&](const Stanza& stanza) {
            stanza.require_shape(1, wrapped_key_size);
            const Bytes share = stanza.binary_argument(0, key_size);
            const auto wrapping_key = agree(secret_, share, share, public_key_);
            if (!wrapping_key) throw stanza.malformed();
            return unwrap_key(*wrapping_key, stanza.body);
        });
    }
    [[nodiscard]] Recipients recipients() const override {
        return only(x25519_recipient(public_key_));
    }

private:
    Key secret_;
    Bytes public_key_;
};

std::span<const std::uint8_t, key_size> checked(ByteView key) {
    return key_of_size(key, key_size).first<key_size>();
}

} // namespace

std::unique_ptr<Recipient> x25519_recipient(ByteView public_key) {
    return std::make_unique<X25519Recipient>(checked(public_key));
}

std::unique_ptr<Identity> x25519_identity(ByteView secret_key) {
    return std::make_unique<X25519Identity>(Key(checked(secret_key)));
}

} // namespace pkx::age
