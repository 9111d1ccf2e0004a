// ElGamal with a small message in the exponent, (d, e) = (g^k, g^m A^k), and re-encrypting mixes:
// sections 4.1 and 4.4 of "Practical Cryptography in High Dimensional Tori".
#pragma once

#include "protocols/keyed_list.hpp"

namespace pkx::tally {

constexpr std::string_view list_type = "tally-list";

constexpr std::size_t value_bits = 48;
/// Decrypting it takes about 2^25 steps.
constexpr std::uint64_t largest_value = (std::uint64_t{1} << value_bits) - 1;
constexpr std::uint64_t default_search_limit = std::uint64_t{1} << 32;

using Values = SecretVector<std::uint64_t>;

struct NamedList {
    std::string name; ///< for errors
    KeyedList list;
};

[[nodiscard]] std::size_t total_count(std::span<const NamedList> lists);

/// No value may pass largest_value.
[[nodiscard]] KeyedList encrypt(const PublicKey& key, std::span<const std::uint64_t> values,
                                Rng& rng, Progress& progress = Progress::ignored());

/// One ciphertext, of the sum of all. There is at least one list, and all are under one key.
[[nodiscard]] KeyedList add(std::span<const NamedList> lists,
                            Progress& progress = Progress::ignored());

/// The ciphertexts of all the lists, re-randomised and in a secret order. Nothing proves that.
[[nodiscard]] KeyedList mix(const PublicKey& key, std::span<const NamedList> lists, Rng& rng,
                            Progress& progress = Progress::ignored());

/// A value above `limit`, which is at most largest_value, is a bad-input Error. The key is used in
/// constant time, but the search takes a time that reveals the values. The first counts its
/// progress in ciphertexts, and then the second in steps.
[[nodiscard]] Values decrypt_vartime(const SecretKey& key, const KeyedList& list,
                                     std::uint64_t limit, Progress& progress = Progress::ignored(),
                                     Progress& search = Progress::ignored());

} // namespace pkx::tally
