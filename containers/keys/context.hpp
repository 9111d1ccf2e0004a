// What a key may need from outside.
#pragma once

#include "core/secret.hpp"

namespace pkx {

/// The person who runs pkx. Several threads may call at once.
class KeyHost {
public:
    virtual ~KeyHost() = default;

    /// `prompt` is as in "Passphrase for alice.key".
    [[nodiscard]] virtual SecretBytes ask_passphrase(const std::string& prompt) = 0;
};

/// The host must outlive the keys that are read in this context.
struct KeyContext {
    std::string name; ///< of the key's file, for prompts and errors
    KeyHost& host;
    std::size_t files = 1; ///< the most that a recipient will be asked to wrap
};

} // namespace pkx
