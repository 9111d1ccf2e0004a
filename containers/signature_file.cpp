#include "containers/signature_file.hpp"

#include "containers/ssh/signature.hpp"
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

SignatureReader::SignatureReader(Source& file, const Signers& accepted) {
    PeekSource source(file);
    const FileKind kind = kind_of(source);
    if (kind == FileKind::ssh_signature) {
        read_ssh(source, accepted);
    } else if (is_pkx_object(kind)) {
        read_own(source, accepted);
    } else {
        throw wrong_kind(source, "a signature");
    }
}

void SignatureReader::read_ssh(Source& file, const Signers& accepted) {
    const ssh::SignatureReader signature(file, accepted.ssh_keys());
    matches_ = std::bind_front(&ssh::SignatureReader::matches, signature);
    fingerprint_ = signature.signer().fingerprint();
}

void SignatureReader::read_own(Source& file, const Signers& accepted) {
    const EnvelopeReader reader(file, {signature_type});
    ByteReader body(reader.object().body, "the signature");
    const std::vector<PublicKey>& keys = accepted.own_keys();
    const auto signer =
        std::ranges::find(keys, body.array<sizeof(Fingerprint)>(), &PublicKey::fingerprint);
    if (signer == keys.end() || reader.object().scheme != signer->scheme().name()) {
        if (accepted.has_own_key()) throw ssh::unknown_signer(keys.size());
        throw Error(Fault::bad_input, "it is in pkx's own format, which an SSH key cannot check",
                    "give the signer's pkx public key; until then, do not trust the file");
    }
    matches_ = [verifier = std::make_shared<Verifier>(*signer),
                signature = to_bytes(body.rest())](Source& message, Progress& progress) {
        return verifier->verify(message_digest(message, progress), signature);
    };
    fingerprint_ = to_hex(signer->fingerprint());
}

} // namespace pkx
