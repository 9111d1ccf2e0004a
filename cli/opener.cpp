#include "cli/opener.hpp"

#include "cli/io/progress_bar.hpp"
#include "cli/io/terminal.hpp"
#include "cli/keys/signers.hpp"
#include "cli/options.hpp"
#include "containers/encrypted_file.hpp"
#include "containers/share_file.hpp"
#include "core/topic.hpp"

namespace pkx::cli {

Option sender_option() {
    return from_option(
        "Refuse a file that is not signed by this key, or by one in this list; may be repeated");
}

std::vector<Option> opening_options() {
    return {identities_option(),
            {"share", 0, "FILE", "Use this holder's share, from 'pkx share'; may be repeated",
             Offer::files, true},
            sender_option()};
}

Opener::Opener(const Arguments& arguments)
    : keyring_(arguments), signers_(chosen_signers(arguments)),
      share_paths_(arguments.values("share")), is_batch_(arguments.has("batch")) {
    if (is_batch_ && !share_paths_.empty()) {
        throw Error(Fault::usage,
                    "--share cannot be combined with --batch, since a share is for one file",
                    "open each file by itself, with its own shares");
    }
}

const Identity* Opener::unlock(FileReader& file, bool shows_progress) const {
    shows_progress = shows_progress && !is_batch_;
    if (const Custody* const custody = file.custody()) {
        ProgressBar progress("trying keys", ProgressBar::Unit::steps, shows_progress);
        return unlock_shared(file, *custody, progress);
    }
    if (!share_paths_.empty()) throw has_no_shares();
    return &keyring_.unlock(file, shows_progress);
}

std::unique_ptr<Identity> Opener::load_share(const std::string& path,
                                             const Custody& custody) const {
    constexpr std::size_t longer_than_any_share = 4 * KiB;
    Input input(path);
    return concerning("the share " + input.name(), [&] {
        PeekSource source(input);
        const auto file = read_encrypted_file(source);
        keyring_.unlock(*file, false);
        MemorySink opened;
        file->payload().decrypt(opened, {0, longer_than_any_share});
        MemorySource share(opened.view());
        return read_share(custody, share);
    });
}

const Identity* Opener::unlock_shared(FileReader& file, const Custody& custody,
                                      Progress& progress) const {
    Identities shares;
    std::optional<Fault> fault;
    for (const std::string& path : share_paths_) {
        try {
            shares.push_back(load_share(path, custody));
        } catch (const Error& error) {
            if (error.fault() == Fault::system || error.fault() == Fault::usage) throw;
            warn(error.cause(),
                 "it is left out; ask its holder for another, made with -r and your public key");
            fault = std::max(fault.value_or(error.fault()), error.fault());
        }
    }
    if (file.unlock(shares) != nullptr) return nullptr;
    if (const Identity* const last = file.unlock(keyring_.identities(), progress)) return last;
    throw Error(fault.value_or(Fault::wrong_key),
                "it takes " + std::to_string(custody.threshold()) + " of its " +
                    std::to_string(custody.holders()) +
                    " holders to open, and the given keys and shares are those of " +
                    std::to_string(custody.gathered().size()),
                std::string("name more keys with -i, ") +
                    (file.has_passphrase() ? "give its passphrase with --passphrase-file, " : "") +
                    "or ask more holders for their shares",
                Topic::shares);
}

void Opener::require_signature(const FileReader& file) const {
    if (!signers_ || file.is_signed()) return;
    throw Error(Fault::bad_input, "it is not signed, so anyone could have made it",
                "do not trust this file; ask its sender to use 'pkx encrypt --sign'");
}

void Opener::check_sender(FileReader& file) const {
    require_signature(file);
    if (!signers_) return;
    const PublicKey& sender = *file.payload().sender();
    if (signers_->includes(sender)) return;
    throw Error(Fault::bad_input,
                "it is signed by no key of --from, but claims to be by " +
                    to_hex(sender.fingerprint()),
                "do not trust this file, unless you know that key", Topic::fingerprint);
}

} // namespace pkx::cli
