// A sequence of Diffie-Hellman keys from one message: the list of g^k, whose keys hash each A^k.
// See section 4 of "Practical Cryptography in High Dimensional Tori".
#pragma once

#include "protocols/agree/message.hpp"

namespace pkx::agree {

using Key = Secret<struct AgreedKeyRole>;
using Keys = std::vector<Key>;

/// What the keys are bound to, beside the receiver's key.
struct Terms {
    std::string purpose; ///< not sent: the receiver must name the same
    const SecretKey* signer = nullptr;
};

struct Offer {
    Message message;
    Keys keys;
};

[[nodiscard]] Offer send(const PublicKey& key, std::size_t count, Rng& rng, const Terms& terms = {},
                         Progress& progress = Progress::ignored());

/// A bad-input Error unless the keys are confirmed to be the sender's, and any signature is good.
/// Whether that is a sender to trust is for the caller to judge.
[[nodiscard]] Keys receive(const SecretKey& key, const Message& message,
                           std::string_view purpose = {}, Progress& progress = Progress::ignored());

/// For unconfirmed_type. An altered list gives unrelated keys, and no Error.
[[nodiscard]] Keys receive_unconfirmed(const SecretKey& key, const KeyedList& list,
                                       Progress& progress = Progress::ignored());

} // namespace pkx::agree
