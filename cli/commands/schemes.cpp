#include "cli/commands/commands.hpp"
#include "cli/io/output.hpp"
#include "cli/io/table.hpp"
#include "cli/options.hpp"
#include "formats/json.hpp"
#include "schemes/registry.hpp"

#include <nlohmann/json.hpp>

namespace pkx::cli {
namespace {

std::vector<std::string_view> use_names(const SchemeInfo& info) {
    std::vector<std::string_view> names(info.uses.size());
    std::ranges::transform(info.uses, names.begin(), [](Use use) { return name_of(use); });
    return names;
}

std::string_view quantum_tier_name(const SchemeInfo& info) {
    return info.quantum_tier ? name_of(*info.quantum_tier) : "none";
}

std::string as_json(const std::vector<SchemeInfo>& schemes) {
    Json list = Json::array();
    for (const SchemeInfo& info : schemes) {
        list.push_back({{"name", info.name},
                        {"tier", name_of(info.tier)},
                        {"uses", use_names(info)},
                        {"security_bits", info.security_bits},
                        {"quantum_hedge", info.quantum_tier.has_value()},
                        {"quantum_tier", quantum_tier_name(info)},
                        {"public_key_bytes", info.public_key_bytes},
                        {"ciphertext_bytes", info.ciphertext_bytes},
                        {"encapsulations_per_recipient", info.encapsulations},
                        {"signature_bytes", info.signature_bytes}});
    }
    return print_json({{"default", default_scheme_name}, {"schemes", list}});
}

std::string as_table(const std::vector<SchemeInfo>& schemes) {
    const auto size = [](std::size_t bytes) {
        return bytes == 0 ? "-" : size_text(static_cast<double>(bytes));
    };
    std::vector<Row> rows{
        {"SCHEME", "TIER", "BITS", "QUANTUM", "PUBLIC KEY", "CIPHERTEXT", "USES"}};
    for (const SchemeInfo& info : schemes) {
        rows.push_back({info.name, std::string(name_of(info.tier)),
                        std::to_string(info.security_bits), std::string(quantum_tier_name(info)),
                        size(info.public_key_bytes), size(info.ciphertext_bytes),
                        joined(use_names(info), ", ") +
                            (info.name == default_scheme_name ? " (default)" : "")});
    }
    return table_text("llrlrrl", rows);
}

std::string short_list() {
    const std::vector<Row> rows{
        {"CHOOSE", "TO"},
        {"xwing", "encrypt and sign; the default, and its encryption resists quantum computers"},
        {"cs", "encrypt with a short key, if quantum computers are no concern"},
        {"ed25519", "only sign"},
        {"elgamal", "use 'pkx tally' and 'pkx agree'"},
        {"calc", "use 'pkx calc'"}};
    return table_text("ll", rows) + "\nEvery scheme, for study and comparison:\n\n";
}

void run_schemes(const Arguments& arguments) {
    std::vector<SchemeInfo> schemes;
    for (const std::string& name :
         arguments.operands().empty() ? listed_scheme_names() : arguments.operands()) {
        schemes.push_back(find_scheme(name).info());
    }
    if (arguments.has("json")) return print(as_json(schemes));
    print((arguments.operands().empty() ? short_list() : "") + as_table(schemes));
}

} // namespace

Command schemes_command() {
    return {
        .name = "schemes",
        .summary = "List the schemes",
        .description =
            {"Starts with the few to choose from; if in doubt, keep the default. Then it "
             "lists each scheme, or only those named, with its tier, its estimated strength "
             "in bits against classical computers, its tier against quantum ones, its "
             "sizes and its uses. Some families "
             "take more parameters than are listed; see pkx-schemes(7).",
             "A weak scheme is estimated under 112 bits or has a known leak, and needs "
             "--allow-weak. An experimental one rests on little-studied assumptions."},
        .options = {json_option()},
        .operands = {"[SCHEME...]", 0, Operands::any_number, Offer::schemes},
        .examples = {{"List them all", "pkx schemes"},
                     {"Describe a size that is not listed", "pkx schemes hashed-elgamal:7680x16"}},
        .run = run_schemes,
    };
}

} // namespace pkx::cli
