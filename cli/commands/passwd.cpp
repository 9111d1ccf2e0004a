#include "cli/commands/commands.hpp"
#include "cli/io/output.hpp"
#include "cli/io/terminal.hpp"
#include "cli/keys/key_files.hpp"
#include "cli/keys/old_keys.hpp"
#include "cli/options.hpp"

namespace pkx::cli {
namespace {

void run_passwd(const Arguments& arguments) {
    require_at_most_one(arguments, "remove", "new-passphrase-file");
    require_at_most_one(arguments, "remove", "new-passphrase-fd");
    const std::string path =
        arguments.operands().empty() ? default_key_path() : arguments.input_path();
    Input input(path);
    input.require_rewritable("copy the key to a file of its own, and remove the other names");
    SecretKeyFile file(input);
    file.require_only_key();
    UserHost old_passphrase(arguments);
    PassphraseSource new_passphrase(arguments, "new-passphrase");

    Output out(path, Content::secret, Replace::own_input);
    SecretKey key = file.unlock(old_passphrase);
    const bool removing = arguments.has("remove");
    write_secret_key(out,
                     removing ? StoredSecretKey(std::move(key))
                              : StoredSecretKey(protect(key, new_passphrase.create())),
                     file.format);
    input.require_unchanged();
    out.commit();
    note(path + (removing ? " has no passphrase now" : " has its new passphrase"));
    if (!arguments.operands().empty()) return;
    for (const std::string& old : old_key_paths()) {
        note("an old key is left as it was; to change it too: pkx passwd " + shell_quoted(old));
    }
}

} // namespace

Command passwd_command() {
    return {
        .name = "passwd",
        .summary = "Set, change or remove a secret key's passphrase",
        .description =
            {"Rewrites KEY, or your default key, in place and in the same format. The "
             "key itself stays the same, so its files still open, and so does any "
             "copy made under the old passphrase.",
             "At a terminal, an empty answer has pkx make a new passphrase of 125 random "
             "bits."},
        .options = {{"remove", 0, "", "Store the key without a passphrase"},
                    new_passphrase_file_option(),
                    new_passphrase_fd_option()},
        .operands = {"[KEY]", 0, 1},
        .examples = {{"Protect a key", "pkx passwd alice.key --new-passphrase-file phrase.txt"},
                     {"Remove the protection",
                      "pkx passwd alice.key --remove --passphrase-file phrase.txt"}},
        .run = run_passwd,
    };
}

} // namespace pkx::cli
