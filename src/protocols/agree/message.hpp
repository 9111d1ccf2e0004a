// The one message of a key agreement.
#pragma once

#include "protocols/keyed_list.hpp"

#include <optional>

namespace pkx::agree {

/// A bare KeyedList, which is read but no longer written.
constexpr std::string_view unconfirmed_type = "key-agreement";
constexpr std::string_view confirmed_type = "confirmed-agreement";
constexpr std::string_view signed_type = "signed-agreement";

struct Signature {
    PublicKey sender;
    Bytes bytes;
};

struct Message {
    /// `type` is confirmed_type or signed_type.
    [[nodiscard]] static Message decode(std::string_view type, const Scheme& scheme, ByteView body);
    [[nodiscard]] SecretBytes encode() const;
    [[nodiscard]] std::string_view type() const { return signature ? signed_type : confirmed_type; }

    KeyedList list;
    Digest confirmation{};
    std::optional<Signature> signature;
};

} // namespace pkx::agree
