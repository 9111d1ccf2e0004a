#include "cli/commands/commands.hpp"
#include "cli/io/output.hpp"
#include "cli/io/paths.hpp"
#include "cli/io/progress_bar.hpp"
#include "cli/io/terminal.hpp"
#include "cli/keys/key_files.hpp"
#include "cli/keys/old_keys.hpp"
#include "cli/options.hpp"
#include "formats/key_line.hpp"
#include "schemes/registry.hpp"

#include <unistd.h>

#include <filesystem>

namespace pkx::cli {
namespace {

void make_private_folders(const std::filesystem::path& folder) {
    if (std::error_code ignored; std::filesystem::exists(folder, ignored)) return;
    const std::filesystem::path parent = folder.has_parent_path() ? folder.parent_path() : ".";
    make_private_folders(parent);
    if (mkdir(folder.c_str(), 0700) != 0 && errno != EEXIST) throw system_error("create", folder);
    sync_folder(parent);
}

std::string stem_of(const Arguments& arguments) {
    const auto name = arguments.value("output");
    if (!name) {
        const std::filesystem::path stem = default_key_stem();
        if (has_default_key()) {
            throw Error(Fault::usage,
                        "there is a default secret key already, " + default_key_path(),
                        "add --rotate to make a new one and keep the old, or name another with -o");
        }
        make_private_folders(stem.parent_path());
        return stem;
    }
    if (*name == "-" || name->ends_with('/') || descriptor_named(*name) ||
        std::filesystem::path(*name).parent_path() == "/dev") {
        throw Error(Fault::usage, "keygen writes two files, and " + *name + " cannot name them",
                    "give -o NAME, for NAME.key and NAME.pub");
    }
    const bool has_suffix = name->ends_with(".key") || name->ends_with(".pub");
    return name->substr(0, name->size() - (has_suffix ? 4 : 0));
}

const Scheme& chosen_scheme(const Arguments& arguments, const Scheme& usual) {
    const auto name = arguments.value("scheme");
    const Scheme& scheme = name ? find_scheme(*name) : usual;
    require_strength(scheme, arguments);
    return scheme;
}

/// The default scheme, unless that would take one of the old key's uses away.
const Scheme& successor_of(const Scheme& old) {
    const Scheme& usual = find_scheme(default_scheme_name);
    const auto is_served = [&](Use use) { return usual.info().serves(use); };
    return std::ranges::all_of(old.info().uses, is_served) ? usual : old;
}

/// A new pair, on disk but still without names.
class NewKeyFiles {
public:
    NewKeyFiles(const std::string& stem, Replace secret_policy, Replace public_policy)
        : stem_(stem), secret_file_(stem + ".key", Content::secret, secret_policy),
          public_file_(stem + ".pub", Content::binary, public_policy) {}

    /// An empty passphrase leaves the secret key unprotected.
    PublicKey generate(const Scheme& scheme, std::optional<Format> format, ByteView passphrase) {
        Rng rng = Rng::system();
        ProgressBar progress("generating", ProgressBar::Unit::steps);
        KeyPair keys = generate_keys(scheme, rng, progress);
        write_secret_key(secret_file_,
                         passphrase.empty() ? StoredSecretKey(std::move(keys.secret_key))
                                            : StoredSecretKey(protect(keys.secret_key, passphrase)),
                         format);
        write_object(public_file_, key_format(keys.public_key.bytes().size(), format),
                     object_of(keys.public_key));
        for (Output* file : {&secret_file_, &public_file_}) {
            file->finish();
            file->flush();
        }
        return keys.public_key;
    }

    /// The secret half is safe first, so that nobody can encrypt to a key that is lost.
    void publish() {
        for (Output* file : {&secret_file_, &public_file_}) {
            if (const auto folder = file->publish()) sync_folder(*folder);
        }
    }

    void announce(const PublicKey& key) const {
        const SchemeInfo& scheme = key.scheme().info();
        note("made " + stem_ + ".key (keep it secret, and back it up), for " + scheme.name + " (" +
             std::string(name_of(scheme.tier)) + ")");
        note("its fingerprint is " + to_hex(key.fingerprint()));
        const std::string path = stem_ + ".pub";
        const std::string line =
            "pkx pubkey --line " + shell_quoted(path.starts_with('-') ? "./" + path : path);
        note("give others " + path +
             (key.bytes().size() > small_key_bytes ? "" : ", or the line from: " + line));
    }

private:
    std::string stem_;
    Output secret_file_;
    Output public_file_;
};

bool wants_passphrase(const Arguments& arguments, const PassphraseSource& passphrases) {
    return arguments.has("passphrase") || passphrases.is_given();
}

void make_pair(const Arguments& arguments) {
    const Scheme& scheme = chosen_scheme(arguments, find_scheme(default_scheme_name));
    const std::optional<Format> format = chosen_format(arguments);
    PassphraseSource passphrases(arguments);
    NewKeyFiles files(stem_of(arguments), replace_policy(arguments), replace_policy(arguments));
    const bool is_protected = wants_passphrase(arguments, passphrases);
    const PublicKey key =
        files.generate(scheme, format, is_protected ? passphrases.create() : SecretBytes());
    files.publish();
    files.announce(key);
}

void remove_durably(const std::string& path) {
    if (unlink(path.c_str()) != 0 && errno != ENOENT) throw system_error("remove", path);
    sync_folder(folder_of(path));
}

/// Wherever it stops, the old key is on disk, and default.pub is default.key's or is absent.
void rotate(const Arguments& arguments) {
    require_at_most_one(arguments, "rotate", "output");
    if (!has_default_key()) {
        throw Error(Fault::usage, "there is no default key to rotate", "leave out --rotate");
    }
    const std::string stem = default_key_stem();
    // A link may lead to a safer place, from which the old key must not be copied.
    constexpr const char* if_linked =
        "make a key with -o, link it as the default key, and link the old one into the folder "
        "old beside that";
    if (std::error_code ignored; std::filesystem::is_symlink(stem + ".key", ignored)) {
        throw Error(Fault::usage, stem + ".key is a link", if_linked);
    }
    Input old_file(stem + ".key");
    old_file.require_rewritable(if_linked);
    const SecretKeyFile old(old_file);
    old.require_only_key();
    const Scheme& scheme = chosen_scheme(arguments, successor_of(scheme_of(old.key)));
    const std::optional<Format> format = chosen_format(arguments);
    PassphraseSource passphrases(arguments);
    NewKeyFiles files(stem, Replace::own_input, Replace::other_files);

    const bool was_protected = std::holds_alternative<ProtectedKey>(old.key);
    if (was_protected) note("the old key has a passphrase, so the new one gets one");
    const bool is_protected = was_protected || wants_passphrase(arguments, passphrases);
    const PublicKey key =
        files.generate(scheme, format, is_protected ? passphrases.create() : SecretBytes());

    make_private_folders(old_keys_folder());
    const std::string kept = keep_old_key(old);
    remove_durably(follow_links(stem + ".pub"));
    files.publish();
    files.announce(key);
    note("kept the old key as " + kept + ", and will still decrypt with it");
    if (is_protected && !was_protected) {
        note("that has no passphrase; to give it one: pkx passwd " + shell_quoted(kept));
    }
}

void run_keygen(const Arguments& arguments) {
    if (arguments.has("rotate")) return rotate(arguments);
    make_pair(arguments);
}

} // namespace

Command keygen_command() {
    return {
        .name = "keygen",
        .summary = "Make a key pair",
        .description = {"Writes the secret key to NAME.key, readable only by you, and the public "
                        "key to NAME.pub. Without -o it makes your default key, "
                        "$XDG_CONFIG_HOME/pkx/default, which other commands use when no key is "
                        "named. An existing secret key is never replaced.",
                        "Nothing encrypted to a key can be opened without its secret half. Back "
                        "it up. With -p at a terminal, an empty answer has pkx make a passphrase "
                        "of 125 random bits.",
                        "--rotate makes a new default key, and keeps the old one in the folder "
                        "pkx/old, with its passphrase. When no key is named, pkx decrypts with "
                        "every NAME.key there too, but encrypts and signs only with the new one. "
                        "That has a passphrase if the old one had; if it is the same, you type it "
                        "only once to decrypt. An elgamal or calc key keeps its scheme."},
        .options = {{"scheme", 's', "SCHEME", "One from 'pkx schemes' (default: xwing)",
                     Offer::schemes},
                    {"output", 'o', "NAME", "Write NAME.key and NAME.pub", Offer::files},
                    {"rotate", 0, "", "Replace your default key, and keep the old one to decrypt"},
                    {"passphrase", 'p', "", "Protect the secret key with a passphrase"},
                    armor_option(),
                    format_option("Write in this format (default: json, or binary over 64 KiB)")},
        .examples = {{"Make your default key", "pkx keygen"},
                     {"Years later, make a new one", "pkx keygen --rotate"},
                     {"Make a key that hedges against quantum computers",
                      "pkx keygen -s cs-smes -o archive"},
                     {"Make a protected signing key from a script",
                      "pkx keygen -s ed25519 -p --passphrase-file phrase.txt -o release"}},
        .run = run_keygen,
    };
}

} // namespace pkx::cli
