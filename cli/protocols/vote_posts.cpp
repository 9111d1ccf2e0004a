#include "cli/protocols/choice.hpp"
#include "cli/protocols/participant.hpp"
#include "cli/protocols/progress.hpp"
#include "cli/protocols/vote_actions.hpp"
#include "cli/protocols/vote_text.hpp"
#include "protocols/keyed_list.hpp"
#include "protocols/vote/vote.hpp"

namespace pkx::cli {
namespace {

using vote::Role;
using vote::Round;

vote::Election election_with(const Arguments& arguments, bool needs_trustees) {
    vote::Election election = BoardFolder(arguments).election();
    if (election.has_trustees() == needs_trustees) return election;
    if (needs_trustees) {
        throw Error(Fault::usage, "this election has no trustees",
                    "each voter runs 'pkx vote register', then 'prepare', then 'cast'");
    }
    throw Error(Fault::usage, "this election has trustees, so voters neither register nor prepare",
                "each voter only runs 'pkx vote cast'");
}

vote::Board board_for(const Participant& voter, Round round) {
    vote::Board board = voter.folder().board(voter.election());
    vote::require_turn(board, round, voter.key().fingerprint());
    return board;
}

/// Posts the ballot that the state holds, or else the one that make(choice) gives.
void cast_once(const Arguments& arguments, Participant& voter, vote::State& state,
               const std::function<vote::Post(std::uint64_t)>& make) {
    const std::uint64_t choice = read_choice(arguments, voter.election());
    if (const auto ballot = state.recall_ballot(voter.election(), voter.key(), choice)) {
        warn("the ballot that you cast is not on the board, so it is posted again",
             "if it was there before, find out who took it off");
        voter.publish(*ballot);
        return;
    }
    const vote::Post ballot = make(choice);
    state.record_ballot(ballot, voter.key(), choice);
    voter.store(state);
    voter.publish(ballot);
}

void cast_without_trustees(const Arguments& arguments, Participant& voter, Rng& rng) {
    const vote::Board board = board_for(voter, Round::ballot);
    vote::State state = voter.load_state();
    if (state.is_bare) {
        warn("your state is from release 1, and does not record whether you have cast before",
             "if you have, cast only the same choice: two different ballots reveal both");
    }
    cast_once(arguments, voter, state, [&](std::uint64_t choice) {
        return with_progress("verifying", [&](Progress& progress) {
            return vote::cast(board, voter.key(), state, ct::Mask::from_bit(choice), rng, progress);
        });
    });
    note("once every voter has cast, anyone can run 'pkx vote count'");
}

/// What is left out is told before a post can make that final.
vote::Outlet outlet_of(Participant& person, Warnings& warnings) {
    return {[&person](const vote::State& state) { person.store(state); },
            [&person, &warnings](const vote::Post& post) {
                warnings.show();
                return person.publish(post);
            }};
}

void restore(const Participant& person, vote::Ledger& ledger, const vote::State& state) {
    const auto post_again = [&](const vote::Post& post) {
        std::string path = person.folder().post(post);
        warn(person.election().describe(post) + " had left the board, and is back as " + path,
             "find out who took it off");
        return path;
    };
    vote::restore(ledger, state, post_again);
}

void cast_with_trustees(const Arguments& arguments, Participant& voter, Rng& rng) {
    vote::State state = voter.join(rng);
    // One who has posted before may have kept others' ballots, and so must see them.
    vote::Ledger ledger = voter.folder().ledger(
        voter.election(), state.kept.empty() ? std::optional(voter.index()) : std::nullopt);
    restore(voter, ledger, state);
    if (!ledger.entries(Round::encrypted_ballot, voter.index()).empty()) {
        throw vote::already_posted(voter.election(), Round::encrypted_ballot, voter.index());
    }
    if (state.ballot.empty()) vote::require_voting(ledger, state);
    cast_once(arguments, voter, state,
              [&](std::uint64_t choice) { return vote::cast(ledger, voter.key(), choice, rng); });
    note("that is all for a voter; once the trustees have opened, anyone can run 'pkx vote count'");
}

[[noreturn]] void refuse_with_sets(const Error& objection, std::span<const vote::Offer> sets) {
    std::string choices;
    for (const auto& [id, contents] : sets) {
        choices += (choices.empty() ? "--ballots " : " or --ballots ") + to_hex(id) + " (" +
                   contents + ")";
    }
    throw Error(objection.fault(), objection.cause(),
                objection.remedy() + "; to go on regardless, add " + choices);
}

void tell_trustee(const vote::Election& election, const vote::Standing& standing) {
    constexpr std::array early{Round::commitment, Round::dealing, Round::closing, Round::shuffle};
    const bool must_return = std::ranges::count(early, standing.next) != 0;
    note(next_step(election, standing) + (must_return ? "; then run this again" : ""));
}

} // namespace

void register_voter(const Arguments& arguments) {
    Participant voter(arguments, election_with(arguments, false), Role::voter);
    const vote::Board board = board_for(voter, Round::registration);
    Rng rng = Rng::system();
    const vote::State state = voter.join(rng);
    // A registration without its state would stop the election.
    voter.store(state);
    voter.publish(vote::register_voter(board, voter.key(), state, rng));
    note("once every voter has registered, run 'pkx vote prepare'");
}

void prepare_voter(const Arguments& arguments) {
    const Participant voter(arguments, election_with(arguments, false), Role::voter);
    Rng rng = Rng::system();
    voter.publish(vote::prepare(board_for(voter, Round::preparation), voter.key(), rng));
    note("once every voter has prepared, run 'pkx vote cast'");
}

void cast_ballot(const Arguments& arguments) {
    Participant voter(arguments, BoardFolder(arguments).election(), Role::voter);
    Rng rng = Rng::system();
    if (voter.election().has_trustees()) return cast_with_trustees(arguments, voter, rng);
    cast_without_trustees(arguments, voter, rng);
}

void set_up_trustee(const Arguments& arguments) {
    Participant trustee(arguments, election_with(arguments, true), Role::trustee);
    vote::Ledger ledger = trustee.folder().ledger(trustee.election());
    Rng rng = Rng::system();
    const bool is_new = ledger.entries(Round::commitment, trustee.index()).empty();
    vote::State state = is_new ? trustee.join(rng) : trustee.load_state();
    restore(trustee, ledger, state);
    Warnings warnings(ledger);
    const vote::Standing standing = warnings.after([&] {
        return vote::set_up(ledger, trustee.key(), state, outlet_of(trustee, warnings), rng);
    });
    if (!standing.is_setup()) note("the joint key is ready");
    if (ledger.entries(Round::closing).empty()) tell_trustee(trustee.election(), standing);
}

void open_ballots(const Arguments& arguments) {
    Participant trustee(arguments, election_with(arguments, true), Role::trustee);
    vote::Ledger ledger = trustee.folder().ledger(trustee.election());
    vote::State state = trustee.load_state();
    restore(trustee, ledger, state);
    Rng rng = Rng::system();
    Warnings warnings(ledger);
    const vote::Standing standing = warnings.after([&] {
        return with_progress("verifying", [&](Progress& progress) {
            return vote::open(ledger, trustee.key(), state, outlet_of(trustee, warnings),
                              refuse_with_sets, rng, progress, arguments.value("ballots"));
        });
    });
    note("the ballots of " + std::to_string(standing.voters.size()) + " of " +
         std::to_string(trustee.election().size()) + " voters count, as set " +
         abbreviated(standing.ballots));
    tell_trustee(trustee.election(), standing);
}

} // namespace pkx::cli
