// All that the plugin protocol needs from outside.
#pragma once

#include "core/io.hpp"

namespace pkx::age {

/// A running plugin, which ends when this does, and the person whom it may address. A failure is a
/// system Error. Text comes from the plugin as it is, and may hold any bytes.
class PluginChannel {
public:
    virtual ~PluginChannel() = default;

    /// What a plugin no longer reads is dropped: its last words, or its silence, will tell why.
    virtual void send(ByteView bytes) = 0;
    /// Waits for at least one byte. Zero means that no more will come.
    [[nodiscard]] virtual std::size_t receive(MutableByteView out) = 0;

    virtual void tell(std::string_view message) = 0;
    /// One line; nothing if there is nobody to ask, or they decline.
    [[nodiscard]] virtual std::optional<SecretBytes> ask(std::string_view question) = 0;
    /// The same, without showing what is typed.
    [[nodiscard]] virtual std::optional<SecretBytes> ask_secret(std::string_view question) = 0;
};

} // namespace pkx::age
