// The key schedule of HPKE's base mode (RFC 9180), with HKDF-SHA256 and ChaCha20-Poly1305.
#pragma once

#include "containers/age/key_wrap.hpp"

namespace pkx::age::hpke {

/// HKDF under the labels of section 4.
class LabelledKdf {
public:
    explicit LabelledKdf(const std::string& suite) : prefix_("HPKE-v1" + suite) {}

    [[nodiscard]] Key extract(ByteView salt, std::string_view label, ByteView input) const;
    void expand(const Key& key, std::string_view label, ByteView info, MutableByteView out) const;

private:
    std::string prefix_;
};

/// The shared secret of a DHKEM (section 4.1), from what the two keys agreed on.
[[nodiscard]] SecretBytes dh_kem_secret(std::uint16_t kem, ByteView agreed, ByteView share,
                                        ByteView public_key);

/// For the one message that a stanza holds.
class Context {
public:
    Context(std::uint16_t kem, ByteView shared_secret, std::string_view info);

    [[nodiscard]] SecretBytes seal(const FileKey& key) const { return wrap_key(key_, key, nonce_); }
    [[nodiscard]] std::optional<FileKey> open(ByteView body) const {
        return unwrap_key(key_, body, nonce_);
    }

private:
    Key key_;
    Nonce nonce_{};
};

} // namespace pkx::age::hpke
