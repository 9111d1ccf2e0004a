// What a family of schemes implements. Callers use keys.hpp, kem.hpp and signature.hpp, which add
// the hashing and rejection that all families share.
#pragma once

#include "core/ct.hpp"
#include "core/hash.hpp"
#include "core/progress.hpp"

#include <memory>
#include <optional>

namespace pkx {

enum class Tier {
    weak,         ///< estimated under 112 bits, or with a known leak
    experimental, ///< rests on little-studied assumptions
    recommended,
};

enum class Use { encrypt, sign, calc, tally, agree };

struct SchemeInfo {
    std::string name; ///< FAMILY:PARAMETERS in its one canonical spelling
    Tier tier = Tier::weak;
    std::vector<Use> uses;
    unsigned security_bits = 0; ///< an estimate, against classical computers
    /// Against a quantum computer; empty if one would break it.
    std::optional<Tier> quantum_tier;
    std::size_t public_key_bytes = 0;
    std::size_t ciphertext_bytes = 0; ///< of one encapsulation; zero without a KEM
    std::size_t signature_bytes = 0;
    std::size_t encapsulations = 1; ///< for each recipient; two where decapsulation can fail
    /// Of one file. A key may have to try each, so a slow scheme allows fewer than a header could
    /// hold.
    std::size_t most_recipients = SIZE_MAX;

    [[nodiscard]] bool serves(Use use) const {
        return std::find(uses.begin(), uses.end(), use) != uses.end();
    }
};

/// A ciphertext and the unhashed secret that it carries.
struct RawEncapsulation {
    Bytes ciphertext;
    SecretBytes secret;
};

/// `secret` counts only where `accepted` is set, and its length depends on no secret.
struct RawDecapsulation {
    SecretBytes secret;
    ct::Mask accepted;
};

/// A loaded, validated key in one role. Its methods may run on several threads at once, and take
/// batches so that a scheme can share a pass over its key or fill its SIMD lanes.
class RawEncapsulator {
public:
    virtual ~RawEncapsulator() = default;
    [[nodiscard]] virtual std::vector<RawEncapsulation> encapsulate(std::size_t count,
                                                                    Rng& rng) const = 0;
};

class RawDecapsulator {
public:
    virtual ~RawDecapsulator() = default;
    /// Each ciphertext has ciphertext_bytes bytes. An invalid one is rejected, never thrown.
    [[nodiscard]] virtual std::vector<RawDecapsulation>
    decapsulate(std::span<const ByteView> ciphertexts) const = 0;
};

class RawSigner {
public:
    virtual ~RawSigner() = default;
    [[nodiscard]] virtual Bytes sign(const Digest& message, Rng& rng) const = 0;
};

class RawVerifier {
public:
    virtual ~RawVerifier() = default;
    /// The signature has signature_bytes bytes.
    [[nodiscard]] virtual bool verify(const Digest& message, ByteView signature) const = 0;
};

/// Keys are canonical byte strings. Whatever takes one validates it and throws a bad-input Error;
/// a public key has public_key_bytes bytes. A loaded key may refer to its scheme, and a loaded
/// public key to its bytes, which are aligned as a Buffer is.
class Scheme {
public:
    explicit Scheme(SchemeInfo info) : info_(std::move(info)) {}
    virtual ~Scheme() = default;

    [[nodiscard]] const SchemeInfo& info() const { return info_; }
    [[nodiscard]] const std::string& name() const { return info_.name; }

    [[nodiscard]] virtual SecretBytes generate_secret(Rng& rng, Progress& progress) const = 0;
    [[nodiscard]] virtual Buffer derive_public(ByteView secret_key) const = 0;

    // A scheme overrides the roles that it has. The others refuse.
    [[nodiscard]] virtual std::unique_ptr<RawEncapsulator> encapsulator(ByteView public_key) const;
    [[nodiscard]] virtual std::unique_ptr<RawDecapsulator> decapsulator(ByteView secret_key) const;
    [[nodiscard]] virtual std::unique_ptr<RawSigner> signer(ByteView secret_key) const;
    [[nodiscard]] virtual std::unique_ptr<RawVerifier> verifier(ByteView public_key) const;

    /// Throws a usage Error unless the scheme serves `use`.
    void require(Use use) const;

private:
    SchemeInfo info_;
};

[[nodiscard]] std::string_view name_of(Tier tier);
[[nodiscard]] std::string_view name_of(Use use);

} // namespace pkx
