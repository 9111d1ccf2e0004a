// OpenSSH's public keys, and the lines of id_ed25519.pub and authorized_keys that hold them.
#pragma once

#include "core/error.hpp"
#include "core/hash.hpp"

#include <optional>

namespace pkx::ssh {

constexpr std::string_view ed25519_type = "ssh-ed25519";
constexpr std::string_view rsa_type = "ssh-rsa";

/// A valid Ed25519 or RSA key. Whatever makes one refuses any other.
class PublicKey {
public:
    [[nodiscard]] static PublicKey ed25519(ByteView point);
    /// From big-endian magnitudes with no leading zeros.
    [[nodiscard]] static PublicKey rsa(ByteView exponent, ByteView modulus);
    [[nodiscard]] static PublicKey decode(ByteView encoding);

    [[nodiscard]] std::string_view type() const;
    [[nodiscard]] bool is_rsa() const { return type() == rsa_type; }
    /// Only of an Ed25519 key.
    [[nodiscard]] ByteView point() const { return number_; }
    /// Only of an RSA key, as is the next.
    [[nodiscard]] ByteView modulus() const { return number_; }
    [[nodiscard]] ByteView exponent() const { return exponent_; }

    /// An RSA key of under 2,048 bits may open old files, and do nothing else.
    void require_strength() const;

    /// The canonical one.
    [[nodiscard]] Bytes encoding() const;
    [[nodiscard]] Digest digest() const { return leaf_digest(encoding()); }
    /// As `ssh-keygen -l` shows it.
    [[nodiscard]] std::string fingerprint() const;
    /// With no options, comment or line feed.
    [[nodiscard]] std::string line() const;

    bool operator==(const PublicKey&) const = default;

private:
    PublicKey(ByteView exponent, ByteView number)
        : exponent_(to_bytes(exponent)), number_(to_bytes(number)) {}

    Bytes exponent_;
    Bytes number_;
};

/// "[OPTIONS] TYPE BASE64 [COMMENT]". No Error quotes more of the line than its type.
class KeyLine {
public:
    explicit KeyLine(std::string_view line);

    /// Why pkx cannot use a key that OpenSSH could, such as an ECDSA key or a certificate.
    [[nodiscard]] std::optional<Error> objection() const;
    /// Throws the objection, if there is one.
    [[nodiscard]] PublicKey key() const;

private:
    Bytes encoding_;
    bool is_authority_ = false;
};

} // namespace pkx::ssh
