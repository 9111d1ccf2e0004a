#include "cli/commands/commands.hpp"
#include "cli/io/output.hpp"
#include "cli/io/progress_bar.hpp"
#include "cli/io/terminal.hpp"
#include "cli/keys/keyring.hpp"
#include "cli/keys/recipients.hpp"
#include "cli/options.hpp"

namespace pkx::cli {
namespace {

void require_new_recipients(const Arguments& arguments) {
    for (const char* option : {"recipient", "recipients-file", "passphrase", "new-passphrase-file",
                               "new-passphrase-fd"}) {
        if (arguments.has(option)) return;
    }
    throw Error(Fault::usage, "no new recipient is given", "list them all, with -r, -R or -p");
}

void require_continued_access(const Identity& opener, const RecipientList& recipients) {
    if (recipients.includes(opener)) return;
    throw Error(Fault::usage,
                "the key or passphrase that opened it is not among the new recipients, so you "
                "could lose access",
                "keep it as a recipient, write a copy with -o, or add --force");
}

void run_rekey(const Arguments& arguments) {
    require_new_recipients(arguments);
    const bool in_place = !arguments.has("output");
    Input input(arguments.input_path());
    if (in_place) input.require_rewritable("write a new file with -o");
    const Keyring keyring(arguments);
    const ChosenRecipients recipients(arguments, "new-passphrase");

    PeekSource source(input);
    const auto old_file = concerning(input.name(), [&] { return read_encrypted_file(source); });
    const FilePlan plan = recipients.plan(old_file->format());
    Output out(arguments.value("output").value_or(arguments.input_path()),
               content_of(plan.format.spelling),
               in_place ? Replace::own_input : replace_policy(arguments));
    concerning(input.name(), [&] {
        const Identity& opener = keyring.unlock(*old_file);
        if (in_place && !arguments.has("force")) require_continued_access(opener, plan.recipients);
    });
    plan.prepare();
    if (!arguments.has("format") && plan.format.container != old_file->format().container) {
        note("writing an age file, since a recipient has an age or SSH key");
    }

    concerning(input.name(), [&] {
        Rng rng = Rng::system();
        ProgressBar progress("rekeying", ProgressBar::Unit::bytes, !out.is_terminal());
        reencrypt_file(plan, *old_file, out, rng, progress);
    });
    input.require_unchanged();
    out.commit();
}

} // namespace

Command rekey_command() {
    std::vector<Option> options = recipient_options();
    options.insert(options.begin(), identities_option());
    options.insert(
        options.end(),
        {output_option("Write to OUT, and leave FILE as it is"), armor_option(),
         file_format_option(
             "Write in this format (default: that of FILE, or age for age and SSH keys)"),
         new_passphrase_file_option(), new_passphrase_fd_option()});
    return {
        .name = "rekey",
        .summary = "Encrypt a file afresh, to a new list of recipients",
        .description =
            {"Replaces FILE, atomically, with one under a new file key. No plaintext "
             "touches the disk. The new list replaces the old one, so name everyone who "
             "should keep access. Copies of the old file still open with the old keys.",
             "FILE may be a pkx or an age file, and --format moves it from one to the other. "
             "Its name stays as it is.",
             "In place, leaving out the key or passphrase that opened the file needs "
             "--force, and a file with several hard links is refused."},
        .options = options,
        .operands = {"FILE", 1, 1},
        .examples = {{"Add a recipient",
                      "pkx rekey -i alice.key -r alice.pub -r bob.pub notes.txt.pkx"},
                     {"Make a copy that opens with a passphrase",
                      "pkx rekey -i bob.key -p --new-passphrase-file phrase.txt -o copy.pkx "
                      "notes.txt.pkx"}},
        .run = run_rekey,
    };
}

} // namespace pkx::cli
