// What an output may replace.
#pragma once

#include "cli/io/descriptor.hpp"

namespace pkx::cli {

enum class Replace {
    nothing,
    other_files, ///< --force: but never an input, another output or a secret key
    own_input, ///< only an Input that passed require_rewritable, by the same path, while untouched
};

/// Guards the place of one output. Each check throws, and is made before the work and again after.
class ReplaceGuard {
public:
    /// `name` is for errors.
    ReplaceGuard(std::string path, std::string name, Replace policy)
        : path_(std::move(path)), name_(std::move(name)), policy_(policy) {}

    [[nodiscard]] bool rewrites_input() const { return policy_ == Replace::own_input; }

    /// Refuses what no option allows to be written to.
    void require_not_precious(const struct stat& occupant) const;
    void require_replaceable(const std::optional<struct stat>& occupant) const;
    /// Keeps any other pkx from rewriting this file until the guard goes.
    void lock(const Descriptor& occupant);
    /// Keeps this command's later outputs from replacing the file that is now in place.
    void protect_result() const;

    [[nodiscard]] Error already_exists() const;

private:
    std::string path_;
    std::string name_;
    Replace policy_;
    Descriptor lock_;
};

} // namespace pkx::cli
