#include "protocols/agree/message.hpp"

#include "core/codec.hpp"
#include "schemes/registry.hpp"

namespace pkx::agree {
namespace {

Signature read_signature(ByteReader& reader) {
    const Scheme& scheme = find_stored_scheme(reader.text());
    if (!scheme.info().serves(Use::sign)) {
        throw damaged("its sender's key is of scheme " + scheme.name() + ", which cannot sign");
    }
    PublicKey sender(scheme, Buffer(reader.blob()));
    return {std::move(sender), to_bytes(reader.blob())};
}

} // namespace

Message Message::decode(std::string_view type, const Scheme& scheme, ByteView body) {
    ByteReader reader(body, "the message");
    std::optional<Signature> signature;
    if (type == signed_type) signature = read_signature(reader);
    const Digest confirmation = reader.array<sizeof(Digest)>();
    return {KeyedList::decode(scheme, reader.rest()), confirmation, std::move(signature)};
}

SecretBytes Message::encode() const {
    ByteWriter writer;
    if (signature) {
        const PublicKey& sender = signature->sender;
        writer.text(sender.scheme().name()).blob(sender.bytes()).blob(signature->bytes);
    }
    return writer.raw(confirmation).raw(list.encode()).take();
}

} // namespace pkx::agree
