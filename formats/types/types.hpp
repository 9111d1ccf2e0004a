// The object types, by feature. A code or a name, once released, never changes its meaning.
#pragma once

#include "formats/object.hpp"

namespace pkx {

constexpr std::string_view secret_key_type = "secret-key";
constexpr std::string_view protected_key_type = "protected-key";
constexpr std::string_view ciphertext_type = "ciphertext";
constexpr std::string_view signature_type = "signature";
constexpr std::string_view threshold_ciphertext_type = "threshold-ciphertext";
constexpr std::string_view share_type = "share";

constexpr std::size_t most_key_file_bytes = 64 * MiB;

/// The layout of Header::encode.
[[nodiscard]] Field recipients_field();

[[nodiscard]] std::vector<ObjectType> file_types();  ///< codes from 1
[[nodiscard]] std::vector<ObjectType> calc_types();  ///< codes from 16
[[nodiscard]] std::vector<ObjectType> tally_types(); ///< 32, and codes from 64
[[nodiscard]] std::vector<ObjectType> agree_types(); ///< 33, and codes from 80
[[nodiscard]] std::vector<ObjectType> vote_types();  ///< codes from 34

} // namespace pkx
