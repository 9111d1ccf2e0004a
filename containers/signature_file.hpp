// A detached signature. pkx writes its own as an object, and reads OpenSSH's too.
#pragma once

#include "containers/signers.hpp"
#include "formats/envelope.hpp"

#include <functional>

namespace pkx {

void write_signature(const SecretKey& key, Source& message, Format format, Sink& out, Rng& rng,
                     Progress& progress = Progress::ignored());

class SignatureReader {
public:
    /// A bad-input Error unless the signature names one of these signers.
    SignatureReader(Source& file, const Signers& accepted);

    [[nodiscard]] bool matches(Source& message, Progress& progress = Progress::ignored()) const {
        return matches_(message, progress);
    }
    /// The signer's, as the signature's own format spells it.
    [[nodiscard]] const std::string& fingerprint() const { return fingerprint_; }

private:
    void read_own(Source& file, const Signers& accepted);
    void read_ssh(Source& file, const Signers& accepted);

    std::function<bool(Source&, Progress&)> matches_;
    std::string fingerprint_;
};

} // namespace pkx
