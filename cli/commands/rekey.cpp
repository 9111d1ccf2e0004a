#include "cli/batch.hpp"
#include "cli/commands/commands.hpp"
#include "cli/io/progress_bar.hpp"
#include "cli/io/terminal.hpp"
#include "cli/opener.hpp"
#include "cli/options.hpp"
#include "cli/sealer.hpp"
#include "core/spelling.hpp"
#include "formats/mail.hpp"

#include <mutex>

namespace pkx::cli {
namespace {

std::string describe_access(std::size_t recipients, std::uint32_t threshold) {
    return counted(recipients, "recipient") +
           (threshold > 1 ? " (any " + std::to_string(threshold) + " together)" : "");
}

/// Several threads may rekey files at the same time.
class Rekeyer {
public:
    Rekeyer(const Arguments& arguments, std::size_t files)
        : arguments_(arguments), opener_(arguments), sealer_(arguments, "new-passphrase", files) {
        sealer_.plan().require_enough_holders();
    }

    [[nodiscard]] FilePlan plan_for(FileReader& old_file) const {
        require_signature_settled(old_file, arguments_);
        return sealer_.plan(old_file.format(), threshold_of(old_file));
    }

    /// Returns what changed.
    std::string rekey(FileReader& old_file, const FilePlan& plan, Sink& out, bool shows_progress) {
        const Identity* const opened_by = opener_.unlock(old_file);
        opener_.check_sender(old_file);
        require_known_signer(old_file, plan);
        const bool in_place = !arguments_.has("output");
        if (in_place && !arguments_.has("force")) {
            // Whoever holds one share of a file already depends on others to open it.
            require_continued_access(opened_by,
                                     plan.threshold > threshold_of(old_file) ? plan.threshold : 1);
        }
        plan.prepare();
        Rng rng = Rng::system();
        ProgressBar progress("rekeying", ProgressBar::Unit::bytes, shows_progress);
        reencrypt_file(plan, old_file, out, rng, progress);
        if (in_place && old_file.has_other_text()) throw other_text_would_be_lost();
        return describe_change(old_file, plan);
    }

private:
    static std::uint32_t threshold_of(FileReader& file) {
        return file.custody() != nullptr ? file.custody()->threshold() : 1;
    }

    static std::string describe_change(FileReader& old_file, const FilePlan& plan) {
        std::string change =
            "went from " + describe_access(old_file.stanza_kinds().size(), threshold_of(old_file)) +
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

    /// Someone who can write to a folder must not get a file signed by planting it there.
    void require_known_signer(FileReader& old_file, const FilePlan& plan) const {
        const auto signer = unchecked_signer(old_file, plan.sender, arguments_);
        if (!signer || !arguments_.has("batch") || arguments_.has("sign-all")) return;
        throw Error(Fault::usage, "it is signed by " + *signer + ", and would now pass for yours",
                    "name the senders that you trust with --from, or add --sign-all");
    }

    /// Any given key counts, but a passphrase only if it is the one that opened the file.
    void require_continued_access(const Identity* opened_by, std::size_t needed) {
        const std::scoped_lock lock(mutex_);
        std::set<std::uint32_t> kept;
        const auto suffices = [&](const Identity& identity, Progress& /*progress*/) {
            if (identity.is_passphrase() && &identity != opened_by) return false;
            if (!holders_.contains(&identity)) {
                holders_[&identity] = sealer_.recipients().holders_opened_by(identity);
            }
            kept.insert(holders_[&identity].begin(), holders_[&identity].end());
            return kept.size() >= needed;
        };
        if (opened_by != nullptr && suffices(*opened_by, Progress::ignored())) return;
        if (find_identity(opener_.keyring().identities(), 0, Progress::ignored(), suffices) !=
            nullptr)
            return;
        throw Error(
            Fault::usage, "the given keys would not open the new file, so you could lose access",
            "add -i with a new recipient's secret key, write a copy with -o, or add --force");
    }

    const Arguments& arguments_;
    Opener opener_;
    Sealer sealer_;
    std::mutex mutex_;
    std::map<const Identity*, std::set<std::uint32_t>> holders_; // among the new recipients
};

void rekey_batch(const Arguments& arguments) {
    const BatchFiles given = list_batch_files(arguments, unless_encrypted);
    require_some(given);
    Rekeyer rekeyer(arguments, given.files.size());
    const auto convert = [&](Input& input, Sink& out) {
        std::string change = concerning(input.name(), [&] {
            PeekSource source(input);
            const auto old_file = read_encrypted_file(source);
            return rekeyer.rekey(*old_file, rekeyer.plan_for(*old_file), out, false);
        });
        input.require_unchanged();
        return change;
    };
    run_batch(arguments, given,
              {"rekeying", "rekeyed", Content::binary, [](const std::string& path) { return path; },
               convert});
}

void run_rekey(const Arguments& arguments) {
    check_batch_operands(arguments);
    if (!names_recipients(arguments)) {
        throw Error(Fault::usage, "no new recipient is given", "list them all, with -r, -R or -p");
    }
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
    note(input.name() + ' ' + change);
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
         {"sign-all", 0, "", "With --batch and --sign, sign files whoever made them"},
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
             "In place, a given secret key must be among the new recipients, and to raise a "
             "threshold that many must, or else --force is needed. A file with several hard links, "
             "or with other text around its armor, is refused. It ends by saying how "
             "the number of recipients changed.",
             "A signature covers the recipients, so a signed file needs --sign or --unsigned. With "
             "--batch, --sign takes only files that the same key, or one of --from, signed before, "
             "unless --sign-all is given. A threshold stays unless "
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
