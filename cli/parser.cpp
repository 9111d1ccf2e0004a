// The only use of CLI11. It is given just the command that runs, which keeps start-up short.
#include "cli/parser.hpp"

#include "cli/io/output.hpp"
#include "cli/manual/help.hpp"
#include "cli/options.hpp"
#include "cli/suggestions.hpp"
#include "core/spelling.hpp"

#include <CLI/CLI.hpp>

namespace pkx::cli {
namespace {

Error misuse(const std::string& path, const std::string& cause, const std::string& guess = "") {
    return {Fault::usage, cause, guess + "see '" + path + " --help'"};
}

std::string long_name(const Option& option) {
    return "--" + std::string(option.name);
}

Error unknown_option(const std::string& path, std::span<const Option> options,
                     const std::string& word) {
    std::vector<std::string> known;
    for (const Option& option : options) known.push_back(long_name(option));
    const std::string name = word.substr(0, word.find('=')); // the value could be a secret
    return misuse(path, "unknown option " + quote(name), suggest_option(name, known));
}

CLI::Validator rule(std::function<bool(const std::string&)> holds, std::string complaint) {
    return {[holds = std::move(holds), complaint = std::move(complaint)](const std::string& value) {
                return holds(value) ? std::string() : complaint;
            },
            ""};
}

void declare(CLI::App& app, const Option& option) {
    std::string names = long_name(option);
    if (option.letter != 0) names += {',', '-', option.letter};
    if (option.name == "help") {
        app.set_help_flag(names);
    } else if (option.value.empty()) {
        app.add_flag(names)->check(
            rule([](const std::string& value) { return value == "true"; }, "it takes no value"));
    } else {
        CLI::Option* declared = app.add_option(names)->required(option.required);
        declared->check(
            rule([](const std::string& value) { return !value.empty(); }, "its value is empty"));
        if (option.repeats) declared->take_all();
        if (option.choices.empty()) return;
        declared->check(
            CLI::IsMember(std::vector<std::string>(option.choices.begin(), option.choices.end())));
    }
}

/// CLI11 would give "--output=" the next word for its value, and that word is often the input.
void refuse_empty_assignments(const std::string& path, std::span<const Option> options,
                              std::span<const std::string> words) {
    for (const Option& option : options) {
        if (std::ranges::find(words, long_name(option) + '=') == words.end()) continue;
        throw misuse(path, long_name(option) + ": nothing follows its '='");
    }
}

void refuse_unknown_options(const std::string& path, std::span<const Option> options,
                            const CLI::App& app) {
    for (const std::string& word : app.remaining()) {
        if (word.size() > 1 && word[0] == '-') throw unknown_option(path, options, word);
    }
}

/// CLI11's own words, except for "At Most 1 required but received 2" and "1 required missing".
std::string cause_of(const CLI::ParseError& error, std::span<const Option> options,
                     const CLI::App& app) {
    for (const Option& option : options) {
        if (option.value.empty() || option.repeats || app.count(long_name(option)) < 2) continue;
        return long_name(option) + " is given twice";
    }
    std::string cause = error.what();
    if (dynamic_cast<const CLI::ArgumentMismatch*>(&error) == nullptr) return cause;
    return cause.substr(0, cause.find(':')) + " needs a value";
}

/// Empty if help was asked for.
std::optional<Arguments> parse(const std::string& path, const Command& command,
                               std::span<const std::string> words) {
    if (command.own_parser != nullptr) return command.own_parser(command, words);
    const std::vector<Option> options = all_options(command);
    CLI::App app;
    // Operands are taken as extras: as positionals, CLI11 would split a name such as "[a,b]".
    app.allow_extras();
    for (const Option& option : options) declare(app, option);
    const auto dashes = std::ranges::find(words, "--");
    refuse_empty_assignments(path, options, {words.begin(), dashes});
    try {
        app.parse(std::vector<std::string>(std::make_reverse_iterator(dashes), words.rend()));
    } catch (const CLI::CallForHelp&) {
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        refuse_unknown_options(path, options, app); // a misspelling may be why one is missing
        throw misuse(path, cause_of(error, options, app));
    }
    refuse_unknown_options(path, options, app);

    std::vector<std::string> operands = app.remaining();
    if (dashes != words.end()) operands.insert(operands.end(), dashes + 1, words.end());
    if (operands.size() > command.operands.most) {
        throw misuse(path, "unexpected argument " + quote(operands[command.operands.most]));
    }
    if (operands.size() < command.operands.least) {
        throw misuse(path, path + " needs " + std::string(command.operands.usage));
    }

    Arguments::Values given;
    for (const Option& option : options) {
        const std::vector<std::string>& values = app.get_option(long_name(option))->results();
        if (!values.empty()) given.emplace(option.name, values);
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

    for (const Command& child : command.subcommands) {
        if (child.name == words[0]) {
            return descend(path + ' ' + words[0], child, words.subspan(1), wants_help);
        }
    }
    const std::string word = words[0].substr(0, words[0].find('='));
    throw misuse(path, "unknown command " + quote(word), suggest_command(word, command));
}

} // namespace

void dispatch(const Command& root, std::span<const std::string> words) {
    if (words.size() == 1 && words[0] == "--version") return print("pkx " PKX_VERSION "\n");
    descend(std::string(root.name), root, words, false);
}

} // namespace pkx::cli
