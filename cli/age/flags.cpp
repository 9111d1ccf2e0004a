#include "cli/age/flags.hpp"

#include "core/error.hpp"
#include "core/spelling.hpp"

#include <algorithm>

namespace pkx::cli {
namespace {

Error bad_flag(const std::string& cause) {
    return {Fault::usage, cause, "see 'pkx age --help'"};
}

bool truth_of(const std::string& flag, std::string_view value) {
    const auto is_one_of = [&](std::initializer_list<std::string_view> words) {
        return std::ranges::find(words, value) != words.end();
    };
    if (is_one_of({"1", "t", "T", "true", "True", "TRUE"})) return true;
    if (is_one_of({"0", "f", "F", "false", "False", "FALSE"})) return false;
    throw bad_flag(flag + " can only be true or false");
}

} // namespace

std::optional<Arguments> parse_age_flags(const Command& command,
                                         std::span<const std::string> words) {
    Arguments::Values given;
    auto next = words.begin();
    while (next != words.end() && next->size() > 1 && next->starts_with('-')) {
        const std::string& word = *next++;
        if (word == "--") break;
        const std::string flag = word.substr(0, word.find('=')); // the value could be a secret
        const std::string name = flag.substr(flag.starts_with("--") ? 2 : 1);
        if (name == "h" || name == "help") return std::nullopt;
        const auto option = std::ranges::find_if(command.options, [&](const Option& each) {
            return name == each.name || (name.size() == 1 && name[0] == each.letter);
        });
        if (option == command.options.end()) throw bad_flag("unknown flag " + quote(flag));

        const bool is_switch = option->value.empty();
        const bool has_value = flag.size() < word.size();
        if (!is_switch && !has_value && next == words.end())
            throw bad_flag(flag + " needs a value");
        const std::string value = has_value   ? word.substr(flag.size() + 1)
                                  : is_switch ? "1"
                                              : *next++;
        const std::string key(option->name);
        if (!option->repeats) given.erase(key);
        if (!is_switch || truth_of(flag, value)) given[key].push_back(value);
    }
    return Arguments(std::move(given), {next, words.end()});
}

} // namespace pkx::cli
