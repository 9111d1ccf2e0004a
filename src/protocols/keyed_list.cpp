#include "protocols/keyed_list.hpp"

#include "core/codec.hpp"
#include "core/topic.hpp"
#include "schemes/elgamal/keys.hpp"
#include "schemes/registry.hpp"

namespace pkx {

Error list_too_long() {
    return {Fault::bad_input, "the list is past the limit of 1,000,000 items",
            "split it into shorter lists"};
}

void require_list_length(std::size_t count) {
    if (count == 0) throw Error(Fault::bad_input, "the list is empty", "give at least one item");
    if (count > most_list_items) throw list_too_long();
}

std::size_t list_size(const Scheme& scheme, std::size_t elements) {
    return elgamal::visit_group(scheme,
                                [&](const auto& group) { return group.list_size(elements); });
}

const Scheme& find_stored_group(std::string_view name) {
    const Scheme& scheme = find_stored_scheme(name);
    if (!scheme.info().serves(Use::tally)) {
        throw damaged("it names " + scheme.name() + ", where an elgamal scheme is needed");
    }
    return scheme;
}

KeyedList KeyedList::decode(const Scheme& scheme, ByteView body) {
    ByteReader reader(body, "the list");
    const Fingerprint recipient = reader.array<sizeof(Fingerprint)>();
    const std::size_t count = reader.u32();
    require_list_length(count);
    return {&scheme, recipient, count, to_bytes(reader.rest())};
}

SecretBytes KeyedList::encode() const {
    return ByteWriter().raw(recipient).count(count).raw(elements).take();
}

void KeyedList::require_key(const Scheme& key_scheme, const Fingerprint& fingerprint) const {
    if (scheme->name() == key_scheme.name() && recipient == fingerprint) return;
    throw Error(Fault::wrong_key,
                "it is under another key: " + scheme->name() + " " + abbreviated(recipient) +
                    ", not " + key_scheme.name() + " " + abbreviated(fingerprint),
                "give the key that it was made for", Topic::fingerprint);
}

std::string abbreviated(const Digest& digest) {
    return to_hex(ByteView(digest).first(8));
}

} // namespace pkx
