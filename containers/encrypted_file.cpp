#include "containers/encrypted_file.hpp"

#include "containers/age/file.hpp"
#include "containers/pkx_file.hpp"
#include "containers/pkx_wreck.hpp"
#include "core/topic.hpp"
#include "formats/frame.hpp"
#include "formats/types/types.hpp"

namespace pkx {
namespace {

/// Reads a source, and leaves it where it was.
class Lookahead final : public Source {
public:
    explicit Lookahead(PeekSource& source) : source_(source) {}

    std::size_t read(MutableByteView out) override {
        const ByteView ahead = bytes_of(source_.peek(seen_ + out.size())).subspan(seen_);
        copy_bytes(ahead, out);
        seen_ += ahead.size();
        return ahead.size();
    }

private:
    PeekSource& source_;
    std::size_t seen_ = 0;
};

bool starts_ciphertext(PeekSource& source) {
    const ObjectType* const type = frame_type(bytes_of(source.peek(2 * frame_magic.size())));
    return type != nullptr && is_ciphertext(*type);
}

std::unique_ptr<FileReader> read_header(PeekSource& source, FileKind kind, Rules rules) {
    if (kind == FileKind::age_file) return age::read_file(source, Format::binary, rules);
    if (kind == FileKind::age_armor) return age::read_file(source, Format::armor, rules);
    if (!is_pkx_object(kind)) throw wrong_kind(source, "an encrypted file");
    return read_pkx_file(EnvelopeReader(source, {ciphertext_type, threshold_ciphertext_type}));
}

std::unique_ptr<FileWriter> begin_file(const FilePlan& plan, Sink& out, Rng& rng) {
    plan.prepare();
    const Format spelling = plan.format.spelling;
    return plan.format.container == Container::age
               ? age::write_file(plan.recipients, spelling, plan.rules, out, rng)
               : write_pkx_file(plan.recipients, plan.threshold, plan.sender, spelling, out, rng);
}

} // namespace

std::unique_ptr<FileReader> read_encrypted_file(PeekSource& source, Rules rules) {
    const FileKind kind = recognise(source);
    const bool could_be_salvaged =
        (kind == FileKind::age_file && rules == Rules::pkx) || starts_ciphertext(source);
    try {
        return read_header(source, kind, rules);
    } catch (const Error& error) {
        if (!could_be_salvaged || error.fault() != Fault::bad_input) throw;
        throw Error(error.fault(), error.cause(), error.remedy(), Topic::salvage);
    }
}

std::unique_ptr<FileReader> read_damaged_file(PeekSource& source) {
    const FileKind kind = kind_of(source);
    if (kind != FileKind::armor && kind != FileKind::age_armor && kind != FileKind::json) {
        try {
            Lookahead lookahead(source);
            PeekSource trial(lookahead);
            std::ignore = read_header(trial, recognise(trial), Rules::pkx);
        } catch (const Error& error) {
            // A pkx file may carry age's stanzas, but not the other way round.
            if (auto wreck = read_pkx_wreck(source)) return wreck;
            if (auto wreck = age::read_wreck(source)) return wreck;
            throw Error(error.fault(), error.cause() + "; no recipient's stanza survives in it",
                        error.remedy(), error.topic());
        }
    }
    auto file = read_encrypted_file(source);
    file->forgive_header();
    return file;
}

void FilePlan::require_enough_holders() const {
    if (const std::uint32_t holders = threshold > 1 ? std::ranges::max(recipients.holders()) : 1;
        threshold > holders) {
        throw Error(Fault::usage,
                    "the threshold is " + std::to_string(threshold) +
                        ", but the recipients have only " + std::to_string(holders) +
                        (holders == 1 ? " key" : " different keys") + " between them",
                    "add recipients, or lower the threshold", Topic::threshold);
    }
}

void FilePlan::prepare() const {
    if (format.container == Container::age && (sender != nullptr || threshold > 1)) {
        throw Error(Fault::usage,
                    std::string("an age file cannot have a ") +
                        (sender != nullptr ? "signature" : "threshold"),
                    "write a pkx file, which its recipients need pkx to open", Topic::pkx_format);
    }
    require_enough_holders();
    recipients.prepare(format.container);
}

void encrypt_file(const FilePlan& plan, Source& plaintext, Sink& out, Rng& rng,
                  Progress& progress) {
    if (plan.format.spelling == Format::json && plaintext.size_hint() > most_json_plaintext_bytes) {
        throw too_large_for_json();
    }
    begin_file(plan, out, rng)->encrypt(plaintext, progress);
}

void reencrypt_file(const FilePlan& plan, FileReader& old_file, Sink& out, Rng& rng,
                    Progress& progress) {
    begin_file(plan, out, rng)->reencrypt(old_file.payload(), progress);
}

bool seems_encrypted(PeekSource& source) {
    if (kind_of(source) == FileKind::age_file || starts_ciphertext(source)) return true;
    try {
        return !read_encrypted_file(source)->has_other_text();
    } catch (const Error& error) {
        if (error.fault() == Fault::system) throw;
        return false;
    }
}

std::string_view suffix_of(Container container) {
    return container == Container::age ? ".age" : ".pkx";
}

std::optional<std::string> without_suffix(const std::string& name) {
    for (const Container container : {Container::pkx, Container::age}) {
        const std::string_view suffix = suffix_of(container);
        if (!name.ends_with(suffix)) continue;
        std::string stem = name.substr(0, name.size() - suffix.size());
        if (!stem.empty() && !stem.ends_with('/')) return stem;
    }
    return std::nullopt;
}

} // namespace pkx
