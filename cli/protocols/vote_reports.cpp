#include "cli/io/output.hpp"
#include "cli/protocols/board_folder.hpp"
#include "cli/protocols/progress.hpp"
#include "cli/protocols/vote_actions.hpp"
#include "cli/protocols/vote_text.hpp"
#include "protocols/vote/vote.hpp"

#include <nlohmann/json.hpp>

namespace pkx::cli {
namespace {

vote::Standing verify(vote::Ledger& ledger, vote::Standing (*how)(vote::Ledger&, Progress&)) {
    return Warnings(ledger).after([&] {
        return with_progress("verifying",
                             [&](Progress& progress) { return how(ledger, progress); });
    });
}

/// As posts and messages count people.
Json numbers_of(std::span<const std::size_t> indices) {
    Json numbers = Json::array();
    for (const std::size_t index : indices) numbers.push_back(index + 1);
    return numbers;
}

Json findings_of(const vote::Ledger& ledger) {
    Json findings = Json::array();
    for (const vote::Finding& finding : ledger.findings()) {
        findings.push_back({{"file", finding.name}, {"cause", finding.cause}});
    }
    return findings;
}

Json self_tally(const vote::Board& board) {
    const std::size_t yes = with_progress(
        "verifying", [&](Progress& progress) { return vote::count(board, progress); });
    return {{"yes", yes}, {"no", board.election().size() - yes}};
}

Json trustees_tally(vote::Ledger ledger) {
    const vote::Standing standing = verify(ledger, vote::count);
    if (!standing.result) {
        throw Error(Fault::bad_input, "the trustees have not opened the result",
                    next_step(ledger.election(), standing));
    }
    const std::vector<std::string>& options = ledger.election().rules().options;
    Json tally{{"cast", standing.voters.size()}, {"ballots", to_hex(standing.ballots)}};
    if (options.empty()) tally["sum"] = standing.result->sum;
    for (std::size_t i = 0; i < options.size(); ++i) {
        tally["options"][options[i]] = standing.result->counts[i];
    }
    for (const std::uint64_t answer : standing.result->answers) {
        tally["values"].push_back(options.empty() ? Json(answer) : Json(options[answer]));
    }
    tally["counted"] = numbers_of(standing.voters);
    tally["left_out"] = findings_of(ledger);
    return tally;
}

std::string tally_text(const Json& tally) {
    std::vector<Row> rows;
    if (tally.contains("options")) {
        rows.push_back({"votes", "option"});
        for (const auto& each : tally["options"].items()) {
            rows.push_back({each.value().dump(), each.key()});
        }
    } else if (tally.contains("values")) {
        rows.push_back({"answers"});
        for (const Json& value : tally["values"]) rows.push_back({value.dump()});
    }
    return facts_text(tally) + (rows.empty() ? "" : '\n' + table_text("rl", rows));
}

std::string_view stage_of(const vote::Standing& standing) {
    if (standing.is_open) return "counted";
    if (standing.next == vote::Round::encrypted_ballot) return "voting";
    return standing.is_setup() ? "setup" : "opening";
}

} // namespace

void count_votes(const Arguments& arguments) {
    const BoardFolder folder(arguments);
    const vote::Election election = folder.election();
    Json tally = facts_of(election);
    tally["voters"] = election.size();
    tally.update(election.has_trustees() ? trustees_tally(folder.ledger(election))
                                         : self_tally(folder.board(election)));
    print(arguments.has("json") ? print_json(tally) : tally_text(tally));
}

void show_election(const Arguments& arguments) {
    const auto show = [&](const Json& description) {
        print(arguments.has("json") ? print_json(description) : description_text(description));
    };
    const BoardFolder folder(arguments);
    const vote::Election election = folder.election();
    if (!election.has_trustees()) {
        const vote::Board board = folder.board(election);
        return show(description_of(election, std::bind_front(&vote::Board::has, &board)));
    }
    vote::Ledger ledger = folder.ledger(election);
    Json description = description_of(election, [&](vote::Round round, std::size_t author) {
        return !ledger.entries(round, author).empty();
    });
    std::optional<vote::Standing> standing;
    try {
        standing = verify(ledger, vote::audit);
    } catch (const Error&) {
        description["stage"] = "stopped";
        show(description);
        throw;
    }
    description["stage"] = stage_of(*standing);
    description["cast"] = standing->voters.size();
    description["waiting_for"] = numbers_of(standing->awaited);
    description["left_out"] = findings_of(ledger);
    show(description);
    note(next_step(election, *standing));
}

} // namespace pkx::cli
