#include "cli/io/output.hpp"
#include "cli/io/terminal.hpp"
#include "cli/keys/key_files.hpp"
#include "cli/options.hpp"
#include "cli/protocols/board_folder.hpp"
#include "cli/protocols/vote_actions.hpp"
#include "formats/key_line.hpp"
#include "formats/lines.hpp"
#include "formats/text.hpp"
#include "schemes/elgamal/keys.hpp"
#include "schemes/registry.hpp"

namespace pkx::cli {
namespace {

vote::Voter enrolled(const Arguments& arguments, const std::string& source,
                     const vote::Voter& person) {
    concerning(source, [&] {
        person.key.scheme().require(Use::sign);
        require_strength(person.key.scheme(), arguments);
    });
    return {printable(person.name), person.key};
}

/// From a file, after which the person is named, or from a one-line key.
vote::Voter load_person(const Arguments& arguments, const std::string& flag,
                        const std::string& path) {
    const std::string name = path.ends_with(".pub") ? std::filesystem::path(path).stem() : "";
    return enrolled(arguments, path.starts_with(key_line_start) ? flag : path,
                    {name, load_public_key(path)});
}

std::vector<vote::Voter> load_roster(const Arguments& arguments) {
    std::vector<vote::Voter> roster;
    const auto add = [&](vote::Voter voter) {
        if (roster.size() == vote::most_voters) throw vote::too_many_voters();
        roster.push_back(std::move(voter));
    };
    for (const std::string& path : arguments.values("voter"))
        add(load_person(arguments, "-r", path));
    for (const std::string& path : arguments.values("roster")) {
        Input list(path);
        for (const auto& voter : concerning(list.name(), [&] { return read_roster(list); })) {
            add(enrolled(arguments, list.name(), voter));
        }
    }
    if (roster.size() < 2) {
        throw Error(Fault::usage, "an election needs at least two voters",
                    "name their public keys with -r or -R");
    }
    return roster;
}

/// The least at which any two groups that can open share two trustees, where there are two.
std::size_t safe_threshold(std::size_t trustees) {
    return std::min(trustees, (trustees + 3) / 2);
}

void warn_of_weak_rules(const vote::Rules& rules, std::size_t voters) {
    const std::size_t trustees = rules.trustees.size();
    const std::string remedy = "name four trustees, of whom any three can open";
    if (trustees == 1) warn("a single trustee can read every ballot", remedy);
    const std::size_t safe = safe_threshold(trustees);
    if (rules.threshold < safe) {
        warn("with this threshold, one trustee who shows the others different boards can get two "
             "totals, and so a vote",
             safe < trustees ? "raise it by one" : "raise it by one, or " + remedy);
    }
    if (trustees > 1 && rules.threshold == trustees) {
        note("it takes all " + std::to_string(trustees) +
             " trustees to open, so one who is absent or loses their state stops the count; to "
             "spare one safely, " +
             (safe < trustees ? "give --threshold " + std::to_string(safe) : remedy));
    }
    if (rules.quorum < std::min<std::size_t>(3, voters)) {
        warn("a total of fewer than three ballots gives them away", "give --quorum 3, or more");
    }
}

std::optional<vote::Rules> load_rules(const Arguments& arguments, std::size_t voters) {
    if (!arguments.has("trustee")) {
        for (const std::string name : {"option", "max", "mix", "quorum", "threshold"}) {
            if (!arguments.has(name)) continue;
            throw Error(Fault::usage, "--" + name + " needs trustees",
                        "name each with --trustee PUB; without them, the answer is yes or no");
        }
        return std::nullopt;
    }
    require_at_most_one(arguments, "option", "max");
    if (!arguments.has("option") && !arguments.has("max")) {
        throw Error(Fault::usage, "the question has no answers",
                    "give each with --option TEXT, or ask for a number with --max N");
    }
    vote::Rules rules;
    for (const std::string& path : arguments.values("trustee")) {
        rules.trustees.push_back(load_person(arguments, "--trustee", path));
    }
    rules.threshold = arguments.number("threshold", 0, UINT32_MAX)
                          .value_or(safe_threshold(rules.trustees.size()));
    rules.quorum = arguments.number("quorum", 1, voters).value_or(voters / 2 + 1);
    rules.is_mixed = arguments.has("mix");
    rules.largest_number = arguments.number("max", 1, tally::largest_value).value_or(0);
    for (const std::string& option : arguments.values("option")) {
        rules.options.push_back(printable(trim(option)));
    }
    return rules;
}

} // namespace

void create_election(const Arguments& arguments) {
    const Scheme& scheme = find_scheme(arguments.value("scheme").value_or("elgamal"));
    (void)elgamal::group_of(scheme); // refuses any other family
    require_strength(scheme, arguments);
    const std::vector<vote::Voter> roster = load_roster(arguments);
    Rng rng = Rng::system();
    const auto election =
        vote::Election::create(scheme, printable(arguments.value("question").value()), roster, rng,
                               load_rules(arguments, roster.size()));
    BoardFolder(arguments).create(election);
    if (election.has_trustees()) warn_of_weak_rules(election.rules(), election.size());
    note("made a board for " + std::to_string(election.size()) +
         " voters; give everyone its ID, by a channel that they trust");
    note(std::string("next, each ") +
         (election.has_trustees() ? "trustee runs 'pkx vote setup"
                                  : "voter runs 'pkx vote register") +
         " -i KEY --election ID BOARD'");
    print(to_hex(election.id()) + '\n');
}

} // namespace pkx::cli
