#include "formats/keys.hpp"

#include "formats/key_line.hpp"
#include "formats/types/types.hpp"
#include "schemes/registry.hpp"

namespace pkx {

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

PublicKey parse_public_key(std::string_view line) {
    StoredObject key = read_key_line(line);
    return {find_stored_scheme(key.scheme), std::move(key.body), key.checksum};
}

} // namespace pkx
