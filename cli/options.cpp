#include "cli/options.hpp"

#include "cli/io/terminal.hpp"
#include "core/cpu.hpp"
#include "core/parallel.hpp"

namespace pkx::cli {
namespace {

void choose_backend(const std::string& name) {
    for (const Backend candidate : available_backends()) {
        if (name_of(candidate) == name) return set_backend(candidate);
    }
    throw Error(Fault::usage, "this CPU cannot run the " + name + " back end",
                "leave out --backend, and pkx picks the fastest that it can");
}

} // namespace

std::vector<Option> shared_options_of(const Command& command) {
    if (command.own_parser != nullptr) return {};
    return {
        {"force", 0, "", "Replace an existing output, unless it is an input or a secret key"},
        {"allow-weak", 0, "", "Accept a weak scheme, or recipients that weaken one another"},
        {"quiet", 'q', "", "Print no notes and no progress; errors and warnings remain"},
        {"passphrase-file", 0, "FILE", "Read the passphrase from FILE", Offer::files},
        {"passphrase-fd", 0, "N", "Read the passphrase from file descriptor N"},
        {"threads", 0, "N", "Use at most N threads (default: one for each core)"},
        {.name = "backend",
         .value = "NAME",
         .help = "Use these vector instructions (default: the fastest)",
         .choices = {"portable", "avx2", "avx512"}},
        {"help", 'h', "", "Show the help for this command"},
    };
}

std::vector<Option> all_options(const Command& command) {
    std::vector<Option> options = command.options;
    std::ranges::move(shared_options_of(command), std::back_inserter(options));
    return options;
}

void apply_shared_options(const Arguments& arguments) {
    if (const auto threads = arguments.number("threads", 1, 1024)) set_thread_count(*threads);
    if (const auto name = arguments.value("backend")) choose_backend(*name);
    set_quiet(arguments.has("quiet"));
}

Option output_option(std::string_view help) {
    return {"output", 'o', "OUT", help, Offer::files};
}

Option identity_option() {
    return {"identity", 'i', "KEY", "The secret key (default: your default key)", Offer::files};
}

Option recipient_option(std::string_view help) {
    return {"recipient", 'r', "PUB", help, Offer::files, false, true};
}

Option armor_option() {
    return {"armor", 'a', "", "Write text; the same as --format armor"};
}

Option format_option(std::string_view help) {
    return {.name = "format", .value = "F", .help = help, .choices = {"binary", "json", "armor"}};
}

Option json_option() {
    return {"json", 0, "", "Print JSON, for scripts"};
}

Option new_passphrase_file_option() {
    return {"new-passphrase-file", 0, "FILE", "Read the new passphrase from FILE", Offer::files};
}

Option new_passphrase_fd_option() {
    return {"new-passphrase-fd", 0, "N", "Read the new passphrase from file descriptor N"};
}

std::optional<Format> chosen_format(const Arguments& arguments) {
    const auto name = arguments.value("format");
    if (name != "armor") require_at_most_one(arguments, "armor", "format");
    if (arguments.has("armor")) return Format::armor;
    return name ? std::optional(format_named(*name)) : std::nullopt;
}

void require_at_most_one(const Arguments& arguments, std::string_view first,
                         std::string_view second) {
    if (!arguments.has(first) || !arguments.has(second)) return;
    throw Error(Fault::usage,
                "--" + std::string(first) + " cannot be combined with --" + std::string(second),
                "give only one of them");
}

} // namespace pkx::cli
