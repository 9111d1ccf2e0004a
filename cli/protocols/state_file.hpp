// The file of one person's secret state in one election: at --state, or else beside the key.
#pragma once

#include "cli/protocols/board_folder.hpp"
#include "protocols/vote/state.hpp"

namespace pkx::cli {

class StateFile {
public:
    /// The election and the key must outlive it.
    StateFile(const Arguments& arguments, const BoardFolder& folder, const vote::Election& election,
              const SecretKey& key);

    [[nodiscard]] bool exists() const;
    [[nodiscard]] vote::State load();
    /// A new state is not stored yet.
    [[nodiscard]] vote::State load_or_make(Rng& rng);

    /// Returns once it is on the disk. It replaces only the very state that was loaded or saved
    /// last, so that of two pkx at work on one file, one fails.
    void save(const vote::State& state);

private:
    const vote::Election& election_;
    const SecretKey& key_;
    std::string path_;
    std::optional<Digest> checksum_; ///< of what the file holds
};

} // namespace pkx::cli
