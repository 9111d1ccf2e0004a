// The only use of CLI11. It is given just the command that runs, which keeps start-up short.
#include "cli/parser.hpp"

#include "cli/io/output.hpp"
#include "cli/io/table.hpp"
#include "cli/manual/help.hpp"
#include "cli/options.hpp"
#include "core/spelling.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace pkx::cli {
namespace {

Error misuse(const std::string& path, const std::string& cause, const std::string& guess = "") {
    return {Fault::usage, cause, guess + "see '" + path + " --help'"};
}

Error unknown_option(const std::string& path, std::span<const Option> options,
                     const std::string& word) {
    std::vector<std::string> known;
    for (const Option& option : options) known.push_back("--" + std::string(option.name));
    const std::string name = word.substr(0, word.find('=')); // the value could be a secret
    return misuse(path, "unknown option " + quote(name), did_you_mean(name, known));
}

void check_values(const std::string& path, const Option& option,
                  const std::vector<std::string>& values) {
    const std::string name = "--" + std::string(option.name);
    if (values.empty() && option.required) throw misuse(path, name + " is required");
    if (option.value.empty()) {
        if (std::ranges::any_of(values, [](const std::string& value) { return value != "true"; })) {
            throw misuse(path, name + " takes no value");
        }
        return;
    }
    if (values.size() > 1 && !option.repeats) throw misuse(path, name + " is given twice");
    for (const std::string& value : values) {
        if (value.empty()) throw misuse(path, name + " is given an empty value");
        if (!option.choices.empty() && std::ranges::count(option.choices, value) == 0) {
            throw Error(Fault::usage, name + " cannot be " + quote(value),
                        "choose from " + joined(option.choices, ", "));
        }
    }
}

/// Empty if help was asked for.
std::optional<Arguments> parse(const std::string& path, const Command& command,
                               std::span<const std::string> words) {
    const std::vector<Option> options = all_options(command);
    CLI::App app;
    app.set_help_flag();
    // Operands are taken as extras: as positionals, CLI11 would split a name such as "[a,b]".
    app.allow_extras();
    std::vector<const CLI::Option*> parsed;
    for (const Option& option : options) {
        std::string names = "--" + std::string(option.name);
        if (option.letter != 0) names += {',', '-', option.letter};
        parsed.push_back(option.value.empty() ? app.add_flag(names)
                                              : app.add_option(names)->take_all());
    }
    const auto dashes = std::ranges::find(words, "--");
    try {
        app.parse(std::vector<std::string>(std::make_reverse_iterator(dashes), words.rend()));
    } catch (const CLI::ParseError& error) {
        throw misuse(path, error.what());
    }
    if (app.count("--help") != 0) return std::nullopt;

    std::vector<std::string> operands = app.remaining();
    for (const std::string& word : operands) {
        if (word.size() > 1 && word[0] == '-') throw unknown_option(path, options, word);
    }
    if (dashes != words.end()) operands.insert(operands.end(), dashes + 1, words.end());
    if (operands.size() > command.operands.most) {
        throw misuse(path, "unexpected argument " + quote(operands[command.operands.most]));
    }
    if (operands.size() < command.operands.least) {
        throw misuse(path, path + " needs " + std::string(command.operands.usage));
    }

    Arguments::Values given;
    for (std::size_t i = 0; i < options.size(); ++i) {
        const std::vector<std::string>& values = parsed[i]->results();
        check_values(path, options[i], values);
        if (!values.empty()) given.emplace(options[i].name, values);
    }
    return Arguments(std::move(given), std::move(operands));
}

void descend(const std::string& path, const Command& command, std::span<const std::string> words,
             bool wants_help) {
    if (command.run != nullptr) {
        const auto arguments = wants_help ? std::nullopt : parse(path, command, words);
        if (!arguments) return print(help_text(path, command));
        apply_shared_options(*arguments);
        return command.run(*arguments);
    }
    if (words.empty() && !wants_help) throw misuse(path, path + " needs a command");
    if (words.empty() || words[0] == "--help" || words[0] == "-h") {
        return print(help_text(path, command));
    }
    if (words[0] == "help") return descend(path, command, words.subspan(1), true);

    std::vector<std::string> known;
    for (const Command& child : command.subcommands) {
        if (child.name == words[0]) {
            return descend(path + ' ' + words[0], child, words.subspan(1), wants_help);
        }
        known.emplace_back(child.name);
    }
    throw misuse(path, "unknown command " + quote(words[0]),
                 words[0].starts_with('-') ? "options go after the command; "
                                           : did_you_mean(words[0], known));
}

} // namespace

void dispatch(const Command& root, std::span<const std::string> words) {
    if (words.size() == 1 && words[0] == "--version") return print("pkx " PKX_VERSION "\n");
    descend(std::string(root.name), root, words, false);
}

} // namespace pkx::cli
