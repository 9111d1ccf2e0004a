#include "cli/batch.hpp"
#include "cli/commands/commands.hpp"
#include "cli/io/command_output.hpp"
#include "cli/io/progress_bar.hpp"
#include "cli/io/terminal.hpp"
#include "cli/keys/signers.hpp"
#include "cli/options.hpp"
#include "cli/sealer.hpp"
#include "core/spelling.hpp"

namespace pkx::cli {
namespace {

template <class NamedSource>
void encrypt(const FilePlan& plan, NamedSource& input, Sink& out, Progress& progress) {
    Rng rng = Rng::system();
    concerning(input.name(), [&] { encrypt_file(plan, input, out, rng, progress); });
}

void encrypt_batch(const Arguments& arguments) {
    // Beside the plaintexts lie the results of earlier runs. A copy elsewhere leaves nothing out.
    const auto why_not = [&](const std::string& path) -> std::optional<std::string> {
        if (arguments.has("output") || !without_suffix(path)) return std::nullopt;
        return "its name is that of an encrypted file";
    };
    const BatchFiles given = list_batch_files(arguments, why_not);
    const Sealer sealer(arguments, "passphrase", given.files.size());
    const FilePlan plan = sealer.plan();
    plan.prepare();
    const std::string suffix(suffix_of(plan.format.container));
    run_batch(arguments, given,
              {"encrypting", "encrypted", content_of(plan.format.spelling),
               [&](const std::string& path) { return path + suffix; },
               [&](Input& input, Sink& out) {
                   encrypt(plan, input, out, Progress::ignored());
                   return std::string();
               }});
}

void run_encrypt(const Arguments& arguments) {
    require_at_most_one(arguments, "exec", "batch");
    const auto command = arguments.value("exec");
    if (command && !arguments.operands().empty()) {
        throw Error(Fault::usage,
                    "--exec takes the place of a file, but " + quote(arguments.input_path()) +
                        " is given too",
                    "put the whole command in quotes, as in --exec 'pg_dump shop'");
    }
    check_batch_operands(arguments);
    if (arguments.has("batch")) return encrypt_batch(arguments);

    std::optional<Input> input;
    if (!command) {
        input.emplace(arguments.input_path(),
                      "add --batch for every file in it, or use --exec 'tar -c FOLDER'");
    }
    const Sealer sealer(arguments, "passphrase");
    const FilePlan plan = sealer.plan();
    Output out(arguments, content_of(plan.format.spelling));
    plan.prepare();
    ProgressBar progress("encrypting", ProgressBar::Unit::bytes,
                         !out.is_terminal() && !(input && input->is_terminal()));
    if (input) {
        encrypt(plan, *input, out, progress);
    } else {
        CommandOutput output(command.value());
        encrypt(plan, output, out, progress);
    }
    out.commit();
    if (command && empty_stream())
        warn("the command printed nothing, so the plaintext is empty", "");
}

} // namespace

Command encrypt_command() {
    std::vector<Option> options = recipient_options();
    options.insert(
        options.end(),
        {output_option("Write to OUT; with --batch, into the folder OUT"),
         armor_option(),
         file_format_option("Write in this format (default: binary, or age for age and SSH keys)"),
         sign_option("Sign the file with this pkx or SSH secret key"),
         threshold_option("Make it take T of the recipients to open the file"),
         {"exec", 0, "COMMAND", "Encrypt what COMMAND prints, and keep that only if it succeeds"},
         {"batch", 0, "",
          "Encrypt each FILE, and each file in a FOLDER, to NAME.pkx or NAME.age"}});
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
             "Anyone who has a public key can encrypt to it, so encryption alone does not prove "
             "who "
             "sent a file. --sign does: the recipients check it with 'pkx decrypt --from'. With "
             "--threshold, any T recipients together open the file, and fewer learn nothing; see "
             "'pkx "
             "share'. A key that is listed twice, in any spellings that 'pkx pubkey' prints, "
             "counts once. Both options need "
             "pkx's own format.",
             "In a pipe, pkx cannot tell that the command before it failed. With --exec it runs "
             "the "
             "command itself, by bash or else sh, with -e and pipefail. If it then fails, "
             "no file is written "
             "or replaced, and what went to a pipe does not decrypt.",
             "--batch takes the files of a FOLDER and of all those below it. It skips, and names, "
             "links and whatever is not a regular file. With -o it mirrors the tree: a single "
             "FOLDER "
             "in OUT itself, and several each under its own name. Names and sizes are not hidden, "
             "and owners, modes and times are not kept; for that, encrypt a tar archive."},
        .options = options,
        .operands = {"[FILE|FOLDER...]", 0, Operands::any_number},
        .examples = {{"Encrypt a file for two people",
                      "pkx encrypt -r alice.pub -r bob.pub -o shared.pkx notes.txt"},
                     {"Encrypt a folder as one file, unless tar fails",
                      "pkx encrypt -r alice.pub --exec 'tar -cz photos' -o photos.pkx"},
                     {"Prove to Bob who sent it",
                      "pkx encrypt -r bob.pub --sign alice.key -o signed.pkx notes.txt\n"
                      "pkx decrypt -i bob.key --from alice.pub signed.pkx"},
                     {"Make text to paste into a message",
                      "echo hello | pkx encrypt -a -R team.txt"},
                     {"Encrypt each file of a folder, into another",
                      "pkx encrypt -r alice.pub --batch -o vault photos"}},
        .run = run_encrypt,
    };
}

} // namespace pkx::cli
