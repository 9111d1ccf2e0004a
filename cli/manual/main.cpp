// Writes the files that are generated from the sources: a man page for each command, and a JSON
// Schema for each object type.
//
//   pkx_manual ROOT
#include "cli/commands/commands.hpp"
#include "cli/manual/help.hpp"
#include "cli/options.hpp"
#include "formats/json.hpp"
#include "formats/text.hpp"

#include <filesystem>
#include <fstream>

namespace pkx::cli {
namespace {

/// One line of text that roff takes literally.
std::string roff(std::string_view text) {
    std::string result = text.starts_with('.') ? "\\&" : "";
    for (const char c : text) {
        switch (c) {
        case '\\':
            result += "\\e";
            break;
        case '-':
            result += "\\-";
            break;
        case '\'':
            result += "\\(aq";
            break;
        case '^':
            result += "\\(ha";
            break;
        case '~':
            result += "\\(ti";
            break;
        default:
            result += c;
        }
    }
    return result + '\n';
}

std::string details(const Command& command) {
    std::string page;
    for (const std::string_view paragraph : command.description) {
        page += (page.empty() ? "" : ".PP\n") + roff(paragraph);
    }
    for (const Option& option : command.options) {
        page += ".TP\n.B " + roff(option_heading(option)) + roff(option_text(option) + '.');
    }
    return page;
}

std::string man_page(const Command& top) {
    const std::string path = "pkx " + std::string(top.name);
    std::string title = "pkx-" + std::string(top.name);
    std::string summary(top.summary);
    summary[0] = static_cast<char>(std::tolower(summary[0]));
    const std::string name = roff(title + " - " + summary);
    for (char& c : title) c = static_cast<char>(std::toupper(c));

    std::string synopses;
    std::string description;
    std::string examples;
    walk(path, top, [&](const std::string& here, const Command& command) {
        if (command.run != nullptr) synopses += roff(synopsis(here, command));
        if (&command != &top) {
            description += ".SS " + roff(here) + roff(std::string(command.summary) + '.');
            if (!command.description.empty()) description += ".PP\n";
        }
        description += details(command);
        for (const Example& example : command.examples) {
            examples += (examples.empty() ? "" : ".PP\n") +
                        roff(std::string(example.purpose) + ':') + ".PP\n.RS\n.EX\n";
            for (std::string_view lines = example.commands; !lines.empty();) {
                examples += roff(take_line(lines));
            }
            examples += ".EE\n.RE\n";
        }
    });
    std::string shared;
    for (const Option& option : shared_options_of(top))
        shared += ".B " + roff(option_heading(option)) + ".br\n";
    if (!shared.empty()) {
        shared = ".SH \"SHARED OPTIONS\"\n.BR pkx (1)\ndescribes these, the rules for output files "
                 "and the exit codes.\n.PP\n" +
                 shared;
    }
    return ".\\\" Generated from cli/commands by scripts/regenerate.\n.TH " + title +
           " 1 \"\" pkx \"pkx manual\"\n.nh\n.ad l\n.SH NAME\n" + name + ".SH SYNOPSIS\n.nf\n" +
           synopses + ".fi\n.SH DESCRIPTION\n" + description + shared + ".SH EXAMPLES\n" +
           examples + ".SH \"SEE ALSO\"\n.BR pkx (1),\n.BR pkx (5),\n.BR pkx\\-schemes (7)\n";
}

void save(const std::filesystem::path& path, const std::string& text) {
    std::filesystem::create_directories(path.parent_path());
    std::ofstream file(path);
    file.exceptions(std::ios::failbit | std::ios::badbit);
    file << text << std::flush;
}

} // namespace
} // namespace pkx::cli

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape): a crash fails the script
    using namespace pkx;
    if (argc != 2) return 2;
    const std::filesystem::path root = argv[1];
    for (const cli::Command& command : cli::root_command().subcommands) {
        cli::save(root / "man" / ("pkx-" + std::string(command.name) + ".1"),
                  cli::man_page(command));
    }
    for (const ObjectType& type : object_types()) {
        cli::save(root / "formats/schemas" / (std::string(type.name) + ".schema.json"),
                  json_schema(type));
    }
}
