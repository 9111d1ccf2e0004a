#include "containers/age/plugin_protocol.hpp"

#include "core/spelling.hpp"
#include "formats/base64.hpp"
#include "formats/text.hpp"

namespace pkx::age {
namespace {

constexpr std::size_t most_plugin_bytes = 1 * MiB;
constexpr std::size_t most_plugin_commands = 1024;
constexpr std::string_view only_file = "0";

Error plugin_failure(const std::string& program, const std::string& what) {
    return {Fault::system, program + ' ' + what,
            "check that it is an age plugin, that it is up to date, and that its device is there"};
}

/// A plugin always has more to say until it is done, so here the end is an Error.
class PluginOutput final : public Source {
public:
    PluginOutput(PluginChannel& channel, const std::string& program)
        : channel_(channel), program_(program) {}

    std::size_t read_available(MutableByteView out) override {
        if (left_ == 0) throw plugin_failure(program_, "is past the limit of 1 MiB of output");
        const std::size_t size = channel_.receive(out.first(std::min(out.size(), left_)));
        if (size == 0) throw plugin_failure(program_, "ended before it had finished");
        left_ -= size;
        return size;
    }
    std::size_t read(MutableByteView out) override {
        for (MutableByteView rest = out; !rest.empty();) rest = rest.subspan(read_available(rest));
        return out.size();
    }

private:
    PluginChannel& channel_;
    const std::string& program_;
    std::size_t left_ = most_plugin_bytes;
};

/// What the two state machines share. pkx speaks in the first phase, and answers in the second.
class Conversation {
public:
    Conversation(PluginChannel& channel, const PluginKey& key, Rng& rng)
        : channel_(channel), program_(key.program), output_(channel, program_), lines_(output_) {
        send({key.is_identity ? "add-identity" : "add-recipient", {key.spelling}});
        // Grease, which keeps plugins in the habit of passing over what they do not know.
        send({"grease-" + std::to_string(rng.u64())});
    }

    void send(const Stanza& command) { channel_.send(bytes_of(command.text())); }

    /// Ends the first phase, and runs the second. `take` gets each command that only one machine
    /// has, and says whether it knows it.
    template <class Take>
    void listen(const Take& take) {
        send({"done"});
        for (std::size_t count = 0; count < most_plugin_commands; ++count) {
            const Stanza command = next_command();
            if (command.type == "done") return;
            send(take(command) ? Stanza{"ok"} : answer(command));
        }
        throw plugin_failure(program_, "is past the limit of 1,024 commands");
    }

    void require(bool holds, const Stanza& command) const {
        if (holds) return;
        throw plugin_failure(program_, "broke the plugin protocol in " + quote(command.type));
    }

private:
    Stanza next_command() {
        try {
            return read_stanza(lines_, SIZE_MAX);
        } catch (const Error& error) {
            if (error.fault() != Fault::bad_input) throw;
            // It is not quoted, since it could hold a key.
            throw plugin_failure(program_, "sent something that is not the plugin protocol");
        }
    }

    Stanza answer(const Stanza& command) {
        const std::string_view text = text_of(command.body);
        if (command.type == "msg") {
            channel_.tell(text);
            return {"ok"};
        }
        if (command.type == "request-public") return reply_with(channel_.ask(text));
        if (command.type == "request-secret") return reply_with(channel_.ask_secret(text));
        if (command.type == "confirm") return confirm(command);
        if (command.type != "error") return {"unsupported"};
        // With one key and one file, any error settles the outcome.
        send({"ok"});
        throw reported_error(command);
    }

    static Stanza reply_with(std::optional<SecretBytes> typed) {
        return typed ? Stanza{"ok", {}, std::move(*typed)} : Stanza{"fail"};
    }

    Stanza confirm(const Stanza& command) {
        const std::size_t choices = command.arguments.size();
        require(choices == 1 || choices == 2, command);
        std::string menu;
        for (std::size_t i = 0; i < choices; ++i) {
            const auto choice = from_unpadded_base64(command.arguments[i]);
            require(choice.has_value(), command);
            menu += (i == 0 ? "Type 1 for " : ", or 2 for ") + quote(text_of(*choice));
        }
        constexpr int most_tries = 3;
        std::string question = std::string(trim(text_of(command.body))) + '\n' + menu;
        for (int tries = 0; tries < most_tries; ++tries, question = menu) {
            const auto typed = channel_.ask(question);
            if (!typed) break;
            const std::string_view choice = trim(text_of(*typed));
            if (choice == "1") return {"ok", {"yes"}};
            if (choice == "2" && choices == 2) return {"ok", {"no"}};
        }
        return {"fail"};
    }

    [[nodiscard]] Error reported_error(const Stanza& command) const {
        const std::string cause = program_ + ": " + std::string(trim(text_of(command.body)));
        const std::string culprit = command.arguments.empty() ? "" : command.arguments[0];
        if (culprit == "recipient") {
            return {Fault::bad_input, cause, "check the recipient with whoever gave it to you"};
        }
        // Plugins also blame the stanza for a wrong passphrase, so that proves no damage.
        const bool does_not_open = culprit == "identity" || culprit == "stanza";
        return {does_not_open ? Fault::wrong_key : Fault::system, cause,
                "check the plugin's key, its device and what you typed, or see its manual"};
    }

    PluginChannel& channel_;
    const std::string& program_;
    PluginOutput output_;
    PeekSource lines_;
};

} // namespace

Wrapped wrap_by_plugin(PluginChannel& channel, const PluginKey& recipient, const FileKey& key,
                       Rng& rng) {
    Conversation plugin(channel, recipient, rng);
    plugin.send({"wrap-file-key", {}, to_secret_bytes(key.view())});
    plugin.send({"extension-labels"});

    Stanzas stanzas;
    std::optional<Labels> labels;
    plugin.listen([&](const Stanza& command) {
        const std::vector<std::string>& words = command.arguments;
        if (command.type == "recipient-stanza") {
            plugin.require(words.size() >= 2 && words[0] == only_file, command);
            stanzas.push_back({words[1], {words.begin() + 2, words.end()}, command.body});
            return true;
        }
        if (command.type != "labels") return false;
        plugin.require(!labels, command);
        labels.emplace(words.begin(), words.end());
        plugin.require(labels->size() == words.size(), command);
        return true;
    });
    if (stanzas.empty()) throw plugin_failure(recipient.program, "did not wrap the file's key");
    return {std::move(stanzas), labels.value_or(Labels{})};
}

std::optional<FileKey> unwrap_by_plugin(PluginChannel& channel, const PluginKey& identity,
                                        const Stanzas& stanzas, Rng& rng) {
    Conversation plugin(channel, identity, rng);
    for (const Stanza& stanza : stanzas) {
        std::vector<std::string> words{std::string(only_file), stanza.type};
        words.insert(words.end(), stanza.arguments.begin(), stanza.arguments.end());
        plugin.send({"recipient-stanza", std::move(words), stanza.body});
    }

    std::optional<FileKey> key;
    plugin.listen([&](const Stanza& command) {
        if (command.type != "file-key") return false;
        plugin.require(!key && command.arguments.size() == 1 && command.arguments[0] == only_file &&
                           command.body.size() == FileKey::size,
                       command);
        key.emplace(ByteView(command.body).first<FileKey::size>());
        return true;
    });
    return key;
}

} // namespace pkx::age
