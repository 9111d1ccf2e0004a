#include "cli/commands/commands.hpp"
#include "cli/io/output.hpp"
#include "cli/io/terminal.hpp"
#include "cli/keys/keyring.hpp"
#include "cli/options.hpp"
#include "cli/sealer.hpp"
#include "containers/share_file.hpp"

namespace pkx::cli {
namespace {

const Share& own_share(Custody& custody, const Keyring& keyring) {
    const auto holds_one = [&](const Identity& identity, Progress& progress) {
        return custody.gather(identity, 1, progress);
    };
    if (find_identity(keyring.identities(), custody.header().stanzas.size(), Progress::ignored(),
                      holds_one) == nullptr) {
        throw Error(Fault::wrong_key, "no given key holds a share of it",
                    "name a holder's secret key with -i");
    }
    return custody.gathered().front();
}

void run_share(const Arguments& arguments) {
    if (!names_recipients(arguments)) {
        throw Error(Fault::usage, "it is not said whom the share is for",
                    "name whoever will open the file, with -r");
    }
    Input input(arguments.input_path());
    const Keyring keyring(arguments);
    const ChosenRecipients recipients(arguments, "new-passphrase");
    const FilePlan plan = recipients.plan({.spelling = Format::armor});
    Output out(arguments, content_of(plan.format.spelling));

    MemorySink object;
    const std::string summary = concerning(input.name(), [&] {
        PeekSource source(input);
        const auto file =
            arguments.has("salvage") ? read_damaged_file(source) : read_encrypted_file(source);
        Custody* const custody = file->custody();
        if (custody == nullptr) throw has_no_shares();
        const Share& share = own_share(*custody, keyring);
        write_share(*custody, share, object);
        return "this is the share of holder " + std::to_string(share.holder) + " of " +
               std::to_string(custody->holders()) + ", for the file whose id is " +
               to_hex(custody->id());
    });
    MemorySource plaintext(object.view());
    Rng rng = Rng::system();
    encrypt_file(plan, plaintext, out, rng);
    out.commit();
    note(summary);
}

} // namespace

Command share_command() {
    return {
        .name = "share",
        .summary = "Give your part in opening a file that has a threshold",
        .description =
            {"Takes your share out of FILE, which was made with 'pkx encrypt --threshold', and "
             "encrypts it to whoever will open that file. They give it to 'pkx decrypt --share'. "
             "The share opens nothing else, and says nothing about your key. It cannot be taken "
             "back.",
             "You cannot see what FILE holds, and its name proves nothing. So use your own copy, "
             "or "
             "compare the id that this command and 'pkx inspect' print with one that you trust. "
             "Only "
             "the header is read, so the first 16 MiB of a large file are always enough."},
        .options = {identity_option(),
                    {"recipient", 'r', "PUB", "Encrypt the share to this public key", Offer::files,
                     true},
                    {"passphrase", 'p', "", "Encrypt the share with a passphrase"},
                    {"salvage", 0, "",
                     "Accept a header that is damaged elsewhere than in your stanza"},
                    output_option(),
                    armor_option(),
                    file_format_option("Write in this format (default: armor)"),
                    new_passphrase_file_option(),
                    new_passphrase_fd_option()},
        .operands = {"FILE", 1, 1},
        .examples = {{"Let Alice open a file that takes both her and Bob",
                      "pkx encrypt --threshold 2 -r alice.pub -r bob.pub -o will.pkx notes.txt\n"
                      "pkx share -i bob.key -r alice.pub -o bob.share will.pkx\n"
                      "pkx decrypt -i alice.key --share bob.share will.pkx"}},
        .run = run_share,
    };
}

} // namespace pkx::cli
