// A detached signature, as an object.
#pragma once

#include "formats/envelope.hpp"
#include "schemes/signature.hpp"

namespace pkx {

void write_signature(const SecretKey& key, Source& message, Format format, Sink& out, Rng& rng,
                     Progress& progress = Progress::ignored());

class SignatureReader {
public:
    /// A bad-input Error unless the signature names this signer.
    SignatureReader(Source& file, const PublicKey& signer);

    [[nodiscard]] bool matches(Source& message, Progress& progress = Progress::ignored()) const;

private:
    Verifier verifier_;
    Bytes signature_;
};

} // namespace pkx
