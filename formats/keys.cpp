#include "formats/keys.hpp"

#include "formats/foreign.hpp"
#include "formats/frame.hpp"
#include "formats/key_line.hpp"
#include "formats/text.hpp"
#include "formats/types/types.hpp"
#include "schemes/registry.hpp"
#include "stream/header.hpp"

#include <set>

namespace pkx {
namespace {

PublicKey read_listed_key(std::string_view line) {
    if (!line.starts_with(key_line_start)) {
        if (line.starts_with("age1") || line.starts_with("ssh-")) throw not_a_pkx_object(line);
        throw Error(Fault::bad_input, "it is not a one-line public key",
                    "list what 'pkx pubkey --line' prints, and start comments with #");
    }
    StoredObject key = read_key_line(line);
    return {find_stored_scheme(key.scheme), std::move(key.body), key.checksum};
}

} // namespace

Object object_of(const PublicKey& key) {
    return {public_key_type, key.scheme().name(), key.bytes(), key.fingerprint()};
}

PublicKey public_key_from(EnvelopeReader& reader) {
    const Object& object = reader.object();
    return {find_stored_scheme(object.scheme), reader.take_body(), object.checksum};
}

PublicKey read_public_key(Source& source) {
    EnvelopeReader reader(source, {public_key_type});
    return public_key_from(reader);
}

const Scheme& scheme_of(const StoredSecretKey& key) {
    return std::visit([](const auto& either) -> const Scheme& { return either.scheme(); }, key);
}

Fingerprint fingerprint_of(const StoredSecretKey& key) {
    return std::visit([](const auto& either) { return either.fingerprint(); }, key);
}

StoredSecretKey secret_key_from(const EnvelopeReader& reader) {
    const Object& object = reader.object();
    const Scheme& scheme = find_stored_scheme(object.scheme);
    if (object.type->name == protected_key_type) return ProtectedKey(scheme, object.body);
    ByteReader body(object.body, "the secret key");
    const Fingerprint fingerprint = body.array<sizeof(Fingerprint)>();
    return SecretKey(scheme, to_secret_bytes(body.rest()), fingerprint);
}

Format key_format(std::size_t key_size, std::optional<Format> chosen) {
    return chosen.value_or(key_size > small_key_bytes ? Format::binary : Format::json);
}

void write_secret_key(Sink& out, const StoredSecretKey& key, std::optional<Format> format) {
    const auto* plain = std::get_if<SecretKey>(&key);
    const SecretBytes body = plain != nullptr
                                 ? ByteWriter().raw(plain->fingerprint()).raw(plain->bytes()).take()
                                 : std::get<ProtectedKey>(key).encode();
    write_object(
        out, key_format(body.size(), format),
        {plain != nullptr ? secret_key_type : protected_key_type, scheme_of(key).name(), body});
}

std::vector<PublicKey> read_recipient_list(Source& source) {
    const std::optional<Buffer> whole = read_all(source, most_key_file_bytes);
    if (!whole) {
        throw Error(Fault::bad_input, "it is past the limit of 64 MiB for a list of keys",
                    "check that this is the file you meant");
    }
    std::string_view text = without_byte_order_mark(text_of(whole->view()));
    if (const std::string_view start = trim(text); start.starts_with('{') ||
                                                   start.starts_with(armor_start) ||
                                                   frame_type(whole->view()) != nullptr) {
        MemorySource key_file(whole->view()); // a key file is a list of one
        return {read_public_key(key_file)};
    }
    std::vector<PublicKey> keys;
    std::set<std::string_view> seen;
    for (std::size_t number = 1; !text.empty(); ++number) {
        // Lists joined by cat may have a byte-order mark on any line.
        std::string_view line = without_byte_order_mark(take_line(text));
        line = trim(line.substr(0, line.find('#')));
        if (line.empty() || !seen.insert(line).second) continue;
        if (keys.size() == most_recipients) throw too_many_recipients();
        keys.push_back(
            concerning("line " + std::to_string(number), [&] { return read_listed_key(line); }));
    }
    return keys;
}

} // namespace pkx
