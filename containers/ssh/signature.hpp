// OpenSSH's detached signatures (its PROTOCOL.sshsig), in the namespace "file".
#pragma once

#include "core/progress.hpp"
#include "formats/ssh/secret_key.hpp"

namespace pkx::ssh {

void write_signature(const SecretKey& key, Source& message, Sink& out,
                     Progress& progress = Progress::ignored());

class SignatureReader {
public:
    /// A bad-input Error unless the signature names this signer and the namespace.
    SignatureReader(Source& file, PublicKey signer);

    [[nodiscard]] bool matches(Source& message, Progress& progress = Progress::ignored()) const;

private:
    PublicKey signer_;
    std::string message_hash_;
    std::string algorithm_;
    Bytes signature_;
};

} // namespace pkx::ssh
