#include "containers/ssh/stanzas.hpp"

#include "containers/age/key_wrap.hpp"
#include "formats/base64.hpp"

#include <sodium.h>

namespace pkx::ssh {
namespace {

constexpr std::string_view ed25519_label = "age-encryption.org/v1/ssh-ed25519";
constexpr std::string_view rsa_label = "age-encryption.org/v1/ssh-rsa";
constexpr std::size_t share_size = crypto_scalarmult_BYTES;
// Two keys share a tag only by rare chance, and a forged header must not cost a thousand RSA
// operations.
constexpr std::size_t most_stanzas_with_one_tag = 4;

std::string tag_of(const PublicKey& key) {
    const Digest digest = key.digest();
    return to_unpadded_base64(ByteView(digest).first(4));
}

Bytes montgomery_form(const PublicKey& key) {
    Bytes point(share_size);
    if (crypto_sign_ed25519_pk_to_curve25519(point.data(), key.point().data()) != 0) {
        throw std::logic_error("an SSH key was not validated");
    }
    return point;
}

/// Empty if `theirs` has low order, which anyone can see.
std::optional<age::Key> wrapping_key(const PublicKey& key, const age::Key& ours, ByteView theirs,
                                     ByteView share) {
    const age::Key tweak = age::hkdf(bytes_of(std::string_view("")), key.encoding(), ed25519_label);
    age::Key shared;
    age::Key tweaked;
    if (crypto_scalarmult(shared.mutable_view().data(), ours.view().data(), theirs.data()) != 0 ||
        crypto_scalarmult(tweaked.mutable_view().data(), tweak.view().data(),
                          shared.view().data()) != 0) {
        return std::nullopt;
    }
    Bytes salt = to_bytes(share);
    append(salt, montgomery_form(key));
    return age::hkdf(tweaked.view(), salt, ed25519_label);
}

} // namespace

age::Stanza wrap(const PublicKey& key, const age::FileKey& file_key, Rng& rng) {
    key.require_strength();
    const std::string type(key.type());
    if (key.is_rsa()) return {type, {tag_of(key)}, Rsa(key).encrypt(file_key.view(), rsa_label)};
    const auto ephemeral = rng.draw<age::Key>();
    Bytes share(share_size);
    crypto_scalarmult_base(share.data(), ephemeral.view().data());
    const age::Key agreed = wrapping_key(key, ephemeral, montgomery_form(key), share).value();
    return {type, {tag_of(key), to_unpadded_base64(share)}, age::wrap_key(agreed, file_key)};
}

std::vector<const age::Stanza*> stanzas_for(const PublicKey& key, const age::Stanzas& stanzas) {
    const std::string tag = tag_of(key);
    const std::size_t arguments = key.is_rsa() ? 1 : 2;
    std::vector<const age::Stanza*> found;
    for (const age::Stanza& stanza : stanzas) {
        if (stanza.type != key.type()) continue;
        if (stanza.arguments.size() != arguments) throw stanza.malformed();
        if (stanza.arguments[0] != tag) continue;
        stanza.require_shape(arguments,
                             key.is_rsa() ? key.modulus().size() : age::wrapped_key_size);
        found.push_back(&stanza);
        if (found.size() == most_stanzas_with_one_tag) break;
    }
    return found;
}

StanzaOpener::StanzaOpener(SecretKey key) : key_(std::move(key)) {
    if (public_key().is_rsa()) rsa_.emplace(key_);
}

std::optional<age::FileKey> StanzaOpener::open(const age::Stanza& stanza) const {
    if (rsa_) {
        const std::optional<SecretBytes> key = rsa_->decrypt(stanza.body, rsa_label);
        if (!key || key->size() != age::FileKey::size) return std::nullopt;
        return age::FileKey(ByteView(*key).first<age::FileKey::size>());
    }
    age::Key scalar;
    crypto_sign_ed25519_sk_to_curve25519(scalar.mutable_view().data(), key_.expanded.data());
    const Bytes share = stanza.binary_argument(1, share_size);
    const std::optional<age::Key> agreed = wrapping_key(public_key(), scalar, share, share);
    if (!agreed) throw stanza.malformed();
    return age::unwrap_key(*agreed, stanza.body);
}

} // namespace pkx::ssh
