#include "cli/batch.hpp"
#include "cli/commands/commands.hpp"
#include "cli/io/progress_bar.hpp"
#include "cli/io/terminal.hpp"
#include "cli/opener.hpp"
#include "cli/options.hpp"
#include "cli/sealer.hpp"
#include "formats/mail.hpp"

#include <mutex>

namespace pkx::cli {
namespace {

std::string describe_access(std::size_t recipients, std::uint32_t threshold) {
    return count_of(recipients, "recipient") +
           (threshold > 1 ? " (any " + std::to_string(threshold) + " together)" : "");
}

/// Several threads may rekey files at the same time.
class Rekeyer {
public:
    Rekeyer(const Arguments& arguments, std::size_t files)
        : arguments_(arguments), opener_(arguments), sealer_(arguments, "new-passphrase", files) {}

    [[nodiscard]] FilePlan plan_for(FileReader& old_file) const {
        require_signature_settled(old_file, arguments_);
        return sealer_.plan(old_file.format(), threshold_of(old_file));
    }

    /// Returns what changed.
    std::string rekey(FileReader& old_file, const FilePlan& plan, Sink& out, bool shows_progress) {
        const Identity* const opened_by = opener_.unlock(old_file);
        opener_.check_sender(old_file);
        if (!arguments_.has("output") && !arguments_.has("force"))
            require_continued_access(opened_by);
        plan.prepare();
        Rng rng = Rng::system();
        ProgressBar progress("rekeying", ProgressBar::Unit::bytes, shows_progress);
        reencrypt_file(plan, old_file, out, rng, progress);
        if (!arguments_.has("output") && old_file.has_other_text())
            throw other_text_would_be_lost();
        return describe_change(old_file, plan);
    }

private:
    static std::uint32_t threshold_of(FileReader& file) {
        return file.custody() != nullptr ? file.custody()->threshold() : 1;
    }

    static std::string describe_change(FileReader& old_file, const FilePlan& plan) {
        std::string change =
            "from " + describe_access(old_file.stanza_kinds().size(), threshold_of(old_file)) +
            " to " + describe_access(plan.recipients.members().size(), plan.threshold);
        if (plan.format.container != old_file.format().container) {
            change += plan.format.container == Container::age ? ", now as an age file"
                                                              : ", now as a pkx file";
        }
        const PublicKey* const before = old_file.payload().sender();
        if (plan.sender == nullptr) return change + (before != nullptr ? ", now unsigned" : "");
        if (before == nullptr) return change + ", now signed";
        if (before->fingerprint() == plan.sender->key.fingerprint())
            return change + ", signed anew";
        return change + ", now signed in place of " + to_hex(before->fingerprint());
    }

    bool stays(const Identity& identity) {
        const auto [known, is_new] = stays_.try_emplace(&identity);
        if (is_new) known->second = sealer_.recipients().includes(identity);
        return known->second;
    }

    /// Any given key will do, but a passphrase only if it is the one that opened the file.
    void require_continued_access(const Identity* opened_by) {
        const std::scoped_lock lock(mutex_);
        if (opened_by != nullptr && stays(*opened_by)) return;
        const auto is_key_that_stays = [&](const Identity& identity, Progress& /*progress*/) {
            return !identity.is_passphrase() && stays(identity);
        };
        if (find_identity(opener_.keyring().identities(), 0, Progress::ignored(),
                          is_key_that_stays) != nullptr) {
            return;
        }
        throw Error(
            Fault::usage,
            "no given key, nor the passphrase that opened it, is among the new recipients, so "
            "you could lose access",
            "add -i with a new recipient's secret key, write a copy with -o, or add --force");
    }

    const Arguments& arguments_;
    Opener opener_;
    Sealer sealer_;
    std::mutex mutex_;
    std::map<const Identity*, bool> stays_;
};

void rekey_batch(const Arguments& arguments) {
    const BatchFiles given = list_batch_files(arguments, unless_encrypted);
    Rekeyer rekeyer(arguments, given.files.size());
    std::mutex mutex;
    std::map<std::string, std::string> pending; // each file's change, until it is in place
    std::map<std::string, std::size_t> files_by_change;

    const auto convert = [&](Input& input, Sink& out) {
        std::string change = concerning(input.name(), [&] {
            PeekSource source(input);
            const auto old_file = read_encrypted_file(source);
            return rekeyer.rekey(*old_file, rekeyer.plan_for(*old_file), out, false);
        });
        input.require_unchanged();
        const std::scoped_lock lock(mutex);
        pending[input.name()] = std::move(change);
    };
    run_batch(
        arguments, given,
        {.task = "rekeying",
         .done = "rekeyed",
         .content = Content::binary,
         .rename = [](const std::string& path) { return path; },
         .convert = convert,
         .on_done =
             [&](const std::string& path) { ++files_by_change[pending.extract(path).mapped()]; },
         .summarise =
             [&] {
                 for (const auto& [change, files] : files_by_change)
                     note(count_of(files, "file") + " went " + change);
             }});
}

void run_rekey(const Arguments& arguments) {
    check_batch_operands(arguments);
    require_named_recipients(arguments, "list them all, with -r, -R or -p");
    if (arguments.has("batch")) return rekey_batch(arguments);
    const bool in_place = !arguments.has("output");
    Input input(arguments.input_path(), "add --batch for every file in it");
    if (in_place) input.require_rewritable("write a new file with -o");
    Rekeyer rekeyer(arguments, 1);

    PeekSource source(input);
    const auto old_file = concerning(input.name(), [&] { return read_encrypted_file(source); });
    const FilePlan plan = concerning(input.name(), [&] { return rekeyer.plan_for(*old_file); });
    Output out(arguments.value("output").value_or(arguments.input_path()),
               content_of(plan.format.spelling),
               in_place ? Replace::own_input : replace_policy(arguments));
    const std::string change = concerning(
        input.name(), [&] { return rekeyer.rekey(*old_file, plan, out, !out.is_terminal()); });
    input.require_unchanged();
    out.commit();
    note(input.name() + " went " + change);
}

} // namespace

Command rekey_command() {
    std::vector<Option> options = opening_options();
    std::ranges::move(recipient_options(), std::back_inserter(options));
    std::ranges::move(resigning_options(), std::back_inserter(options));
    options.insert(
        options.end(),
        {threshold_option("Make it take T of the recipients to open (default: as before)"),
         output_option("Write to OUT, and leave FILE as it is; with --batch, into the folder OUT"),
         armor_option(),
         file_format_option(
             "Write in this format (default: that of FILE, or age for age and SSH keys)"),
         {"batch", 0, "", "Rekey each FILE, and each encrypted file in a FOLDER"},
         new_passphrase_file_option(),
         new_passphrase_fd_option()});
    return {
        .name = "rekey",
        .summary = "Encrypt a file afresh, to a new list of recipients",
        .description =
            {"Replaces FILE, atomically, with one under a new file key. No plaintext "
             "touches the disk. The new list replaces the old one, so name everyone who "
             "should keep access. Copies of the old file still open with the old keys.",
             "FILE may be a pkx or an age file, and --format moves it from one to the other. "
             "Its name stays as it is.",
             "In place, one of the given secret keys must be among the new recipients, or else "
             "--force is needed. A file with several hard links is refused. It ends by saying how "
             "the number of recipients changed.",
             "A signature covers the recipients, so a signed file needs --sign or --unsigned. To "
             "sign only what a known key signed before, add --from. A threshold stays unless "
             "--threshold changes it, and 1 removes it.",
             "--batch treats a FOLDER as 'pkx encrypt' does, and unlocks each key once."},
        .options = options,
        .operands = {"FILE|FOLDER...", 1, Operands::any_number},
        .examples = {{"Add a recipient",
                      "pkx rekey -i alice.key -r alice.pub -r bob.pub notes.txt.pkx"},
                     {"Make a copy that opens with a passphrase",
                      "pkx rekey -i bob.key -p --new-passphrase-file phrase.txt -o copy.pkx "
                      "notes.txt.pkx"}},
        .run = run_rekey,
    };
}

} // namespace pkx::cli
