#include "containers/carried.hpp"

#include "stream/key_wrap.hpp"

namespace pkx {
namespace {

SharedKey shared_key(const age::FileKey& second_key) {
    return Hash("age-stanza").add(second_key.view()).key<SharedKey>();
}

void append_stanzas(ByteView text, age::Stanzas& stanzas) {
    MemorySource source(text);
    for (PeekSource lines(source); !lines.peek(1).empty();) {
        if (stanzas.size() == most_recipients) throw too_many_recipients();
        stanzas.push_back(age::read_stanza(lines, most_header_bytes));
    }
}

} // namespace

Stanza AgeRecipient::wrap_for_pkx(const FileKey& key, Rng& rng) const {
    return wrap_labelled(key, rng).stanza;
}

LabelledStanza AgeRecipient::wrap_labelled(const FileKey& key, Rng& rng) const {
    const auto second_key = rng.draw<age::FileKey>();
    auto [stanzas, labels] = wrap_for_age(second_key, rng);
    Encapsulation sent{{}, shared_key(second_key)};
    std::string type = stanzas.at(0).type;
    for (const age::Stanza& stanza : stanzas) {
        append(sent.ciphertext, bytes_of(stanza.text()));
        // A file is rated by these names, so one stanza must not speak for a weaker one.
        if (stanza.type != type) type = "mixed";
    }
    return {make_stanza(std::string(carried_age_prefix) + type, {&sent, 1}, key), std::move(labels),
            stanzas.size()};
}

std::optional<FileKey> AgeIdentity::unwrap_pkx(const Header& header, Progress& progress) const {
    return unwrap_carried(*this, header, progress);
}

std::optional<FileKey> unwrap_carried(const Identity& identity, const Header& header,
                                      Progress& progress) {
    std::vector<const Stanza*> carriers;
    age::Stanzas carried;
    for (const Stanza& stanza : header.stanzas) {
        if (!stanza.scheme.starts_with(carried_age_prefix)) continue;
        require_wraps(stanza, 1);
        carriers.push_back(&stanza);
        append_stanzas(stanza.wraps[0].encapsulation, carried);
    }
    const auto second_key = carried.empty() ? std::nullopt : identity.unwrap_age(carried, progress);
    if (!second_key) return std::nullopt;
    const SharedKey key = shared_key(*second_key);
    for (const Stanza* carrier : carriers) {
        if (auto file_key = open_stanza(*carrier, {&key, 1})) return file_key;
    }
    throw damaged("a stanza of the header is altered");
}

age::Wrapped wrap_carried(const Recipient& recipient, const age::FileKey& key, Rng& rng) {
    FileKey padded;
    copy_bytes(key.view(), padded.mutable_view());
    const Stanza stanza = recipient.wrap_for_pkx(padded, rng);
    ByteWriter body;
    write_wraps(stanza.wraps, body);
    return {{{std::string(carried_pkx_type), {stanza.scheme}, body.take()}}};
}

std::optional<age::FileKey> unwrap_carried(const Identity& identity, const age::Stanzas& stanzas,
                                           Progress& progress) {
    Header carried;
    for (const age::Stanza& stanza : stanzas) {
        if (stanza.type != carried_pkx_type) continue;
        if (stanza.arguments.size() != 1) throw stanza.malformed();
        ByteReader body(stanza.body, "a stanza");
        carried.stanzas.push_back({stanza.arguments[0], read_wraps(body)});
        body.finish();
    }
    const auto key =
        carried.stanzas.empty() ? std::nullopt : identity.unwrap_pkx(carried, progress);
    if (!key) return std::nullopt;
    // Or a pkx file's stanza could be lifted into an age header, to test guesses at half its key.
    // Whether a file opens is plain to anyone who watches.
    const age::FileKey zeros;
    if (!ct::declassify(ct::equal(key->view().last<age::FileKey::size>(), zeros.view()))) {
        return std::nullopt;
    }
    return age::FileKey(key->view().first<age::FileKey::size>());
}

} // namespace pkx
