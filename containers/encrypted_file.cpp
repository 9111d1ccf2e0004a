#include "containers/encrypted_file.hpp"

#include "containers/age/file.hpp"
#include "containers/pkx_file.hpp"
#include "formats/types/types.hpp"

namespace pkx {
namespace {

std::unique_ptr<FileWriter> begin_file(const FilePlan& plan, Sink& out, Rng& rng) {
    const Format spelling = plan.format.spelling;
    return plan.format.container == Container::age
               ? age::write_file(plan.recipients, spelling, plan.rules, out, rng)
               : write_pkx_file(plan.recipients, spelling, out, rng);
}

} // namespace

std::unique_ptr<FileReader> read_encrypted_file(PeekSource& source, Rules rules) {
    const FileKind kind = recognise(source);
    if (kind == FileKind::age_file) return age::read_file(source, Format::binary, rules);
    if (kind == FileKind::age_armor) return age::read_file(source, Format::armor, rules);
    if (!is_pkx_object(kind)) throw wrong_kind(source, "an encrypted file");
    return read_pkx_file(EnvelopeReader(source, {ciphertext_type}));
}

void encrypt_file(const FilePlan& plan, Source& plaintext, Sink& out, Rng& rng,
                  Progress& progress) {
    if (plan.format.spelling == Format::json && plaintext.size_hint() > most_json_plaintext_bytes) {
        throw too_large_for_json();
    }
    const auto file = begin_file(plan, out, rng);
    encrypt_payload(file->cipher(), plaintext, file->payload(), progress);
    file->finish();
}

void reencrypt_file(const FilePlan& plan, FileReader& old_file, Sink& out, Rng& rng,
                    Progress& progress) {
    const auto file = begin_file(plan, out, rng);
    old_file.payload().reencrypt(file->cipher(), file->payload(), progress);
    file->finish();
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
