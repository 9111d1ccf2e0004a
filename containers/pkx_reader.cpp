#include "containers/pkx_reader.hpp"

#include "schemes/registry.hpp"
#include "stream/passphrase.hpp"
#include "stream/signed_payload.hpp"

namespace pkx {
namespace {

constexpr std::string_view signed_prefix = "signed-cobblestone-256:";

} // namespace

std::optional<PayloadKind> PayloadKind::named(std::string_view scheme) {
    if (scheme == cobblestone::scheme_name) return PayloadKind{};
    if (!scheme.starts_with(signed_prefix) || scheme == signed_prefix) return std::nullopt;
    return PayloadKind{std::string(scheme.substr(signed_prefix.size()))};
}

std::string PayloadKind::name() const {
    if (signer_scheme.empty()) return std::string(cobblestone::scheme_name);
    return std::string(signed_prefix) + signer_scheme;
}

Digest PayloadKind::context(const Digest& checksum) const {
    if (signer_scheme.empty()) return checksum;
    return Hash("signed-payload").add(checksum).add(signer_scheme).digest();
}

const Header& PkxReader::header() const {
    const auto* shared = std::get_if<Custody>(&head_);
    return shared != nullptr ? shared->header() : std::get<Header>(head_);
}

std::vector<std::string> PkxReader::stanza_kinds() const {
    std::vector<std::string> kinds(header().stanzas.size());
    std::ranges::transform(header().stanzas, kinds.begin(), &Stanza::scheme);
    return kinds;
}

bool PkxReader::has_passphrase() const {
    return !header().stanzas_of(passphrase_scheme).empty();
}

std::optional<SecretBytes> PkxReader::unwrap(const Identity& identity, Progress& progress) {
    if (Custody* const shared = custody()) {
        if (!shared->gather(identity, shared->threshold(), progress)) return std::nullopt;
        return to_secret_bytes(shared->file_key().view());
    }
    return try_stanzas(header().stanzas, [&](const std::vector<Stanza>& stanzas) {
        return identity.unwrap_pkx({stanzas}, progress);
    });
}

std::unique_ptr<PayloadReader> PkxReader::read_payload(ByteView file_key, const PayloadKind& kind,
                                                       const Digest& checksum, Source& source) {
    kind_ = kind;
    const FileKey key(file_key.first<FileKey::size>());
    const Digest context = kind.context(checksum);
    auto cipher = cobblestone::resume(key, context, source, payload_offset(),
                                      [this](const Error& damage) { report_damage(damage); });
    const std::uint64_t position = payload_offset() + cobblestone::prefix_size;
    if (!is_signed()) return std::make_unique<PayloadReader>(std::move(cipher), source, position);
    const Hash binding = segment_binding(key, context, *cipher);
    return read_signed_payload(std::move(cipher), binding, find_stored_scheme(kind.signer_scheme),
                               source, position);
}

} // namespace pkx
