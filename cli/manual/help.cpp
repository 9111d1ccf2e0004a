#include "cli/manual/help.hpp"

#include "cli/io/table.hpp"
#include "cli/options.hpp"
#include "formats/text.hpp"

namespace pkx::cli {
namespace {

constexpr std::size_t line_width = 80;

/// Wraps text that starts at column `indent`.
std::string wrapped(std::string_view text, std::size_t indent) {
    std::string result;
    const std::size_t room = line_width - indent;
    while (text.size() > room && text.rfind(' ', room) != std::string_view::npos) {
        const std::size_t space = text.rfind(' ', room);
        result += std::string(text.substr(0, space)) + '\n' + std::string(indent, ' ');
        text.remove_prefix(space + 1);
    }
    return result + std::string(text) + '\n';
}

std::string entry(const std::string& heading, std::string_view text, std::size_t column) {
    const std::string start = "  " + heading;
    const bool fits = start.size() + 2 <= column;
    return start + (fits ? "" : "\n") + std::string(column - (fits ? start.size() : 0), ' ') +
           wrapped(text, column);
}

std::string option_list(std::string_view title, const std::vector<Option>& options) {
    std::string text = options.empty() ? "" : '\n' + std::string(title) + ":\n";
    for (const Option& option : options) {
        text += entry((option.letter != 0 ? "" : "    ") + option_heading(option),
                      option_text(option), 30);
    }
    return text;
}

} // namespace

std::string synopsis(const std::string& path, const Command& command) {
    if (command.run == nullptr) return path + " COMMAND ...";
    std::string text = path + " [OPTIONS]";
    for (const Option& option : command.options) {
        if (!option.required) continue;
        text += option.letter != 0 ? std::string{' ', '-', option.letter}
                                   : " --" + std::string(option.name);
        text += ' ' + std::string(option.value);
    }
    return command.operands.usage.empty() ? text : text + ' ' + std::string(command.operands.usage);
}

std::string option_heading(const Option& option) {
    const std::string letter = option.letter != 0 ? std::string{'-', option.letter, ',', ' '} : "";
    return letter + "--" + std::string(option.name) + (option.value.empty() ? "" : " ") +
           std::string(option.value);
}

std::string option_text(const Option& option) {
    return std::string(option.help) +
           (option.choices.empty() ? "" : ". One of: " + joined(option.choices, ", "));
}

std::string help_text(const std::string& path, const Command& command) {
    std::string text =
        std::string(command.summary) + "\n\nUsage: " + synopsis(path, command) + '\n';
    for (const std::string_view paragraph : command.description)
        text += '\n' + wrapped(paragraph, 0);
    if (command.run == nullptr) {
        text += "\nCommands:\n";
        for (const Command& child : command.subcommands) {
            text += entry(std::string(child.name), child.summary, 18);
        }
        text += "\nEach has its own help: " + path + " COMMAND --help\n";
    } else {
        text += option_list("Options", command.options);
        text += option_list("Options of every command", shared_options_of(command));
    }
    if (!command.examples.empty()) text += "\nExamples:\n";
    for (const Example& example : command.examples) {
        text += "  # " + std::string(example.purpose) + '\n';
        for (std::string_view lines = example.commands; !lines.empty();) {
            text += "  " + std::string(take_line(lines)) + '\n';
        }
    }
    return text;
}

void walk(const std::string& path, const Command& command,
          const std::function<void(const std::string&, const Command&)>& visit) {
    visit(path, command);
    for (const Command& child : command.subcommands) {
        walk(path + ' ' + std::string(child.name), child, visit);
    }
}

} // namespace pkx::cli
