// What a key may need from outside.
#pragma once

#include "containers/age/plugin_channel.hpp"
#include "core/error.hpp"

#include <functional>
#include <memory>

namespace pkx {

/// Whether a passphrase is the right one.
using PassphraseTest = std::function<bool(ByteView)>;

/// The person who runs pkx. Several threads may call at once.
class KeyHost {
public:
    virtual ~KeyHost() = default;

    /// `prompt` is as in "Passphrase for alice.key".
    [[nodiscard]] virtual SecretBytes ask_passphrase(const std::string& prompt) = 0;
    /// Offers passphrases until one passes, or there are no more.
    [[nodiscard]] virtual bool find_passphrase(const std::string& prompt,
                                               const PassphraseTest& passes) {
        return passes(ask_passphrase(prompt));
    }

    /// Runs one of the plugin protocol's state machines. Only one plugin runs at a time.
    [[nodiscard]] virtual std::unique_ptr<age::PluginChannel>
    start_plugin(const std::string& program, std::string_view /*machine*/) {
        throw Error(Fault::usage, "the key needs " + program + ", and no plugin can run here",
                    "use another key");
    }
};

/// The host must outlive the keys that are read in this context.
struct KeyContext {
    std::string name; ///< of the key's file, for prompts and errors
    KeyHost& host;
    std::size_t files = 1; ///< the most that a recipient will be asked to wrap
};

} // namespace pkx
