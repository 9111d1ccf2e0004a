#include "cli/keys/ciphertext.hpp"

#include "core/spelling.hpp"

namespace pkx::cli {

Ciphertext::Ciphertext(EnvelopeReader reader)
    : reader_(std::move(reader)), header_(Header::decode(reader_.object().body)) {
    if (reader_.object().scheme != payload_scheme) {
        throw Error(Fault::bad_input,
                    "its payload is of the unknown kind " + quote(reader_.object().scheme),
                    "it may need a newer release of pkx");
    }
}

PayloadReader Ciphertext::payload(const FileKey& key) {
    return {key, reader_.object().checksum, reader_.payload(), reader_.payload_offset()};
}

} // namespace pkx::cli
