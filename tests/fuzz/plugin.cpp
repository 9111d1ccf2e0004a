// Both conversations with a plugin that may say anything. It needs no seeds: most inputs are read
// as a list of commands, spelled from the protocol's own words.
#include "containers/keys/plugin.hpp"

#include "fuzz/fuzzer.hpp"
#include "support/keys.hpp"
#include "support/plugin.hpp"

namespace pkx::fuzz {
namespace {

constexpr std::array commands{"recipient-stanza", "file-key",       "labels", "msg",   "confirm",
                              "request-public",   "request-secret", "error",  "other", "done"};
constexpr std::array words{"0",        "0",        "0",           "1",      "00",
                           "eWVz",     "X25519",   "postquantum", "scrypt", "pkx",
                           "identity", "internal", "recipient",   "stanza", "="};
constexpr std::array typed{"1", "2", "", "1234"};

/// Each command takes a byte for its type, one for its shape, and then its arguments and body.
std::string script_from(ByteView input) {
    const auto next = [&]() -> std::size_t {
        if (input.empty()) return 0;
        return std::exchange(input, input.subspan(1))[0];
    };
    std::string script;
    while (!input.empty()) {
        age::Stanza command{commands[next() % commands.size()]};
        const std::size_t shape = next();
        while (command.arguments.size() < shape % 4) {
            command.arguments.emplace_back(words[next() % words.size()]);
        }
        command.body.resize(std::array{0, 1, 16, 48}[shape / 4 % 4]);
        if (!command.body.empty()) command.body[0] = static_cast<std::uint8_t>(next());
        script += command.text();
    }
    return script + "-> done\n\n";
}

/// Whatever a plugin says, pkx sends only well-formed stanzas.
void require_well_formed(std::string_view sent) {
    MemorySource bytes(bytes_of(sent));
    try {
        for (PeekSource lines(bytes); !lines.peek(1).empty();) {
            (void)age::read_stanza(lines, SIZE_MAX);
        }
    } catch (const Error&) {
        require(false);
    }
}

/// And a file that it agrees to write has a header that it can read.
void require_readable(ByteView file) {
    MemorySource bytes(file);
    PeekSource source(bytes);
    try {
        (void)read_encrypted_file(source);
    } catch (const Error&) {
        require(false);
    }
}

} // namespace

void consume(ByteView input) {
    if (input.size() < 2) return;
    const unsigned mode = input[0];
    const ByteView rest = input.subspan(2);
    test::ScriptedHost host;
    host.bytes_at_once = input[1] + 1U;
    for (unsigned i = 0; i < 4; ++i) host.answers.emplace_back(typed[input[1] >> 2 * i & 3]);
    // A raw input may also break off, or go wrong, in the middle of a true conversation.
    const std::size_t spelled = mode / 4 % 4 == 0 ? rest.size() / 2 : rest.size();
    std::string& script = host.scripts["age-plugin-fuzz"] = script_from(rest.first(spelled));
    if (spelled < rest.size()) {
        script.resize(rest[spelled] * script.size() / 256);
        script += text_of(rest.subspan(spelled + 1));
    }

    const Identities identity = only(age::plugin_identity("fuzz", {"", host}));
    Rng rng = fixed_rng();
    try {
        if (mode % 2 == 0) {
            const FileFormat format{mode / 2 % 2 == 0 ? Container::pkx : Container::age};
            require_readable(test::encrypted({test::recipients_of(identity), format}, {}, rng));
        } else {
            (void)identity[0]->unwrap_age({{"fuzz"}}, Progress::ignored());
        }
    } catch (const Error&) {
        require_well_formed(host.sent);
        throw;
    }
    require_well_formed(host.sent);
    require(script.find("-> done") != std::string::npos);
}

} // namespace pkx::fuzz
