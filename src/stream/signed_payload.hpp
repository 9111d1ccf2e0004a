// A payload that proves its sender, after saltpack's signcryption. What is sealed is the sender's
// public key and then the plaintext, in segments that are each followed by a signature.
#pragma once

#include "schemes/signature.hpp"
#include "stream/cobblestone.hpp"

namespace pkx {

/// Several threads may sign with it at once.
struct Signatory {
    explicit Signatory(const SecretKey& secret) : key(secret.public_key()), signer(secret) {}

    PublicKey key;
    Signer signer;
};

/// What every signature of one payload is bound to.
[[nodiscard]] Hash segment_binding(const FileKey& key, const Digest& context,
                                   const cobblestone::Cipher& cipher);

void encrypt_signed_payload(const PayloadCipher& cipher, const Hash& binding,
                            const Signatory& sender, Source& plaintext, Sink& out, Rng& rng,
                            Progress& progress = Progress::ignored());

/// It releases a segment only once its signature has passed. `scheme` is the sender's.
[[nodiscard]] std::unique_ptr<PayloadReader>
read_signed_payload(std::unique_ptr<const PayloadCipher> cipher, const Hash& binding,
                    const Scheme& scheme, Source& chunks, std::uint64_t position);

} // namespace pkx
