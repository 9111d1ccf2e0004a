#include "cli/protocols/choice.hpp"

#include "cli/io/input.hpp"
#include "cli/io/terminal.hpp"
#include "formats/text.hpp"
#include "protocols/vote/answers.hpp"

namespace pkx::cli {
namespace {

std::string describe_choices(const vote::Election& election) {
    if (!election.has_trustees()) return "yes, no, 1 or 0";
    const vote::Rules& rules = election.rules();
    if (rules.options.empty()) {
        return "a whole number from 0 to " + std::to_string(rules.largest_number);
    }
    std::string text;
    for (const std::string& option : rules.options) {
        if (!text.empty()) text += &option == &rules.options.back() ? " or " : ", ";
        text += '\'' + option + '\'';
    }
    return text;
}

std::uint64_t parse_choice(const vote::Election& election, std::string_view text) {
    // The options were stored in this spelling.
    if (const auto answer = vote::answer_named(election, printable(trim(text)))) return *answer;
    throw Error(Fault::usage, "the choice is not " + describe_choices(election),
                "spell it exactly so, with --choice, or on standard input");
}

} // namespace

std::uint64_t read_choice(const Arguments& arguments, const vote::Election& election) {
    if (const auto choice = arguments.value("choice")) return parse_choice(election, *choice);
    Input input("-");
    SecretBytes line(4 * vote::most_name_bytes);
    std::size_t size = 0;
    if (input.is_terminal()) {
        input.prompt(election.question() + " Type " +
                     (election.has_trustees() ? describe_choices(election) : "yes or no") + ":");
        while (size < line.size() && input.read({&line[size], 1}) == 1 && line[size] != '\n')
            ++size;
    } else {
        size = input.read(line);
    }
    if (size == line.size()) return parse_choice(election, "");
    return parse_choice(election, without_byte_order_mark(text_of(line).substr(0, size)));
}

} // namespace pkx::cli
