#include "cli/keys/recipients.hpp"

#include "cli/io/terminal.hpp"
#include "formats/key_line.hpp"
#include "formats/types/types.hpp"
#include "stream/payload.hpp"

#include <filesystem>
#include <set>

namespace pkx::cli {
namespace {

/// The secret key is what will have to open the file, so it is the authority: a stale default.pub
/// beside it would make files that nobody can read.
PublicKey default_public_key(const Arguments& arguments) {
    const std::string path = default_key_stem() + ".pub";
    const bool has_public = std::filesystem::exists(path);
    if (!has_public) return load_secret_key(arguments).public_key();
    PublicKey key = load_public_key(path);
    if (!has_default_key()) return key;
    Input secret(default_key_path());
    if (fingerprint_of(SecretKeyFile(secret).key) != key.fingerprint()) {
        throw Error(Fault::usage, path + " does not belong to the default secret key",
                    "rebuild it: pkx pubkey --force -o " + shell_quoted(path));
    }
    return key;
}

} // namespace

std::vector<Option> recipient_options() {
    return {
        {"recipient", 'r', "PUB", "Encrypt to this public key, a file or a line; may be repeated",
         Offer::files, true},
        {"recipients-file", 'R', "LIST", "Encrypt to each one-line key in LIST; may be repeated",
         Offer::files, true},
        {"passphrase", 'p', "", "Encrypt with a passphrase"},
    };
}

NewCiphertext::NewCiphertext(FileKey key, const Header& header, Sink& out, Format format)
    : file_key_(std::move(key)), header_(header.encode()),
      object_(ciphertext_type, payload_scheme, header_), writer_(out, format, object_) {}

Recipients::Recipients(const Arguments& arguments, std::string_view passphrase_option)
    : passphrases_(arguments, passphrase_option),
      wants_passphrase_(arguments.has("passphrase") || passphrases_.is_given()) {
    std::set<std::string> seen;
    for (const std::string& name : arguments.values("recipient")) {
        if (!seen.insert(name).second) continue;
        add(load_public_key(name), name.starts_with(key_line_start) ? "-r" : name, arguments);
    }
    for (const std::string& path : arguments.values("recipients-file")) {
        Input list(path);
        const auto keys = concerning(list.name(), [&] { return read_recipient_list(list); });
        if (keys.empty()) {
            throw Error(Fault::usage, list.name() + ": the list of recipients is empty",
                        "add a line from 'pkx pubkey --line' for each recipient");
        }
        for (const PublicKey& key : keys) add(key, list.name(), arguments);
    }
    if (keys_.empty() && !wants_passphrase_) {
        add(default_public_key(arguments), "the default key", arguments);
        note("encrypting to your default key, " + default_key_stem() + ".pub");
    }
    require_even_strength(arguments);
}

void Recipients::add(const PublicKey& key, const std::string& name, const Arguments& arguments) {
    if (includes(key.fingerprint())) return;
    if (keys_.size() == most_recipients) throw too_many_recipients();
    concerning(name, [&] {
        key.scheme().require(Use::encrypt);
        require_strength(key.scheme(), arguments);
        keys_.emplace_back(key);
    });
}

void Recipients::require_even_strength(const Arguments& arguments) const {
    if (arguments.has("allow-weak")) return;
    if (wants_passphrase_ && !keys_.empty()) {
        throw Error(Fault::usage,
                    "a passphrase beside keys makes the file as weak as the passphrase",
                    "use keys or a passphrase, or add --allow-weak");
    }
    const auto hedges = [](const Encapsulator& recipient) {
        return recipient.key().scheme().info().quantum_hedge;
    };
    const auto strong = std::ranges::find_if(keys_, hedges);
    const auto classical = std::ranges::find_if_not(keys_, hedges);
    if (strong != keys_.end() && classical != keys_.end()) {
        throw Error(Fault::usage,
                    classical->key().scheme().name() +
                        " is not quantum-resistant, so it would undo " +
                        strong->key().scheme().name(),
                    "give every recipient a cs-smes key, or add --allow-weak");
    }
}

void Recipients::prepare() {
    if (!wants_passphrase_) return;
    Rng rng = Rng::system();
    passphrase_.emplace(passphrases_.create(), Argon2Parameters::with_fresh_salt(rng));
}

bool Recipients::includes(const Fingerprint& key) const {
    return std::ranges::any_of(
        keys_, [&](const Encapsulator& recipient) { return recipient.key().fingerprint() == key; });
}

NewCiphertext Recipients::begin(Sink& out, Format format, Rng& rng) const {
    auto file_key = rng.draw<FileKey>();
    const Header header(file_key, keys_, rng, wants_passphrase_ ? &passphrase_.value() : nullptr);
    return {std::move(file_key), header, out, format};
}

} // namespace pkx::cli
