#include "cli/salvage.hpp"

#include "cli/io/progress_bar.hpp"
#include "cli/io/terminal.hpp"
#include "containers/encrypted_file.hpp"
#include "stream/forgiving_source.hpp"

namespace pkx::cli {
namespace {

/// The keys whose signatures count: the sender's, or all of --from if the part that names it is
/// lost.
std::optional<std::vector<PublicKey>> required_signers(const Opener& opener, FileReader& file) {
    opener.require_signature(file);
    if (!opener.signers()) return std::nullopt;
    if (file.payload().surviving_sender() == nullptr) return opener.signers()->own_keys();
    opener.check_sender(file);
    return std::vector{*file.payload().sender()};
}

void unlock_damaged(const Opener& opener, FileReader& file, bool shows_progress) {
    try {
        opener.unlock(file, shows_progress);
    } catch (const Error& error) {
        if (error.fault() != Fault::wrong_key || !file.has_damaged_header()) throw;
        throw Error(Fault::bad_input, "its header is damaged, and " + error.cause(),
                    "if the key is right, its stanza is destroyed: try another recipient's");
    }
}

std::uint64_t lost_bytes(const Salvaged& result) {
    std::uint64_t total = 0;
    for (const ByteRange& range : result.lost) total += range.length;
    return total;
}

void list_losses(const Salvaged& result) {
    for (const auto& [offset, length] : result.lost) {
        warn("lost bytes " + std::to_string(offset) + " to " + std::to_string(offset + length - 1) +
                 " of the plaintext (" + std::to_string(length) + " bytes)",
             "");
    }
    if (result.end_is_lost) {
        warn("the file's end is damaged or cut off, so any bytes from " +
                 std::to_string(result.size) + " on are lost",
             "");
    }
}

} // namespace

void salvage(const Opener& opener, Input& input, Output* out) {
    ForgivingSource readable(input);
    PeekSource source(readable);
    const auto file = read_damaged_file(source);
    const bool shows_progress = out == nullptr || !out->is_terminal();
    unlock_damaged(opener, *file, shows_progress);
    const auto signers = required_signers(opener, *file);

    NullSink nowhere;
    const Salvaged result = [&] {
        ProgressBar progress("salvaging", ProgressBar::Unit::bytes, shows_progress);
        return file->payload().salvage(out != nullptr ? *out : static_cast<Sink&>(nowhere),
                                       signers ? &*signers : nullptr, progress);
    }();
    const std::uint64_t saved = result.size - lost_bytes(result);
    if (const auto& failure = readable.failure()) {
        warn(failure->cause(), "only in a regular file, given by name, can pkx read past that");
    }
    if (saved == 0 && !result.is_whole()) {
        if (!signers) throw damaged("no part of it can be recovered");
        throw Error(Fault::bad_input, "no part of it is whole and signed by a key of --from",
                    "without --from, intact chunks are recovered, but prove no sender");
    }
    if (out != nullptr) out->commit();

    if (result.is_whole()) {
        if (!file->has_damaged_header())
            return note(input.name() +
                        (signers ? ": intact, and signed by a key of --from" : ": intact"));
        throw Error(Fault::bad_input, "its header is damaged, but all of the plaintext is intact",
                    "encrypt the plaintext afresh, since other recipients may be locked out");
    }
    list_losses(result);
    throw Error(
        Fault::bad_input,
        "it is damaged: " + std::to_string(saved) + " bytes" +
            (result.end_is_lost ? "" : " of " + std::to_string(result.size)) + " are intact",
        out != nullptr ? "the output has those bytes in their places, and zeros for the others"
                       : "leave out --check to write them, with zeros for the others");
}

} // namespace pkx::cli
