#include "containers/ssh/signature.hpp"

#include "containers/ssh/rsa.hpp"
#include "core/spelling.hpp"
#include "formats/armor.hpp"
#include "formats/ssh/pem.hpp"
#include "formats/ssh/wire.hpp"
#include "stream/plain_digest.hpp"

#include <sodium.h>

namespace pkx::ssh {
namespace {

constexpr std::string_view signature_label = "SSH SIGNATURE";
constexpr std::string_view signature_magic = "SSHSIG";
constexpr std::uint32_t signature_version = 1;
constexpr std::string_view file_namespace = "file";
constexpr const char* sha256 = "sha256";
constexpr const char* sha512 = "sha512";
constexpr std::string_view rsa_with_sha256 = "rsa-sha2-256";
constexpr std::string_view rsa_with_sha512 = "rsa-sha2-512";

/// The namespace, a reserved field and the hash, which both the file and what is signed hold.
WireWriter& write_context(WireWriter& fields, std::string_view hash) {
    return fields.text(file_namespace).text("").text(hash);
}

Bytes signed_data(Source& message, std::string_view hash, Progress& progress) {
    WireWriter fields;
    write_context(fields.raw(bytes_of(signature_magic)), hash);
    const auto width = hash == sha256 ? Sha2::Width::bits_256 : Sha2::Width::bits_512;
    return fields.string(plain_digest(width, message, progress)).bytes();
}

Bytes sign_data(const SecretKey& key, ByteView data) {
    if (key.public_key.is_rsa()) {
        return WireWriter().text(rsa_with_sha512).string(Rsa(key).sign(data, sha512)).bytes();
    }
    Bytes signature(crypto_sign_BYTES);
    crypto_sign_detached(signature.data(), nullptr, data.data(), data.size(), key.expanded.data());
    return WireWriter().text(ed25519_type).string(signature).bytes();
}

Error unsupported(const std::string& what) {
    return {
        Fault::bad_input, "the SSH signature has " + what + ", which pkx does not accept",
        "ask for a new one from 'ssh-keygen -Y sign -n file'; until then, do not trust the file"};
}

} // namespace

void write_signature(const SecretKey& key, Source& message, Sink& out, Progress& progress) {
    key.public_key.require_strength();
    WireWriter fields;
    fields.raw(bytes_of(signature_magic)).u32(signature_version).string(key.public_key.encoding());
    write_context(fields, sha512).string(sign_data(key, signed_data(message, sha512, progress)));
    ArmorSink armor(out, {std::string(signature_label)});
    armor.write(fields.bytes());
    armor.finish();
}

Error unknown_signer(std::size_t accepted) {
    return {Fault::bad_input,
            accepted > 1 ? "the signature is by none of the given keys"
                         : "the signature is not by the given key",
            "check whose public key it is; until then, do not trust the file"};
}

SignatureReader::SignatureReader(Source& file, std::span<const PublicKey> accepted) {
    const PemBlock block(file);
    WireReader fields(block.bytes.view(), "the SSH signature");
    if (block.label != signature_label ||
        text_of(fields.raw(signature_magic.size())) != signature_magic) {
        throw damaged("the SSH signature is damaged at its start");
    }
    if (const std::uint32_t version = fields.u32(); version != signature_version) {
        throw unsupported("version " + std::to_string(version));
    }
    const auto found = std::ranges::find(accepted, to_bytes(fields.string()), &PublicKey::encoding);
    if (found == accepted.end()) throw unknown_signer(accepted.size());
    signer_ = *found;
    if (const std::string_view name = fields.text(); name != file_namespace) {
        throw unsupported("the namespace " + quote(name) + " and not 'file'");
    }
    fields.string(); // reserved, and to be ignored
    message_hash_ = fields.text();
    if (message_hash_ != sha256 && message_hash_ != sha512) {
        throw unsupported("the hash " + quote(message_hash_));
    }
    WireReader inner(fields.string(), "the SSH signature");
    algorithm_ = inner.text();
    signature_ = to_bytes(inner.string());
    inner.finish();
    fields.finish();
    if (signer().is_rsa() ? algorithm_ != rsa_with_sha256 && algorithm_ != rsa_with_sha512
                          : algorithm_ != ed25519_type) {
        throw unsupported("the algorithm " + quote(algorithm_));
    }
}

bool SignatureReader::matches(Source& message, Progress& progress) const {
    const Bytes data = signed_data(message, message_hash_, progress);
    if (signer().is_rsa()) {
        return Rsa(signer()).verify(data, algorithm_ == rsa_with_sha256 ? sha256 : sha512,
                                    signature_);
    }
    return signature_.size() == crypto_sign_BYTES &&
           crypto_sign_verify_detached(signature_.data(), data.data(), data.size(),
                                       signer().point().data()) == 0;
}

} // namespace pkx::ssh
