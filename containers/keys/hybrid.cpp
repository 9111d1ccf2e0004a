#include "containers/keys/hybrid.hpp"

#include "containers/age/hpke.hpp"
#include "containers/carried.hpp"
#include "formats/base64.hpp"
#include "formats/bech32.hpp"
#include "schemes/xwing/xwing.hpp"

namespace pkx::age {
namespace {

hpke::Context context_for(ByteView shared_secret) {
    constexpr std::uint16_t xwing_kem = 0x647a;
    return {xwing_kem, shared_secret, "age-encryption.org/mlkem768x25519"};
}

class HybridRecipient final : public AgeRecipient {
public:
    explicit HybridRecipient(ByteView kem_key)
        : AgeRecipient({.kind = std::string(hybrid_type),
                        .id = spell_hybrid(kem_key),
                        .home = Container::age,
                        .quantum_tier = Tier::recommended}),
          kem_key_(to_bytes(kem_key)) {}

    [[nodiscard]] Wrapped wrap_for_age(const FileKey& key, Rng& rng) const override {
        return wrap_hybrid(kem_key_, key, rng);
    }

private:
    Bytes kem_key_;
};

} // namespace

std::string spell_hybrid(ByteView kem_key) {
    return Bech32{std::string(hybrid_recipient_prefix), to_secret_bytes(kem_key)}.encode();
}

std::unique_ptr<Recipient> hybrid_recipient(ByteView kem_key) {
    return std::make_unique<HybridRecipient>(key_of_size(kem_key, xwing::kem_key_size));
}

Wrapped wrap_hybrid(ByteView kem_key, const FileKey& key, Rng& rng) {
    const RawEncapsulation sent = xwing::encapsulate(kem_key, rng);
    return {{{std::string(hybrid_type),
              {to_unpadded_base64(sent.ciphertext)},
              context_for(sent.secret).seal(key)}}};
}

std::optional<FileKey> unwrap_hybrid(ByteView secret_key, const Stanza& stanza) {
    stanza.require_shape(1, wrapped_key_size);
    const RawDecapsulation received =
        xwing::decapsulate(secret_key, stanza.binary_argument(0, xwing::ciphertext_size));
    // Anyone can see that a share has low order.
    if (!ct::declassify(received.accepted)) throw stanza.malformed();
    return context_for(received.secret).open(stanza.body);
}

} // namespace pkx::age
