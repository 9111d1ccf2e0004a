// A folder as an election's bulletin board: election.pkx, and a file for each post.
#pragma once

#include "cli/command.hpp"
#include "protocols/vote/board.hpp"
#include "protocols/vote/trustees/ledger.hpp"

#include <filesystem>

namespace pkx::cli {

class BoardFolder {
public:
    /// The one that the operand names.
    explicit BoardFolder(const Arguments& arguments)
        : path_(arguments.operands().front()), wanted_id_(arguments.value("election")) {}

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

    /// The folder must be new or empty.
    void create(const vote::Election& election) const;

    /// Refuses any other than --election names.
    [[nodiscard]] vote::Election election() const;

    // A post counts by its content, not its name. Hidden files are ignored.

    /// Of a self-tallying election, where every file must be a post.
    [[nodiscard]] vote::Board board(const vote::Election& election) const;
    /// Of an election with trustees. With `only_voter`, the other ballots are passed over.
    [[nodiscard]] vote::Ledger ledger(const vote::Election& election,
                                      std::optional<std::size_t> only_voter = {}) const;

    /// Never replaces a file. Returns the new one's path.
    [[nodiscard]] std::string post(const vote::Post& post) const;

    /// Whether a file at this path would be shared along with the board.
    [[nodiscard]] bool contains(const std::filesystem::path& file) const;

private:
    [[nodiscard]] std::vector<std::filesystem::path> entries(std::size_t most) const;
    [[nodiscard]] std::vector<std::filesystem::path> post_paths(std::size_t most) const;

    std::filesystem::path path_;
    std::optional<std::string> wanted_id_;
};

} // namespace pkx::cli
