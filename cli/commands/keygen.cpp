#include "cli/commands/commands.hpp"
#include "cli/io/output.hpp"
#include "cli/io/progress_bar.hpp"
#include "cli/io/terminal.hpp"
#include "cli/keys/key_files.hpp"
#include "cli/options.hpp"
#include "schemes/registry.hpp"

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

KeyPair generate_with_progress(const Scheme& scheme) {
    Rng rng = Rng::system();
    ProgressBar progress("generating", ProgressBar::Unit::steps);
    return generate_keys(scheme, rng, progress);
}

void run_keygen(const Arguments& arguments) {
    const Scheme& scheme =
        find_scheme(arguments.value("scheme").value_or(std::string(default_scheme_name)));
    require_strength(scheme, arguments);
    const std::optional<Format> format = chosen_format(arguments);
    PassphraseSource passphrases(arguments);

    const std::string stem = stem_of(arguments);
    Output secret_file(stem + ".key", Content::secret, replace_policy(arguments));
    Output public_file(stem + ".pub", Content::binary, replace_policy(arguments));
    const bool is_protected = arguments.has("passphrase") || passphrases.is_given();
    const SecretBytes passphrase = is_protected ? passphrases.create() : SecretBytes();

    KeyPair keys = generate_with_progress(scheme);
    write_secret_key(secret_file,
                     is_protected ? StoredSecretKey(protect(keys.secret_key, passphrase))
                                  : StoredSecretKey(std::move(keys.secret_key)),
                     format);
    write_object(public_file, key_format(keys.public_key.bytes().size(), format),
                 object_of(keys.public_key));

    // The secret half is safe on disk first, so that nobody can encrypt to a key that is lost.
    public_file.finish();
    public_file.flush();
    secret_file.commit();
    if (const auto folder = public_file.publish()) sync_folder(*folder);
    note("made " + stem + ".key (keep it secret, and back it up) and " + stem + ".pub, for " +
         scheme.name() + " (" + std::string(name_of(scheme.info().tier)) + ")");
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
                        "it up."},
        .options = {{"scheme", 's', "SCHEME", "One from 'pkx schemes' (default: xwing)",
                     Offer::schemes},
                    {"output", 'o', "NAME", "Write NAME.key and NAME.pub", Offer::files},
                    {"passphrase", 'p', "", "Protect the secret key with a passphrase"},
                    armor_option(),
                    format_option("Write in this format (default: json, or binary over 64 KiB)")},
        .examples = {{"Make your default key", "pkx keygen"},
                     {"Make a key that hedges against quantum computers",
                      "pkx keygen -s cs-smes -o archive"},
                     {"Make a protected signing key from a script",
                      "pkx keygen -s ed25519 -p --passphrase-file phrase.txt -o release"}},
        .run = run_keygen,
    };
}

} // namespace pkx::cli
