// A folder as an election's bulletin board: election.pkx, and a file for each post.
#pragma once

#include "protocols/vote/board.hpp"

#include <filesystem>

namespace pkx::cli {

class BoardFolder {
public:
    explicit BoardFolder(std::filesystem::path path) : path_(std::move(path)) {}

    /// The folder must be new or empty.
    void create(const vote::Election& election) const;

    /// Every file but the hidden ones must be a post. A post counts by its content, not its name.
    [[nodiscard]] vote::Board read() const;

    /// Never replaces a file. Returns the new one's path.
    [[nodiscard]] std::string post(const vote::Post& post) const;

    /// Whether a file at this path would be shared along with the board.
    [[nodiscard]] bool contains(const std::filesystem::path& file) const;

private:
    [[nodiscard]] std::vector<std::filesystem::path> entries() const;

    std::filesystem::path path_;
};

} // namespace pkx::cli
