#include "containers/signature_file.hpp"

#include "containers/ssh/signature.hpp"
#include "containers/ssh/signing_half.hpp"
#include "core/codec.hpp"
#include "formats/kind.hpp"
#include "formats/types/types.hpp"
#include "schemes/signature.hpp"
#include "stream/message_digest.hpp"

namespace pkx {

void write_signature(const SecretKey& key, Source& message, Format format, Sink& out, Rng& rng,
                     Progress& progress) {
    const Signer signer(key);
    ByteWriter body;
    body.raw(key.fingerprint()).raw(signer.sign(message_digest(message, progress), rng));
    write_object(out, format, {signature_type, key.scheme().name(), body.view()});
}

SignatureReader::SignatureReader(Source& file, const SignerKey& signer) {
    PeekSource source(file);
    const auto* own = std::get_if<PublicKey>(&signer);
    const FileKind kind = kind_of(source);
    if (kind == FileKind::ssh_signature) {
        read_ssh(source,
                 own != nullptr ? ssh::signing_half(*own) : std::get<ssh::PublicKey>(signer));
    } else if (own != nullptr) {
        read_own(source, *own);
    } else if (is_pkx_object(kind)) {
        throw Error(Fault::bad_input, "it is in pkx's own format, which an SSH key cannot check",
                    "give the signer's pkx public key; until then, do not trust the file");
    } else {
        throw wrong_kind(source, "a signature");
    }
}

void SignatureReader::read_ssh(Source& file, const ssh::PublicKey& signer) {
    matches_ = std::bind_front(&ssh::SignatureReader::matches, ssh::SignatureReader(file, signer));
    fingerprint_ = signer.fingerprint();
}

void SignatureReader::read_own(Source& file, const PublicKey& signer) {
    const EnvelopeReader reader(file, {signature_type});
    ByteReader body(reader.object().body, "the signature");
    if (body.array<sizeof(Fingerprint)>() != signer.fingerprint() ||
        reader.object().scheme != signer.scheme().name()) {
        throw Error(Fault::bad_input, "the signature is not by the given key",
                    "check whose public key it is; until then, do not trust the file");
    }
    matches_ = [verifier = std::make_shared<Verifier>(signer),
                signature = to_bytes(body.rest())](Source& message, Progress& progress) {
        return verifier->verify(message_digest(message, progress), signature);
    };
    fingerprint_ = to_hex(signer.fingerprint());
}

} // namespace pkx
