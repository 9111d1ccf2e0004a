// One voter or trustee at one board, with the key that -i names.
#pragma once

#include "cli/protocols/state_file.hpp"

namespace pkx::cli {

class Participant {
public:
    /// Refuses a weak scheme, and a key that does not have the role.
    Participant(const Arguments& arguments, vote::Election election, vote::Role role);
    Participant(const Participant&) = delete;

    [[nodiscard]] const BoardFolder& folder() const { return folder_; }
    [[nodiscard]] const vote::Election& election() const { return election_; }
    [[nodiscard]] const SecretKey& key() const { return key_; }
    /// Among those of the role.
    [[nodiscard]] std::size_t index() const { return index_; }

    /// For one who has posted before.
    [[nodiscard]] vote::State load_state() { return state_file().load(); }
    /// For a first post. Nothing signs an election, and a swapped one could hide a vote among
    /// nobody but an attacker's keys. So unless a state shows that it was accepted before, it must
    /// be named by --election, or approved at the terminal.
    [[nodiscard]] vote::State join(Rng& rng);

    void store(const vote::State& state) { state_file().save(state); }
    /// Returns the post's path.
    std::string publish(const vote::Post& post) const;

private:
    StateFile& state_file();
    void require_approval() const;

    const Arguments& arguments_;
    BoardFolder folder_;
    vote::Election election_;
    SecretKey key_;
    std::size_t index_;
    std::optional<StateFile> state_file_;
};

} // namespace pkx::cli
