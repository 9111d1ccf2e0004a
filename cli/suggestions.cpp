#include "cli/suggestions.hpp"

#include "core/spelling.hpp"

#include <algorithm>
#include <cctype>

namespace pkx::cli {
namespace {

using Names = std::vector<std::string>;

struct Synonyms {
    std::string_view meaning; ///< a command, and perhaps an option of it
    std::string_view words;   ///< each between spaces; many are those of age, gpg and ssh-keygen
};

constexpr Synonyms synonyms[] = {
    {"keygen", " gen generate genkey gen-key generate-key key keys keypair new init create "},
    {"keygen --rotate", " rotate "},
    {"pubkey", " public public-key export recipient y "},
    {"passwd", " password passphrase change-passphrase protect "},
    {"encrypt", " e seal lock symmetric "},
    {"decrypt", " d open unseal unlock unencrypt cat view read restore "},
    {"decrypt --check", " check test "},
    {"decrypt --salvage", " salvage recover repair "},
    {"rekey", " reencrypt re-encrypt recrypt rewrap rotate updatekeys revoke "},
    {"sign", " signature detach-sign "},
    {"verify", " check validate "},
    {"inspect", " info show describe fingerprint list-packets "},
    {"convert", " armor armour dearmor enarmor "},
    {"schemes", " list ls algorithms ciphers "},
    {"bench", " speed "},
    {"--version", " version v "},
    {"receive", " recv "},
    {"count", " result results tally "},
};

std::string question(const Names& names) {
    std::string text;
    for (const std::string& name : names) text += (text.empty() ? "" : " or ") + quote(name);
    return "did you mean " + text + "? ";
}

/// Those that `word` is short for, or else the nearest misspelled one.
std::string nearest(const std::string& word, std::span<const std::string> known) {
    const std::size_t dashes = std::min(word.find_first_not_of('-'), word.size());
    Names started;
    Names alike;
    for (const std::string& name : known) {
        if (word.size() > dashes && name.starts_with(word)) started.push_back(name);
        // Two changes turn a short word into almost any other.
        if (word.size() > dashes + 4 || name.starts_with(word.substr(0, dashes + 1))) {
            alike.push_back(name);
        }
    }
    return started.empty() ? did_you_mean(word, alike) : question(started);
}

Names meanings_of(const std::string& word, const Command& parent) {
    Names found;
    for (const auto& [meaning, words] : synonyms) {
        if (words.find(' ' + word + ' ') == std::string_view::npos) continue;
        const std::string_view name = meaning.substr(0, meaning.find(' '));
        const bool is_offered =
            name == "--version" ? parent.name == "pkx"
                                : std::ranges::count(parent.subcommands, name, &Command::name) != 0;
        if (is_offered) found.emplace_back(meaning);
    }
    for (const Command& child : parent.subcommands) {
        if (child.name == word) return {word};
    }
    if (!found.empty()) return found;
    for (const Command& child : parent.subcommands) {
        if (std::ranges::count(child.subcommands, word, &Command::name) != 0) {
            found.push_back(std::string(child.name) + ' ' + word);
        }
    }
    return found;
}

} // namespace

std::string suggest_command(const std::string& word, const Command& parent) {
    std::string bare = word.substr(std::min(word.find_first_not_of('-'), word.size()));
    std::ranges::transform(bare, bare.begin(), [](unsigned char c) { return std::tolower(c); });
    if (const Names meanings = meanings_of(bare, parent); !meanings.empty())
        return question(meanings);
    if (word.starts_with('-')) return "options go after the command; ";
    Names known;
    for (const Command& child : parent.subcommands) {
        if (bare.starts_with(child.name)) return question({std::string(child.name)});
        known.emplace_back(child.name);
    }
    return nearest(bare, known);
}

std::string suggest_option(const std::string& word, std::span<const std::string> known) {
    return nearest(word, known);
}

} // namespace pkx::cli
