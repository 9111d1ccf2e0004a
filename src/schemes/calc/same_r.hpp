// Textbook ElGamal on any number modulo a safe prime, in batches: the stored form of Jogan,
// Matsuzawa and Takeda, section 3. It shows whether a message is zero, and whether it is a square.
#pragma once

#include "groups/safe_prime.hpp"
#include "schemes/scheme.hpp"

namespace pkx::calc {

/// (g^r, m h^r).
struct ElGamalPair {
    Natural c1;
    Natural c2;
};

/// Null unless the scheme is one of calc:same-r-BITS.
[[nodiscard]] const SafePrimeGroup* same_r_group(const Scheme& scheme);
[[nodiscard]] std::unique_ptr<Scheme> make_same_r(std::size_t bits);

/// Each pair is c1, then c2.
void encode_pairs(const SafePrimeGroup& group, std::span<const ElGamalPair> pairs,
                  MutableByteView out);
/// Empty unless every number is reduced and no c1 is zero.
[[nodiscard]] std::optional<std::vector<ElGamalPair>> decode_pairs(const SafePrimeGroup& group,
                                                                   ByteView bytes);

class ElGamalEncryptor {
public:
    ElGamalEncryptor(const SafePrimeGroup& group, ByteView public_key);

    /// Each under its own r.
    [[nodiscard]] std::vector<ElGamalPair> encrypt(std::span<const Natural> messages,
                                                   Rng& rng) const;

private:
    const SafePrimeGroup& group_;
    SafePrimeGroup::Element h_;
};

class ElGamalDecryptor {
public:
    ElGamalDecryptor(const SafePrimeGroup& group, ByteView secret_key);

    [[nodiscard]] std::vector<Natural> decrypt(std::span<const ElGamalPair> pairs) const;

private:
    const SafePrimeGroup& group_;
    Natural minus_x_;
};

} // namespace pkx::calc
