// A detached signature. pkx writes its own as an object, and reads OpenSSH's too.
#pragma once

#include "formats/envelope.hpp"
#include "formats/ssh/public_key.hpp"
#include "schemes/keys.hpp"

#include <functional>
#include <variant>

namespace pkx {

void write_signature(const SecretKey& key, Source& message, Format format, Sink& out, Rng& rng,
                     Progress& progress = Progress::ignored());

using SignerKey = std::variant<PublicKey, ssh::PublicKey>;

class SignatureReader {
public:
    /// A bad-input Error unless the signature names this signer.
    SignatureReader(Source& file, const SignerKey& signer);

    [[nodiscard]] bool matches(Source& message, Progress& progress = Progress::ignored()) const {
        return matches_(message, progress);
    }
    /// The signer's, as the signature's own format spells it.
    [[nodiscard]] const std::string& fingerprint() const { return fingerprint_; }

private:
    void read_own(Source& file, const PublicKey& signer);
    void read_ssh(Source& file, const ssh::PublicKey& signer);

    std::function<bool(Source&, Progress&)> matches_;
    std::string fingerprint_;
};

} // namespace pkx
