// One holder's share of one file, on its way to whoever opens that file.
#pragma once

#include "containers/custody.hpp"

namespace pkx {

/// A share object. It is secret, so it travels as the plaintext of an encrypted file.
void write_share(const Custody& custody, const Share& share, Sink& out);

/// The identity that gives a share object's share. A bad-input Error unless it is one of this
/// file's.
[[nodiscard]] std::unique_ptr<Identity> read_share(const Custody& custody, Source& source);

} // namespace pkx
