#include "cli/commands/commands.hpp"
#include "cli/io/output.hpp"
#include "cli/keys/key_files.hpp"
#include "cli/options.hpp"
#include "formats/key_line.hpp"
#include "formats/types/types.hpp"

namespace pkx::cli {
namespace {

PublicKey public_half(Input& input, PassphraseSource& passphrases) {
    EnvelopeReader reader =
        read_envelope(input, {secret_key_type, protected_key_type, public_key_type});
    if (reader.object().type->name == public_key_type) return public_key_from(reader);
    return SecretKeyFile(input, reader).unlock(passphrases).public_key();
}

void run(const Arguments& arguments) {
    require_at_most_one(arguments, "line", "format");
    require_at_most_one(arguments, "line", "armor");
    Input input(arguments.operands().empty() ? default_key_path() : arguments.input_path());
    PassphraseSource passphrases(arguments);
    const PublicKey key = public_half(input, passphrases);
    if (!arguments.has("line")) {
        return save_object(arguments, key_format(key.bytes().size(), chosen_format(arguments)),
                           object_of(key));
    }
    const std::string line = write_key_line(object_of(key)) + '\n';
    Output out(arguments, Content::text);
    out.write(bytes_of(line));
    out.commit();
}

} // namespace

Command pubkey_command() {
    return {
        .name = "pubkey",
        .summary = "Print the public key of a secret key",
        .description = {"Rebuilds the public key from KEY, or from your default key. KEY may also "
                        "be a public key, to spell it another way."},
        .options = {{"line", 0, "", "Print one line, for -r and -R (keys up to 64 KiB)"},
                    output_option(),
                    armor_option(),
                    format_option("Write in this format (default: json, or binary over 64 KiB)")},
        .operands = {"[KEY]", 0, 1},
        .examples = {{"Replace a lost public key", "pkx pubkey alice.key -o copy.pub"},
                     {"Add a key to a list of recipients",
                      "pkx pubkey --line bob.pub >> team.txt"}},
        .run = run,
    };
}

} // namespace pkx::cli
