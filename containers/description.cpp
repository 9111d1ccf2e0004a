#include "containers/description.hpp"

#include "containers/encrypted_file.hpp"
#include "containers/pkx_file.hpp"
#include "containers/strength.hpp"
#include "formats/keys.hpp"
#include "formats/types/types.hpp"
#include "protocols/calc/table.hpp"

#include <nlohmann/json.hpp>

namespace pkx {
namespace {

void describe_scheme(const Scheme& scheme, Json& facts) {
    facts["tier"] = name_of(scheme.info().tier);
    if (scheme.info().serves(Use::encrypt)) {
        facts["quantum_resistant"] = resists_quantum_computers(scheme.name());
    }
}

std::unique_ptr<FileReader> describe_object(EnvelopeReader reader, Json& facts) {
    const Object& object = reader.object();
    const std::string_view type = object.type->name;
    facts = {{"type", type},
             {"version", format_version},
             {"format", reader.format() ? name_of(*reader.format()) : "line"},
             {"scheme", object.scheme}};
    facts.update(describe_fields(object));
    if (type == public_key_type) {
        facts["fingerprint"] = to_hex(object.checksum);
        describe_scheme(public_key_from(reader).scheme(), facts);
    } else if (type == secret_key_type || type == protected_key_type) {
        describe_scheme(scheme_of(secret_key_from(reader)), facts);
    }
    if (type == calc::table_type || type == calc::data_table_type)
        facts["id"] = to_hex(object.checksum);
    if (object.type->has_payload) facts["payload_offset"] = reader.payload_offset();
    if (!is_ciphertext(*object.type)) return nullptr;
    facts["payload_context"] = to_hex(payload_context(object));
    return read_pkx_file(std::move(reader));
}

std::unique_ptr<FileReader> describe_age_file(PeekSource& source, Json& facts) {
    auto file = read_encrypted_file(source);
    facts = {{"type", ciphertext_type},
             {"version", 1},
             {"format", "age"},
             {"armored", file->format().spelling == Format::armor}};
    for (const std::string& kind : file->stanza_kinds()) {
        facts["recipients"].push_back({{"scheme", kind}});
    }
    facts["payload_offset"] = file->payload_offset();
    return file;
}

} // namespace

std::unique_ptr<FileReader> describe(PeekSource& source, Json& facts) {
    auto file = is_age_file(kind_of(source)) ? describe_age_file(source, facts)
                                             : describe_object(EnvelopeReader(source), facts);
    if (file) {
        if (file->is_signed()) facts["signed"] = true;
        if (const Custody* const custody = file->custody()) {
            facts.erase("shares");
            facts["holders"] = custody->holders();
        }
        const std::optional<bool> resists = quantum_resistance_of(file->stanza_kinds());
        facts["quantum_resistant"] = resists ? Json(*resists) : Json(nullptr);
    }
    return file;
}

} // namespace pkx
