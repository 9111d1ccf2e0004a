#include "cli/commands/commands.hpp"
#include "cli/io/output.hpp"
#include "cli/io/table.hpp"
#include "cli/keys/ciphertext.hpp"
#include "cli/options.hpp"
#include "formats/json.hpp"

#include <nlohmann/json.hpp>

namespace pkx::cli {
namespace {

Json describe(EnvelopeReader& reader) {
    const Object& object = reader.object();
    const std::string_view type = object.type->name;
    Json facts{{"type", type},
               {"version", format_version},
               {"format", reader.format() ? name_of(*reader.format()) : "line"},
               {"scheme", object.scheme}};
    facts.update(describe_fields(object));
    if (type == public_key_type) {
        facts["fingerprint"] = to_hex(object.checksum);
        facts["tier"] = name_of(public_key_from(reader).scheme().info().tier);
    } else if (type == secret_key_type || type == protected_key_type) {
        facts["tier"] = name_of(scheme_of(secret_key_from(reader)).info().tier);
    }
    if (object.type->has_payload) facts["payload_offset"] = reader.payload_offset();
    if (type == ciphertext_type) facts["payload_context"] = to_hex(object.checksum);
    return facts;
}

std::string file_key_of(Ciphertext file, Keyring& keyring) {
    const Opened opened = keyring.open(file.header());
    (void)file.payload(opened.file_key); // checks the key against the commitment
    return to_hex(opened.file_key.view());
}

std::string plain(const Json& value) {
    if (value.is_string()) return value.get<std::string>();
    if (!value.is_object()) return value.dump();
    std::string text;
    for (const auto& member : value.items()) {
        if (!member.value().is_primitive()) continue;
        text += (text.empty() ? "" : "  ") +
                (member.value().is_number() ? member.key() + '=' : "") + plain(member.value());
    }
    return text;
}

std::string as_table(const Json& facts) {
    std::vector<Row> rows;
    for (const auto& fact : facts.items()) {
        const Json& value = fact.value();
        rows.push_back(
            {fact.key(), value.is_array() ? std::to_string(value.size()) : plain(value)});
        if (!value.is_array()) continue;
        for (const Json& item : value) rows.push_back({"", plain(item)});
    }
    return table_text("ll", rows);
}

void run(const Arguments& arguments) {
    Input input(arguments.input_path());
    std::optional<Keyring> keyring;
    if (arguments.has("show-file-key")) keyring.emplace(arguments);
    const Json facts = concerning(input.name(), [&] {
        EnvelopeReader reader =
            keyring ? EnvelopeReader(input, {ciphertext_type}) : EnvelopeReader(input);
        Json result = describe(reader);
        if (reader.object().type->name == ciphertext_type) {
            Ciphertext file(std::move(reader));
            if (keyring) result["file_key"] = file_key_of(std::move(file), *keyring);
        }
        return result;
    });
    print(arguments.has("json") ? print_json(facts) : as_table(facts));
}

} // namespace

Command inspect_command() {
    return {
        .name = "inspect",
        .summary = "Say what a pkx file is",
        .description =
            {"Describes any pkx object in FILE, or on standard input, and verifies its "
             "checksum. It needs no key, and prints no secret unless asked to. It does "
             "not read a payload: 'pkx decrypt --check' does.",
             "For an encrypted file, payload_offset is where the Cobblestone-256 payload "
             "starts in the binary format, and payload_context is its context. With the "
             "file key, any implementation of Cobblestone can decrypt it."},
        .options = {json_option(),
                    {"show-file-key", 0, "", "Print the key that opens this one file"},
                    identities_option()},
        .operands = {"[FILE]", 0, 1},
        .examples = {{"Show a key's fingerprint", "pkx inspect alice.pub"},
                     {"Get a file's key for another program",
                      "pkx inspect --json -i alice.key --show-file-key notes.txt.pkx"}},
        .run = run,
    };
}

} // namespace pkx::cli
