#include "containers/keys/tagged.hpp"

#include "containers/age/hpke.hpp"
#include "containers/age/p256.hpp"
#include "containers/carried.hpp"
#include "formats/base64.hpp"
#include "formats/bech32.hpp"

#include <sodium.h>

namespace pkx::age {
namespace {

constexpr std::size_t ml_kem_key_size = crypto_kem_mlkem768_PUBLICKEYBYTES;

struct TaggedType {
    std::string_view stanza;
    std::string_view prefix;
    std::uint16_t kem;
    std::optional<Tier> quantum_tier;
};

// Since age 1.4. The tags of the first versions hashed only four bytes' worth of the key, so anyone
// could search those out, and link the files of one recipient.
constexpr TaggedType p256_tag{"p256tagv2", tagged_recipient_prefix, 0x0010, std::nullopt};
constexpr TaggedType ml_kem_p256_tag{"mlkem768p256tagv2", tagged_hybrid_recipient_prefix, 0x0050,
                                     Tier::recommended};

/// The two types differ only in their KEM.
class TaggedRecipient : public AgeRecipient {
public:
    /// `point` is the part of `public_key` that lies on P-256.
    TaggedRecipient(const TaggedType& type, ByteView public_key, ByteView point)
        : AgeRecipient(
              {.kind = std::string(type.stanza),
               .id = Bech32{std::string(type.prefix), to_secret_bytes(public_key)}.encode(),
               .home = Container::age,
               .quantum_tier = type.quantum_tier}),
          kem_(type.kem), point_(point) {
        crypto_hash_sha256(key_digest_.data(), public_key.data(), public_key.size());
    }

    [[nodiscard]] Wrapped wrap_for_age(const FileKey& key, Rng& rng) const final {
        constexpr std::size_t tag_size = 4;
        const std::string info = "age-encryption.org/" + facts().kind;
        const RawEncapsulation sent = encapsulate(point_, rng);
        Bytes tagged = sent.ciphertext;
        append(tagged, key_digest_);
        const Key tag = hkdf_extract(bytes_of(info), tagged);
        return {
            {{facts().kind,
              {to_unpadded_base64(tag.view().first(tag_size)), to_unpadded_base64(sent.ciphertext)},
              hpke::Context(kem_, sent.secret, info).seal(key)}}};
    }

private:
    [[nodiscard]] virtual RawEncapsulation encapsulate(const p256::PublicKey& point,
                                                       Rng& rng) const = 0;

    std::uint16_t kem_;
    p256::PublicKey point_;
    std::array<std::uint8_t, crypto_hash_sha256_BYTES> key_digest_{};
};

/// DHKEM(P-256, HKDF-SHA256) of RFC 9180.
class P256Recipient final : public TaggedRecipient {
public:
    explicit P256Recipient(ByteView public_key)
        : TaggedRecipient(p256_tag, public_key, public_key) {}

private:
    [[nodiscard]] RawEncapsulation encapsulate(const p256::PublicKey& point,
                                               Rng& rng) const override {
        const auto [share, secret] = point.agree(rng);
        return {share, hpke::dh_kem_secret(p256_tag.kem, secret, share, point.uncompressed())};
    }
};

/// MLKEM768-P256 of draft-ietf-hpke-pq-03.
class MlKemP256Recipient final : public TaggedRecipient {
public:
    explicit MlKemP256Recipient(ByteView public_key)
        : TaggedRecipient(ml_kem_p256_tag, public_key, public_key.subspan(ml_kem_key_size)),
          ml_kem_key_(to_bytes(public_key.first(ml_kem_key_size))) {
        // libsodium checks a key only as it encapsulates, and a bad line is to be named now.
        (void)encapsulate_ml_kem({});
    }

private:
    [[nodiscard]] RawEncapsulation encapsulate_ml_kem(const Seed& coins) const {
        RawEncapsulation sent{Bytes(crypto_kem_mlkem768_CIPHERTEXTBYTES),
                              SecretBytes(crypto_kem_mlkem768_SHAREDSECRETBYTES)};
        if (crypto_kem_mlkem768_enc_deterministic(sent.ciphertext.data(), sent.secret.data(),
                                                  ml_kem_key_.data(), coins.view().data()) != 0) {
            throw damaged("the key is not a valid ML-KEM key");
        }
        return sent;
    }

    [[nodiscard]] RawEncapsulation encapsulate(const p256::PublicKey& point,
                                               Rng& rng) const override {
        auto [ciphertext, combined] = encapsulate_ml_kem(rng.draw<Seed>());
        const auto [share, secret] = point.agree(rng);
        append(ciphertext, share);
        for (const ByteView part : {ByteView(secret), ByteView(share), point.uncompressed(),
                                    bytes_of(std::string_view("MLKEM768-P256"))}) {
            append(combined, part);
        }
        SecretBytes shared(crypto_hash_sha3256_BYTES);
        crypto_hash_sha3256(shared.data(), combined.data(), combined.size());
        return {std::move(ciphertext), std::move(shared)};
    }

    Bytes ml_kem_key_;
};

} // namespace

std::unique_ptr<Recipient> tagged_recipient(ByteView public_key) {
    return std::make_unique<P256Recipient>(key_of_size(public_key, p256::compressed_size));
}

std::unique_ptr<Recipient> tagged_hybrid_recipient(ByteView public_key) {
    return std::make_unique<MlKemP256Recipient>(
        key_of_size(public_key, ml_kem_key_size + p256::uncompressed_size));
}

} // namespace pkx::age
