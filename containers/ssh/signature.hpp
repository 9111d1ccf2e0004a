// OpenSSH's detached signatures (its PROTOCOL.sshsig), in the namespace "file".
#pragma once

#include "core/progress.hpp"
#include "formats/ssh/secret_key.hpp"

namespace pkx::ssh {

void write_signature(const SecretKey& key, Source& message, Sink& out,
                     Progress& progress = Progress::ignored());

class SignatureReader {
public:
    /// A bad-input Error unless the signature names one of these signers, and the namespace.
    SignatureReader(Source& file, std::span<const PublicKey> accepted);

    [[nodiscard]] const PublicKey& signer() const { return *signer_; }

    [[nodiscard]] bool matches(Source& message, Progress& progress = Progress::ignored()) const;

private:
    std::optional<PublicKey> signer_;
    std::string message_hash_;
    std::string algorithm_;
    Bytes signature_;
};

/// For a signature, in any format, whose key is not among those accepted.
[[nodiscard]] Error unknown_signer(std::size_t accepted);

} // namespace pkx::ssh
