// A sequence of Diffie-Hellman keys from one message: the list of g^k, whose keys hash each A^k.
// See section 4 of "Practical Cryptography in High Dimensional Tori".
#pragma once

#include "protocols/keyed_list.hpp"

namespace pkx::agree {

constexpr std::string_view message_type = "key-agreement";

using Key = Secret<struct AgreedKeyRole>;
using Keys = std::vector<Key>;

struct Offer {
    KeyedList message;
    Keys keys;
};

[[nodiscard]] Offer send(const PublicKey& key, std::size_t count, Rng& rng,
                         Progress& progress = Progress::ignored());

/// Every key depends on the whole message, so an altered one shares no key with the original.
[[nodiscard]] Keys receive(const SecretKey& key, const KeyedList& message,
                           Progress& progress = Progress::ignored());

} // namespace pkx::agree
