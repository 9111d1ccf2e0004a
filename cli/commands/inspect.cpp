#include "cli/commands/commands.hpp"
#include "cli/io/output.hpp"
#include "cli/io/table.hpp"
#include "cli/opener.hpp"
#include "cli/options.hpp"
#include "containers/description.hpp"

#include <nlohmann/json.hpp>

namespace pkx::cli {
namespace {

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

void run_inspect(const Arguments& arguments) {
    Input input(arguments.input_path());
    const bool wants_key = arguments.has("identity") || arguments.has("show-file-key");
    std::optional<Opener> opener;
    if (wants_key || arguments.has("passphrase-file") || arguments.has("passphrase-fd")) {
        opener.emplace(arguments);
    }
    Json facts;
    concerning(input.name(), [&] {
        PeekSource source(input);
        const auto file = describe(source, facts);
        if (wants_key && !file) {
            throw Error(Fault::bad_input, "it is not an encrypted file, so no key opens it",
                        "inspect it without a key");
        }
        if (!opener || !file) return;
        opener->unlock(*file);
        facts["opens"] = true;
        if (arguments.has("show-file-key")) facts["file_key"] = to_hex(file->file_key());
    });
    print(arguments.has("json") ? print_json(facts) : as_table(facts));
}

} // namespace

Command inspect_command() {
    return {
        .name = "inspect",
        .summary = "Say what a pkx or age file is",
        .description = {"Describes any pkx object or age file in FILE, or on standard input, and "
                        "verifies an object's "
                        "checksum. It needs no key, and prints no secret unless asked to. It does "
                        "not read a payload: 'pkx decrypt --check' does.",
                        "Given a key or a passphrase, it also checks that this opens an encrypted "
                        "file and that "
                        "the header is authentic, and exits with 3 or 4 if not.",
                        "For a pkx file, payload_offset is where the Cobblestone-256 payload "
                        "starts in the binary format, and payload_context is its context. With the "
                        "file key, any implementation of Cobblestone can decrypt it."},
        .options = {json_option(),
                    {"show-file-key", 0, "", "Print the key that opens this one file"},
                    identities_option()},
        .operands = {"[FILE]", 0, 1},
        .examples = {{"Show a key's fingerprint", "pkx inspect alice.pub"},
                     {"Get a file's key for another program",
                      "pkx inspect --json -i alice.key --show-file-key notes.txt.pkx"}},
        .run = run_inspect,
    };
}

} // namespace pkx::cli
