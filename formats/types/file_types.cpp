#include "formats/types/types.hpp"

#include "schemes/keys.hpp"
#include "stream/header.hpp"

namespace pkx {

using enum Field::Kind;

Field recipients_field() {
    const Field wraps{"wraps", list, {{"encapsulation", blob}, {"wrapped_key", blob}}};
    return {"recipients", list, {{"scheme", text}, wraps}};
}

std::vector<ObjectType> file_types() {
    const Field fingerprint{"fingerprint", digest};
    return {
        {1, public_key_type, most_key_file_bytes, {{"key", rest}}},
        {.code = 2,
         .name = secret_key_type,
         .most_body_bytes = most_key_file_bytes,
         .fields = {fingerprint, {"key", rest}},
         .is_secret = true},
        {.code = 3,
         .name = protected_key_type,
         .most_body_bytes = most_key_file_bytes,
         .fields = {fingerprint,
                    {"argon2id_memory_kib", u32},
                    {"argon2id_passes", u32},
                    {"argon2id_salt", blob},
                    {"sealed_key", rest}},
         .is_secret = true},
        {.code = 4,
         .name = ciphertext_type,
         .most_body_bytes = most_header_bytes,
         .fields = {recipients_field()},
         .has_payload = true},
        {5, signature_type, 1 * MiB, {{"signer", digest}, {"signature", rest}}},
        {.code = 6,
         .name = threshold_ciphertext_type,
         .most_body_bytes = most_header_bytes,
         .fields = {{"threshold", u32},
                    {"id", digest},
                    {"shares", list, {{"holder", u32}, {"tag", digest}}},
                    recipients_field()},
         .has_payload = true},
        {.code = 7,
         .name = share_type,
         .most_body_bytes = 1 * KiB,
         .fields = {{"id", digest}, {"holder", u32}, {"value", rest}},
         .is_secret = true},
    };
}

} // namespace pkx
