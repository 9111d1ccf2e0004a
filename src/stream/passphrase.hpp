// Keys from passphrases, by Argon2id (RFC 9106) with one lane.
#pragma once

#include "core/codec.hpp"
#include "core/error.hpp"
#include "schemes/kem.hpp"

#include <optional>

namespace pkx {

/// The scheme name in a passphrase's stanza.
constexpr std::string_view passphrase_scheme = "argon2id";

struct Argon2Parameters {
    static constexpr std::uint32_t most_memory_kib = 2 * 1024 * 1024;
    static constexpr std::uint32_t most_passes = 16;

    std::uint32_t memory_kib = 256 * 1024;
    std::uint32_t passes = 3;
    std::array<std::uint8_t, 16> salt{};

    [[nodiscard]] static Argon2Parameters with_fresh_salt(Rng& rng);
    /// Refuses a cost past the limits.
    [[nodiscard]] static Argon2Parameters read(ByteReader& reader);
    void write(ByteWriter& writer) const;

    bool operator==(const Argon2Parameters&) const = default;
};

[[nodiscard]] Error passphrase_needs_memory(std::uint64_t kib);

struct PassphraseKey {
    PassphraseKey(ByteView typed, const Argon2Parameters& cost);

    Argon2Parameters parameters;
    SharedKey key;
};

/// A secret key under a passphrase. Its scheme and fingerprint stay readable.
class ProtectedKey {
public:
    ProtectedKey(const SecretKey& key, const PassphraseKey& lock, Rng& rng);
    ProtectedKey(const Scheme& scheme, ByteView encoded);

    [[nodiscard]] const Scheme& scheme() const { return *scheme_; }
    [[nodiscard]] const Fingerprint& fingerprint() const { return fingerprint_; }
    [[nodiscard]] SecretBytes encode() const;
    /// Empty if the passphrase is wrong.
    [[nodiscard]] std::optional<SecretKey> unlock(ByteView passphrase) const;

private:
    [[nodiscard]] Digest associated_data() const;

    const Scheme* scheme_;
    Fingerprint fingerprint_{};
    Argon2Parameters parameters_;
    Bytes sealed_; // nonce, ciphertext, tag
};

} // namespace pkx
