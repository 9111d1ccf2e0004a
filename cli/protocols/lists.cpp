#include "cli/protocols/lists.hpp"

#include "cli/keys/key_files.hpp"
#include "cli/options.hpp"

namespace pkx::cli {

KeyedList read_keyed_list(Input& input, std::string_view type) {
    const EnvelopeReader reader = read_envelope(input, {type});
    const Object& object = reader.object();
    return concerning(input.name(), [&] {
        return KeyedList::decode(find_stored_group(object.scheme), object.body);
    });
}

PublicKey load_recipient(const Arguments& arguments, Use use) {
    PublicKey key = load_public_key(arguments.value("recipient").value());
    key.scheme().require(use);
    require_strength(key.scheme(), arguments);
    return key;
}

ListOutput::ListOutput(const Arguments& arguments, const Scheme& scheme, std::size_t elements)
    : format_(chosen_format(arguments).value_or(Format::binary)),
      out_(arguments, content_of(format_)) {
    if (format_ == Format::json && list_size(scheme, elements) > most_json_plaintext_bytes) {
        throw too_large_for_json();
    }
}

void ListOutput::save(std::string_view type, const KeyedList& list) {
    const SecretBytes body = list.encode();
    write_object(out_, format_, {type, list.scheme->name(), body});
    out_.commit();
}

} // namespace pkx::cli
