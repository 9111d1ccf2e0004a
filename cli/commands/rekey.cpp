#include "cli/commands/commands.hpp"
#include "cli/io/output.hpp"
#include "cli/io/progress_bar.hpp"
#include "cli/keys/ciphertext.hpp"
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

void require_continued_access(const Opened& opened, const Recipients& recipients) {
    if (opened.by_key ? recipients.includes(*opened.by_key) : recipients.has_passphrase()) return;
    throw Error(Fault::usage,
                std::string(opened.by_key ? "the key" : "the passphrase") +
                    " that opened it is not among the new recipients, so you could lose access",
                "keep it as a recipient, write a copy with -o, or add --force");
}

void run(const Arguments& arguments) {
    require_new_recipients(arguments);
    const bool in_place = !arguments.has("output");
    Input input(arguments.input_path());
    if (in_place) input.require_rewritable("write a new file with -o");
    Keyring keyring(arguments);
    Recipients recipients(arguments, "new-passphrase");

    auto old_file = concerning(input.name(), [&] { return Ciphertext(input); });
    const Format format = chosen_format(arguments).value_or(old_file.format());
    Output out(arguments.value("output").value_or(arguments.input_path()), content_of(format),
               in_place ? Replace::own_input : replace_policy(arguments));
    PayloadReader payload = concerning(input.name(), [&] {
        const Opened opened = keyring.open(old_file.header());
        if (in_place && !arguments.has("force")) require_continued_access(opened, recipients);
        return old_file.payload(opened.file_key);
    });
    recipients.prepare();

    concerning(input.name(), [&] {
        Rng rng = Rng::system();
        NewCiphertext file = recipients.begin(out, format, rng);
        ProgressBar progress("rekeying", ProgressBar::Unit::bytes, !out.is_terminal());
        payload.reencrypt(file.file_key(), file.context(), rng, file.payload(), progress);
        file.payload().finish();
    });
    input.require_unchanged();
    out.commit();
}

} // namespace

Command rekey_command() {
    std::vector<Option> options = recipient_options();
    options.insert(options.begin(), identities_option());
    options.insert(options.end(),
                   {output_option("Write to OUT, and leave FILE as it is"), armor_option(),
                    format_option("Write in this format (default: that of FILE)"),
                    new_passphrase_file_option(), new_passphrase_fd_option()});
    return {
        .name = "rekey",
        .summary = "Encrypt a file afresh, to a new list of recipients",
        .description = {"Replaces FILE, atomically, with one under a new file key. No plaintext "
                        "touches the disk. The new list replaces the old one, so name everyone who "
                        "should keep access. Copies of the old file still open with the old keys.",
                        "In place, leaving out the key or passphrase that opened the file needs "
                        "--force, and a file with several hard links is refused."},
        .options = options,
        .operands = {"FILE", 1, 1},
        .examples = {{"Add a recipient",
                      "pkx rekey -i alice.key -r alice.pub -r bob.pub notes.txt.pkx"},
                     {"Make a copy that opens with a passphrase",
                      "pkx rekey -i bob.key -p --new-passphrase-file phrase.txt -o copy.pkx "
                      "notes.txt.pkx"}},
        .run = run,
    };
}

} // namespace pkx::cli
