#include "cli/batch.hpp"
#include "cli/commands/commands.hpp"
#include "cli/io/progress_bar.hpp"
#include "cli/keys/recipients.hpp"
#include "cli/options.hpp"

namespace pkx::cli {
namespace {

void encrypt(const FilePlan& plan, Input& input, Sink& out, Progress& progress) {
    Rng rng = Rng::system();
    concerning(input.name(), [&] { encrypt_file(plan, input, out, rng, progress); });
}

void encrypt_batch(const Arguments& arguments) {
    const ChosenRecipients recipients(arguments, "passphrase", arguments.operands().size());
    const FilePlan plan = recipients.plan();
    plan.prepare();
    const std::string suffix(suffix_of(plan.format.container));
    run_batch(arguments,
              {"encrypting", content_of(plan.format.spelling),
               [&](const std::string& path) { return path + suffix; },
               [&](Input& input, Sink& out) { encrypt(plan, input, out, Progress::ignored()); }});
}

void run_encrypt(const Arguments& arguments) {
    check_batch_operands(arguments);
    if (arguments.has("batch")) return encrypt_batch(arguments);
    Input input(arguments.input_path());
    const ChosenRecipients recipients(arguments, "passphrase");
    const FilePlan plan = recipients.plan();
    Output out(arguments, content_of(plan.format.spelling));
    plan.prepare();
    ProgressBar progress("encrypting", ProgressBar::Unit::bytes,
                         !out.is_terminal() && !input.is_terminal());
    encrypt(plan, input, out, progress);
    out.commit();
}

} // namespace

Command encrypt_command() {
    std::vector<Option> options = recipient_options();
    options.insert(
        options.end(),
        {output_option("Write to OUT; with --batch, into the folder OUT"),
         armor_option(),
         file_format_option("Write in this format (default: binary, or age for age and SSH keys)"),
         {"batch", 0, "", "Encrypt each FILE to FILE.pkx or FILE.age, in parallel"}});
    return {
        .name = "encrypt",
        .summary = "Encrypt a file to public keys or a passphrase",
        .description =
            {"Encrypts FILE, or standard input, so that any one recipient can open it. "
             "With no recipient it encrypts to your default key. The input is left as "
             "it is.",
             "If any recipient is given as an age or SSH key, the result is an age file, "
             "since that person has age; -a armors it. --format age asks for one in any "
             "case, and any other --format puts such recipients in a pkx file.",
             "A file is only as strong as its weakest recipient, and pkx says so when that "
             "is less than its best. A passphrase beside keys needs --allow-weak. So does "
             "an smes or cs-smes key in a list that is weaker than any of its members, "
             "today or against quantum computers.",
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
        .run = run_encrypt,
    };
}

} // namespace pkx::cli
