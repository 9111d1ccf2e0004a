#include "cli/commands/commands.hpp"

namespace pkx::cli {

Command root_command(std::string_view wanted) {
    Command root{
        .name = "pkx",
        .summary = "Public-key file encryption",
        .description = {"pkx encrypts files and pipes of any size to public keys or to a "
                        "passphrase, on all cores. It has not been audited."},
        .examples = {{"Make a key, encrypt a file to it, and decrypt it",
                      "pkx keygen -o carol\n"
                      "pkx encrypt -r carol.pub -o notes.pkx notes.txt\n"
                      "pkx decrypt -i carol.key notes.pkx"}},
    };
    for (const auto describe :
         {keygen_command,     pubkey_command,  passwd_command,  encrypt_command, decrypt_command,
          rekey_command,      edit_command,    share_command,   age_command,     sign_command,
          verify_command,     inspect_command, convert_command, schemes_command, bench_command,
          calc_command,       tally_command,   agree_command,   vote_command,    params_command,
          completions_command}) {
        if (root.subcommands.emplace_back(describe()).name == wanted) break;
    }
    return root;
}

} // namespace pkx::cli
