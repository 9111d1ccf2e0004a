#include "containers/signature_file.hpp"

#include "core/codec.hpp"
#include "formats/types/types.hpp"
#include "stream/message_digest.hpp"

namespace pkx {

void write_signature(const SecretKey& key, Source& message, Format format, Sink& out, Rng& rng,
                     Progress& progress) {
    const Signer signer(key);
    ByteWriter body;
    body.raw(key.fingerprint()).raw(signer.sign(message_digest(message, progress), rng));
    write_object(out, format, {signature_type, key.scheme().name(), body.view()});
}

SignatureReader::SignatureReader(Source& file, const PublicKey& signer) : verifier_(signer) {
    const EnvelopeReader reader(file, {signature_type});
    ByteReader body(reader.object().body, "the signature");
    if (body.array<sizeof(Fingerprint)>() != signer.fingerprint() ||
        reader.object().scheme != signer.scheme().name()) {
        throw Error(Fault::bad_input, "the signature is not by the given key",
                    "check whose public key it is; until then, do not trust the file");
    }
    signature_ = to_bytes(body.rest());
}

bool SignatureReader::matches(Source& message, Progress& progress) const {
    return verifier_.verify(message_digest(message, progress), signature_);
}

} // namespace pkx
