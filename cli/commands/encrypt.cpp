#include "cli/batch.hpp"
#include "cli/commands/commands.hpp"
#include "cli/io/progress_bar.hpp"
#include "cli/keys/recipients.hpp"
#include "cli/options.hpp"
#include "stream/payload.hpp"

namespace pkx::cli {
namespace {

void encrypt(const Recipients& recipients, Format format, Input& input, Sink& out,
             Progress& progress) {
    concerning(input.name(), [&] {
        if (format == Format::json && input.size_hint() > most_json_plaintext_bytes) {
            throw too_large_for_json();
        }
        Rng rng = Rng::system();
        NewCiphertext file = recipients.begin(out, format, rng);
        encrypt_payload(file.file_key(), file.context(), rng, input, file.payload(), progress);
        input.require_unchanged();
        file.payload().finish();
    });
}

void run(const Arguments& arguments) {
    check_batch_operands(arguments);
    const Format format = chosen_format(arguments).value_or(Format::binary);
    if (arguments.has("batch")) {
        Recipients recipients(arguments, "passphrase");
        recipients.prepare();
        return run_batch(
            arguments,
            {"encrypting", content_of(format),
             [](const std::string& path) { return path + std::string(ciphertext_suffix); },
             [&](Input& input, Sink& out) {
                 encrypt(recipients, format, input, out, Progress::ignored());
             }});
    }
    Input input(arguments.input_path());
    Recipients recipients(arguments, "passphrase");
    Output out(arguments, content_of(format));
    recipients.prepare();
    ProgressBar progress("encrypting", ProgressBar::Unit::bytes,
                         !out.is_terminal() && !input.is_terminal());
    encrypt(recipients, format, input, out, progress);
    out.commit();
}

} // namespace

Command encrypt_command() {
    std::vector<Option> options = recipient_options();
    options.insert(options.end(), {output_option("Write to OUT; with --batch, into the folder OUT"),
                                   armor_option(),
                                   format_option(),
                                   {"batch", 0, "", "Encrypt each FILE to FILE.pkx, in parallel"}});
    return {
        .name = "encrypt",
        .summary = "Encrypt a file to public keys or a passphrase",
        .description = {"Encrypts FILE, or standard input, so that any one recipient can open it. "
                        "With no recipient it encrypts to your default key. The input is left as "
                        "it is.",
                        "A file is only as strong as its weakest recipient. So a passphrase beside "
                        "keys, or cs-smes beside a key that is not quantum-resistant, needs "
                        "--allow-weak.",
                        "Anyone who has a public key can encrypt to it: encryption does not prove "
                        "who sent a file. Use 'pkx sign' for that."},
        .options = options,
        .operands = {"[FILE...]", 0, Operands::any_number},
        .examples = {{"Encrypt a file for two people",
                      "pkx encrypt -r alice.pub -r bob.pub -o shared.pkx notes.txt"},
                     {"Encrypt a folder",
                      "tar -cz photos | pkx encrypt -r alice.pub -o photos.pkx"},
                     {"Make text to paste into a message",
                      "echo hello | pkx encrypt -a -R team.txt"},
                     {"Encrypt many files into a folder",
                      "pkx encrypt -r alice.pub --batch -o vault photos/*"}},
        .run = run,
    };
}

} // namespace pkx::cli
