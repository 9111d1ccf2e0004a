// A small PEM block with any label, and the headers of RFC 1421 that old RSA keys have.
#pragma once

#include "core/io.hpp"

#include <map>

namespace pkx::ssh {

struct PemBlock {
    /// The first block of a text of at most 1 MiB. Blank lines and # comments may stand around it,
    /// and certificates after it.
    explicit PemBlock(Source& source);

    std::string label; ///< what follows BEGIN and END
    std::map<std::string, std::string> headers;
    Buffer bytes;
};

} // namespace pkx::ssh
