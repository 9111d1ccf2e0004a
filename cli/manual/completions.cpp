#include "cli/manual/completions.hpp"

#include "cli/io/table.hpp"
#include "cli/io/terminal.hpp"
#include "cli/manual/help.hpp"
#include "cli/options.hpp"
#include "schemes/registry.hpp"

namespace pkx::cli {
namespace {

/// What may stand in one place: file names, or these words.
struct Candidates {
    bool files = false;
    std::string words;
};

Candidates candidates(Offer offer) {
    if (offer == Offer::shells) return {false, "bash zsh fish"};
    if (offer != Offer::schemes) return {offer == Offer::files};
    const std::vector<std::string> names = listed_scheme_names();
    return {false, joined(std::vector<std::string_view>(names.begin(), names.end()), " ")};
}

Candidates value_candidates(const Option& option) {
    return option.choices.empty() ? candidates(option.offer)
                                  : Candidates{false, joined(option.choices, " ")};
}

Candidates operand_candidates(const Command& command) {
    if (command.operands.most != 0) return candidates(command.operands.offer);
    std::vector<std::string_view> names;
    for (const Command& child : command.subcommands) names.push_back(child.name);
    return {false, joined(names, " ")};
}

std::vector<Option> options_of(const Command& command) {
    return command.run != nullptr ? all_options(command) : std::vector<Option>{};
}

/// A function for bash and zsh alike. Given the line up to the cursor, with an empty word at its
/// end if one is being started, it sets `offers` to the candidates, or to "/" for file names.
std::string posix_oracle(const Command& root) {
    const auto assignment = [](const Candidates& found) {
        return "offers=" + shell_quoted(found.files ? "/" : found.words) + " ;;\n";
    };
    std::string paths;
    std::string cases;
    walk("pkx", root, [&](const std::string& path, const Command& command) {
        paths += (paths.empty() ? "" : "|") + shell_quoted(path);
        std::string flags;
        cases += "    " + shell_quoted(path) + ")\n        case \"$previous/$current\" in\n";
        for (const Option& option : options_of(command)) {
            const std::string name = "--" + std::string(option.name);
            flags += name + ' ';
            if (option.value.empty()) continue;
            cases += "        " + name + "/*";
            if (option.letter != 0) cases += std::string{'|', '-', option.letter} + "/*";
            cases += ") " + assignment(value_candidates(option));
        }
        cases += "        \"$previous\"/-*) " + assignment({false, flags + "--help"});
        cases += "        *) " + assignment(operand_candidates(command)) + "        esac ;;\n";
    });
    return R"(_pkx_offers() {
    local command=pkx previous= current=
    shift
    while [ $# -gt 1 ]; do
        case "$command $1" in )" +
           paths + R"sh() command="$command $1" ;; esac
        previous=$1
        shift
    done
    current=$1
    case $command in
)sh" + cases +
           "    esac\n}\n";
}

std::string fish_quoted(std::string_view text) {
    std::string word(1, '\'');
    for (const char c : text)
        word += c == '\'' || c == '\\' ? std::string{'\\', c} : std::string{c};
    return word + '\'';
}

std::string fish_offer(const Candidates& found) {
    return found.files ? " -F" : " -f -a " + fish_quoted(found.words);
}

} // namespace

std::string bash_completions(const Command& root) {
    // Bash breaks words at colons, which scheme names hold, so the line is split here instead.
    return posix_oracle(root) + R"sh(
_pkx() {
    local line=${COMP_LINE:0:COMP_POINT} offers= typed
    read -ra typed <<<"$line"
    [[ $line == *' ' ]] && typed+=('')
    _pkx_offers "${typed[@]}"
    local current=${typed[${#typed[@]} - 1]}
    COMPREPLY=()
    if [[ $offers == / ]]; then
        compopt -o default 2>/dev/null
        return 0
    fi
    mapfile -t COMPREPLY < <(compgen -W "$offers" -- "$current")
    if [[ $current == *:* && $COMP_WORDBREAKS == *:* ]]; then
        COMPREPLY=("${COMPREPLY[@]#"${current%:*}:"}")
    fi
}
complete -F _pkx pkx
)sh";
}

std::string zsh_completions(const Command& root) {
    return "#compdef pkx\n" + posix_oracle(root) + R"sh(
_pkx() {
    local offers=
    _pkx_offers "${(@)words[1,CURRENT]}"
    if [[ $offers == / ]]; then _files; else compadd -- ${=offers}; fi
}
if [[ $funcstack[1] == _pkx ]]; then _pkx "$@"; else compdef _pkx pkx; fi
)sh";
}

std::string fish_completions(const Command& root) {
    std::string script = "function __pkx_matches\n"
                         "    set -l typed (commandline -opc)\n"
                         "    string match -qr -- $argv[1] \"pkx $typed[2..-1]\"\n"
                         "end\n";
    walk("pkx", root, [&](const std::string& path, const Command& command) {
        const std::string pattern = '^' + path + (command.run != nullptr ? "( |\\z)" : " ?\\z");
        const std::string start =
            "complete -c pkx -n " + fish_quoted("__pkx_matches " + fish_quoted(pattern));
        if (command.run != nullptr)
            script += start + fish_offer(operand_candidates(command)) + '\n';
        for (const Command& child : command.subcommands) {
            script += start + " -f -a " + std::string(child.name) + " -d " +
                      fish_quoted(child.summary) + '\n';
        }
        for (const Option& option : options_of(command)) {
            script += start + " -l " + std::string(option.name);
            if (option.letter != 0) script += std::string(" -s ") + option.letter;
            if (!option.value.empty()) script += " -r" + fish_offer(value_candidates(option));
            script += " -d " + fish_quoted(option.help) + '\n';
        }
    });
    return script;
}

} // namespace pkx::cli
