// ElGamal with a small message in the exponent, (d, e) = (g^k, g^m A^k), and re-encrypting mixes:
// sections 4.1 and 4.4 of "Practical Cryptography in High Dimensional Tori".
#pragma once

#include "protocols/tally/account.hpp"

namespace pkx::tally {

constexpr std::size_t value_bits = 48;
/// Decrypting it takes about 2^25 steps.
constexpr std::uint64_t largest_value = (std::uint64_t{1} << value_bits) - 1;
constexpr std::uint64_t default_search_limit = std::uint64_t{1} << 32;

using Values = SecretVector<std::uint64_t>;

struct Contributor {
    std::string round;                 ///< it passes is_round_name
    const SecretKey* signer = nullptr; ///< if the contribution is to be signed
};

/// A contribution. No value may pass largest_value.
[[nodiscard]] Transcript encrypt(const PublicKey& key, std::span<const std::uint64_t> values,
                                 const Contributor& contributor, Rng& rng,
                                 Progress& progress = Progress::ignored());

// Each of the following takes at least one transcript, and checks all that they hold. The
// contributions in them must be of one round.

/// An unproved list may be a function of another's ciphertexts, and reveal them once both are
/// opened. So it is a usage Error to join one with other lists, unless that is allowed.
enum class Unproved { only_alone, allowed };

/// It ends in one ciphertext, of the sum of all.
[[nodiscard]] Transcript add(std::vector<Transcript> inputs, Unproved unproved,
                             Progress& progress = Progress::ignored());

/// The ciphertexts of all the inputs, re-randomised and in a secret order, with a proof of that.
[[nodiscard]] Transcript mix(const PublicKey& key, std::vector<Transcript> inputs,
                             Unproved unproved, const SecretKey* signer, Rng& rng,
                             Progress& progress = Progress::ignored());
/// The same list alone, which is quicker.
[[nodiscard]] Transcript mix_unproved(const PublicKey& key, std::span<const Transcript> inputs,
                                      Unproved unproved, Rng& rng,
                                      Progress& progress = Progress::ignored());

/// Links the files, and returns them so if everything in them is proved.
[[nodiscard]] std::vector<Transcript> verify(std::vector<Transcript> files,
                                             Progress& progress = Progress::ignored());

/// Of their results.
[[nodiscard]] std::size_t total_count(std::span<const Transcript> inputs);
/// The bytes of the lists and proofs in the transcript that a sum or a mix of these would give.
[[nodiscard]] std::size_t transcript_size(std::span<const Transcript> inputs, Origin next);

/// Of its result. A value above `limit`, which is at most largest_value, is a bad-input Error. The
/// key is used in constant time, but the search takes a time that reveals the values. The first
/// counts its progress in ciphertexts, and then the second in steps.
[[nodiscard]] Values decrypt_vartime(const SecretKey& key, const Transcript& input,
                                     std::uint64_t limit, Progress& progress = Progress::ignored(),
                                     Progress& search = Progress::ignored());

} // namespace pkx::tally
