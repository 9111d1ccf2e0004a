// One voter at one board: the key that -i names, and the state that --state names.
#pragma once

#include "cli/command.hpp"
#include "cli/protocols/board_folder.hpp"
#include "protocols/vote/vote.hpp"

namespace pkx::cli {

/// The board that the operand names, checked against --election.
[[nodiscard]] vote::Board read_board(const Arguments& arguments);

class VoterSession {
public:
    /// Refuses a weak scheme, a key that is not on the roster, and a second post in `round`.
    VoterSession(const Arguments& arguments, vote::Round round);

    [[nodiscard]] const vote::Board& board() const { return board_; }
    [[nodiscard]] const SecretKey& key() const { return key_; }

    [[nodiscard]] vote::State load_state() const;
    /// Saves a new state, or takes up the one that an interrupted registration left.
    [[nodiscard]] vote::State load_or_create_state(Rng& rng) const;

    /// From --choice, or else from standard input.
    [[nodiscard]] ct::Mask read_choice() const;

    void post(const vote::Post& post) const;

private:
    [[nodiscard]] std::string state_path() const;

    const Arguments& arguments_;
    BoardFolder folder_;
    vote::Board board_;
    SecretKey key_;
};

} // namespace pkx::cli
