#include "cli/commands/commands.hpp"
#include "cli/options.hpp"
#include "cli/protocols/vote_actions.hpp"

namespace pkx::cli {
namespace {

constexpr Operands board_operand{"BOARD", 1, 1};

Option election_option() {
    return {"election", 0, "ID", "The ID from the organiser; any other election is refused"};
}

Option state_option() {
    return {"state", 0, "FILE", "Your secret state (default: beside the key)", Offer::files};
}

Command create_subcommand() {
    return {
        .name = "create",
        .summary = "Fix the question, the voters and the trustees, in a new folder",
        .description =
            {"Makes the folder BOARD, and prints the election's ID. There are 2 to 1,000 voters, "
             "each with a key that can sign, as the default key can. A person is named after the "
             "file NAME.pub, or by the # comment after a key in LIST.",
             "With trustees, the question has options or asks for a number, and only the totals "
             "are opened, or with --mix each answer, in a secret order. Trustees may vote too. "
             "Without trustees the answer is yes or no, and every voter must take every step."},
        .options =
            {{"question", 0, "TEXT", "What the voters answer", Offer::nothing, false, true},
             {"option", 0, "TEXT", "One answer to choose; give 2 to 64", Offer::nothing, true},
             {"max", 0, "N", "Ask for a whole number from 0 to N, and add them up"},
             {"mix", 0, "", "Open each answer, after the trustees have shuffled them"},
             {"voter", 'r', "PUB", "A voter's public key, a file or a line; may be repeated",
              Offer::files, true},
             {"roster", 'R', "LIST", "Each one-line key in LIST; may be repeated", Offer::files,
              true},
             {"trustee", 0, "PUB", "A trustee's public key; give up to 32", Offer::files, true},
             {"threshold", 0, "T",
              "How many trustees can open; over half (default: as in 3 of 4, or 4 of 5)"},
             {"quorum", 0, "N", "Open no fewer than N ballots (default: over half of the roster)"},
             {"scheme", 's', "SCHEME", "The group (default: elgamal:ristretto255)",
              Offer::schemes}},
        .operands = board_operand,
        .examples = {{"Let four members choose, with any three of four trustees to open",
                      "for v in ann ben cai dee; do pkx keygen -o $v; done\n"
                      "id=$(pkx vote create --question 'Where do we meet?' \\\n"
                      "    --option Park --option Pub --option Library \\\n"
                      "    -r ann.pub -r ben.pub -r cai.pub -r dee.pub \\\n"
                      "    --trustee ann.pub --trustee ben.pub --trustee cai.pub \\\n"
                      "    --trustee dee.pub --threshold 3 board)"}},
        .run = create_election,
    };
}

Command setup_subcommand() {
    return {
        .name = "setup",
        .summary = "As a trustee, help to make the key that nobody holds",
        .description = {"Every trustee posts a commitment, then a dealing, then a confirmation. "
                        "Each run takes every step that is possible now, and says whom it waits "
                        "for; running it again is harmless. A trustee who cheats is named, and the "
                        "exit code is 4.",
                        "The first run saves a secret state, without which you cannot open."},
        .options = {identity_option(), state_option(), election_option()},
        .operands = board_operand,
        .examples = {{"Make the key, in three turns",
                      "for t in ann ben cai dee ann ben cai dee ann ben; do\n"
                      "    pkx vote setup -i $t.key --election $id board\n"
                      "done"}},
        .run = set_up_trustee,
    };
}

Command cast_subcommand() {
    return {
        .name = "cast",
        .summary = "As a voter, post your ballot",
        .description = {"Posts a signed ballot, with a proof that it holds one valid answer. "
                        "Without --choice the answer is read from standard input, which keeps it "
                        "out of the process list.",
                        "A ballot is final, and your state records it. If it goes missing from the "
                        "board, cast the same choice again, which posts the same ballot; any other "
                        "choice is refused. After the count, delete your state."},
        .options = {identity_option(),
                    {"choice", 0, "ANSWER",
                     "An option, a number, or yes or no (default: read from standard input)"},
                    state_option(),
                    election_option()},
        .operands = board_operand,
        .examples = {{"Cast three ballots, while Cai stays away",
                      "pkx vote cast -i ann.key --election $id --choice Park board\n"
                      "pkx vote cast -i ben.key --election $id --choice Pub board\n"
                      "echo Park | pkx vote cast -i dee.key --election $id board"}},
        .run = cast_ballot,
    };
}

Command open_subcommand() {
    return {
        .name = "open",
        .summary = "As a trustee, close the vote and help to decrypt the result",
        .description = {"Verifies the whole board, and signs the list of valid ballots. Once T "
                        "trustees have signed one list, and in a mixed election have shuffled it, "
                        "each posts a part of the decryption, with a proof. Each run takes every "
                        "step that is possible now, and says whom it waits for; running it again "
                        "is harmless.",
                        "It refuses below the quorum, and where going on could drop a ballot or "
                        "reveal one. Your state records what you opened, and you never open "
                        "another set of ballots. It also keeps the posts that you relied on, and "
                        "any that leave the board are posted again."},
        .options = {identity_option(),
                    state_option(),
                    election_option(),
                    {"ballots", 0, "SET",
                     "Work on this set of ballots despite a refusal, or else post nothing new"}},
        .operands = board_operand,
        .examples = {{"Open with three of the trustees",
                      "for t in ann ben cai ann ben; do pkx vote open -i $t.key --election $id "
                      "board; done"}},
        .run = open_ballots,
    };
}

Command count_subcommand() {
    return {
        .name = "count",
        .summary = "Verify every post, and print the result",
        .description = {"Needs no key. With trustees, whatever is stray, forged, invalid, doubled "
                        "or late is named and left out. Without them, any such post, or a missing "
                        "one, stops the count. If there is no result, the exit code is 4."},
        .options = {json_option(), election_option()},
        .operands = board_operand,
        .examples = {{"Count the votes", "pkx vote count board"}},
        .run = count_votes,
    };
}

Command status_subcommand() {
    return {
        .name = "status",
        .summary = "Show the question, the people and who has posted",
        .description = {"With trustees, it verifies the whole board, and says what comes next. "
                        "Without them, it verifies the signatures, but not the proofs."},
        .options = {json_option(), election_option()},
        .operands = board_operand,
        .examples = {{"See who has posted", "pkx vote status board"}},
        .run = show_election,
    };
}

Command register_subcommand() {
    return {
        .name = "register",
        .summary = "Without trustees, round 1: post a key for this election",
        .description = {"Saves a secret state, which casting needs, and posts a key with a proof "
                        "that you know it."},
        .options = {identity_option(), state_option(), election_option()},
        .operands = board_operand,
        .examples = {{"Put a yes-or-no question to three voters, and register each",
                      "id=$(pkx vote create --question 'Adopt the budget?' \\\n"
                      "    -r ann.pub -r ben.pub -r cai.pub budget)\n"
                      "for v in ann ben cai; do\n"
                      "    pkx vote register -i $v.key --election $id budget\n"
                      "done"}},
        .run = register_voter,
    };
}

Command prepare_subcommand() {
    return {
        .name = "prepare",
        .summary = "Without trustees, round 2: post shares of zero",
        .description = {"Once everyone has registered, verifies the registrations, and posts an "
                        "encrypted share for each voter with a proof that they add up to zero. "
                        "Once everyone has prepared, each casts."},
        .options = {identity_option(), election_option()},
        .operands = board_operand,
        .examples = {{"Prepare each voter, then cast and count",
                      "for v in ann ben cai; do pkx vote prepare -i $v.key budget; done\n"
                      "for v in ann ben cai; do pkx vote cast -i $v.key --choice yes budget; done\n"
                      "pkx vote count budget"}},
        .run = prepare_voter,
    };
}

} // namespace

Command vote_command() {
    return {
        .name = "vote",
        .summary = "Hold a secret vote that anyone can verify",
        .description =
            {"A shared folder is the bulletin board, and every post on it is signed. The trustees "
             "set up a key that nobody holds, each voter casts once, any T of the trustees open "
             "the result, and anyone can count. Absent voters and invalid ballots stop nothing.",
             "Without trustees it is the self-tallying election of Kiayias and Yung: every voter "
             "registers, then prepares, then casts yes or no, and one who is absent stops the "
             "count.",
             "Your first post in an election needs its ID, from the organiser. Without --election, "
             "pkx shows the people on the board and asks at the terminal."},
        .subcommands = {create_subcommand(), setup_subcommand(), cast_subcommand(),
                        open_subcommand(), count_subcommand(), status_subcommand(),
                        register_subcommand(), prepare_subcommand()},
    };
}

} // namespace pkx::cli
