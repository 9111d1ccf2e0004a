#include "cli/commands/commands.hpp"
#include "cli/io/output.hpp"
#include "cli/io/table.hpp"
#include "cli/io/terminal.hpp"
#include "cli/keys/key_files.hpp"
#include "cli/options.hpp"
#include "cli/protocols/progress.hpp"
#include "cli/protocols/voter.hpp"
#include "formats/json.hpp"
#include "formats/key_line.hpp"
#include "formats/lines.hpp"
#include "schemes/elgamal/keys.hpp"
#include "schemes/registry.hpp"

#include <nlohmann/json.hpp>

namespace pkx::cli {
namespace {

using vote::Round;

std::vector<vote::Voter> load_roster(const Arguments& arguments) {
    std::vector<vote::Voter> roster;
    const auto enrol = [&](const std::string& source, const std::string& name,
                           const PublicKey& key) {
        if (roster.size() == vote::most_voters) throw vote::too_many_voters();
        concerning(source, [&] {
            key.scheme().require(Use::sign);
            require_strength(key.scheme(), arguments);
        });
        roster.push_back({printable(name), key});
    };
    for (const std::string& path : arguments.values("voter")) {
        const bool is_named = path.ends_with(".pub");
        enrol(path.starts_with(key_line_start) ? "-r" : path,
              is_named ? std::filesystem::path(path).stem() : "", load_public_key(path));
    }
    for (const std::string& path : arguments.values("roster")) {
        Input list(path);
        for (const auto& voter : concerning(list.name(), [&] { return read_roster(list); })) {
            enrol(list.name(), voter.name, voter.key);
        }
    }
    if (roster.size() < 2) {
        throw Error(Fault::usage, "an election needs at least two voters",
                    "name their signing keys with -r or -R");
    }
    return roster;
}

void create(const Arguments& arguments) {
    const Scheme& scheme = find_scheme(arguments.value("scheme").value_or("elgamal"));
    (void)elgamal::group_of(scheme); // refuses any other family
    require_strength(scheme, arguments);
    Rng rng = Rng::system();
    const auto election = vote::Election::create(
        scheme, printable(arguments.value("question").value()), load_roster(arguments), rng);
    BoardFolder(arguments.operands().front()).create(election);
    note("made a board for " + std::to_string(election.size()) +
         " voters; give each of them its ID, by a channel that they trust");
    print(to_hex(election.id()) + '\n');
}

void register_voter(const Arguments& arguments) {
    const VoterSession voter(arguments, Round::registration);
    Rng rng = Rng::system();
    // The state is safe on disk first: a registration without it would stop the election.
    const vote::State state = voter.load_or_create_state(rng);
    voter.post(vote::register_voter(voter.board(), voter.key(), state, rng));
}

void prepare(const Arguments& arguments) {
    const VoterSession voter(arguments, Round::preparation);
    Rng rng = Rng::system();
    voter.post(vote::prepare(voter.board(), voter.key(), rng));
}

void cast(const Arguments& arguments) {
    const VoterSession voter(arguments, Round::ballot);
    const vote::State state = voter.load_state();
    const ct::Mask is_yes = voter.read_choice();
    Rng rng = Rng::system();
    voter.post(with_progress("verifying", [&](Progress& progress) {
        return vote::cast(voter.board(), voter.key(), state, is_yes, rng, progress);
    }));
}

Json facts_of(const vote::Election& election) {
    return {{"election", to_hex(election.id())},
            {"scheme", election.scheme().name()},
            {"question", election.question()}};
}

std::string as_text(const Json& facts) {
    std::vector<Row> rows;
    for (const auto& fact : facts.items()) {
        const Json& value = fact.value();
        rows.push_back({fact.key(), value.is_string() ? value.get<std::string>() : value.dump()});
    }
    return table_text("ll", rows);
}

void count(const Arguments& arguments) {
    const vote::Board board = read_board(arguments);
    const std::size_t yes = with_progress(
        "verifying", [&](Progress& progress) { return vote::count(board, progress); });
    Json facts = facts_of(board.election());
    facts.update(
        {{"voters", board.election().size()}, {"yes", yes}, {"no", board.election().size() - yes}});
    print(arguments.has("json") ? print_json(facts) : as_text(facts));
}

void status(const Arguments& arguments) {
    const vote::Board board = read_board(arguments);
    Json facts = facts_of(board.election());
    const std::string heading = as_text(facts);
    std::vector<Row> rows{{"voter", "name", "fingerprint", "posted"}};
    for (std::size_t i = 0; i < board.election().size(); ++i) {
        const vote::Voter& voter = board.election().roster()[i];
        std::vector<std::string> posted;
        for (const Round round : vote::rounds) {
            if (board.has(round, i)) posted.push_back(name_of(round));
        }
        const std::string fingerprint = to_hex(voter.key.fingerprint());
        facts["roster"].push_back({{"voter", i + 1},
                                   {"name", voter.name},
                                   {"fingerprint", fingerprint},
                                   {"posted", posted}});
        const std::vector<std::string_view> words(posted.begin(), posted.end());
        rows.push_back({std::to_string(i + 1), voter.name, fingerprint, joined(words, ", ")});
    }
    print(arguments.has("json") ? print_json(facts) : heading + '\n' + table_text("rlll", rows));
}

constexpr Operands board_operand{"BOARD", 1, 1};

Option election_option() {
    return {"election", 0, "ID", "Refuse a board that holds any other election"};
}

Option state_option() {
    return {"state", 0, "FILE", "The voter's secret state (default: beside the key)", Offer::files};
}

Command create_subcommand() {
    return {
        .name = "create",
        .summary = "Fix the question and the roster, in a new folder",
        .description = {"Makes the folder BOARD, and prints the election's ID. The roster is 2 to "
                        "1,000 signing keys, of ed25519 or elgamal. A voter is named after the "
                        "file NAME.pub, or by the # comment after a key in LIST."},
        .options = {{"question", 0, "TEXT", "What yes and no answer", Offer::nothing, false, true},
                    {"voter", 'r', "PUB", "A voter's public key, a file or a line; may be repeated",
                     Offer::files, true},
                    {"roster", 'R', "LIST", "Each one-line key in LIST; may be repeated",
                     Offer::files, true},
                    {"scheme", 's', "SCHEME", "The group (default: elgamal:ristretto255)",
                     Offer::schemes}},
        .operands = board_operand,
        .examples = {{"Put a question to three voters",
                      "for v in ann ben cai; do pkx keygen -s ed25519 -o $v; done\n"
                      "pkx vote create --question 'Adopt the budget?' \\\n"
                      "    -r ann.pub -r ben.pub -r cai.pub board"}},
        .run = create,
    };
}

Command register_subcommand() {
    return {
        .name = "register",
        .summary = "Round 1: post a key for this election",
        .description = {"Saves a secret state, which casting needs, and posts a key with a proof "
                        "that you know it. Check the election's ID and its roster first: your vote "
                        "is hidden only among the honest voters on it."},
        .options = {identity_option(), state_option(), election_option()},
        .operands = board_operand,
        .examples = {{"Register each voter",
                      "for v in ann ben cai; do pkx vote register -i $v.key board; done"}},
        .run = register_voter,
    };
}

Command prepare_subcommand() {
    return {
        .name = "prepare",
        .summary = "Round 2: post shares of zero",
        .description = {"Once everyone has registered, verifies the registrations, and posts an "
                        "encrypted share for each voter with a proof that they add up to zero."},
        .options = {identity_option(), election_option()},
        .operands = board_operand,
        .examples = {{"Prepare each voter",
                      "for v in ann ben cai; do pkx vote prepare -i $v.key board; done"}},
        .run = prepare,
    };
}

Command cast_subcommand() {
    return {
        .name = "cast",
        .summary = "Round 3: post a ballot",
        .description = {"Once everyone has prepared, verifies the board, and posts a ballot with a "
                        "proof that it is yes or no. Without --choice the vote is read from "
                        "standard input, which keeps it out of the process list.",
                        "A ballot is final. If yours goes missing, cast the same choice again: two "
                        "ballots that differ reveal both. After the count, delete your state."},
        .options = {identity_option(),
                    {"choice", 0, "VOTE", "yes, no, 1 or 0 (default: read from standard input)"},
                    state_option(),
                    election_option()},
        .operands = board_operand,
        .examples = {{"Cast three ballots", "pkx vote cast -i ann.key --choice yes board\n"
                                            "pkx vote cast -i ben.key --choice no board\n"
                                            "echo yes | pkx vote cast -i cai.key board"}},
        .run = cast,
    };
}

Command count_subcommand() {
    return {
        .name = "count",
        .summary = "Verify every post, and count the votes",
        .description = {"Needs no key. A post that is forged, copied, doubled, invalid or missing "
                        "is named, nothing is counted, and the exit code is 4."},
        .options = {json_option(), election_option()},
        .operands = board_operand,
        .examples = {{"Count the votes", "pkx vote count board"}},
        .run = count,
    };
}

Command status_subcommand() {
    return {
        .name = "status",
        .summary = "Show the question, the roster and who has posted",
        .description = {"Verifies the posts' signatures, but not their proofs."},
        .options = {json_option(), election_option()},
        .operands = board_operand,
        .examples = {{"See who has posted", "pkx vote status board"}},
        .run = status,
    };
}

} // namespace

Command vote_command() {
    return {
        .name = "vote",
        .summary = "Hold a secret yes-or-no vote that anyone can count",
        .description = {"The self-tallying election of Kiayias and Yung, with a shared folder as "
                        "the bulletin board and no trusted party. Every voter registers, then "
                        "prepares, then casts. Every post is signed and carries a proof.",
                        "One absent voter stops the count. The last voter to cast can work out "
                        "the result first, and any voter can prove to others how they voted."},
        .subcommands = {create_subcommand(), register_subcommand(), prepare_subcommand(),
                        cast_subcommand(), count_subcommand(), status_subcommand()},
    };
}

} // namespace pkx::cli
