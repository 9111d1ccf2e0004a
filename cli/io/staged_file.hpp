// A regular file that appears whole or not at all.
#pragma once

#include "cli/io/descriptor.hpp"
#include "cli/io/process.hpp"

#include <filesystem>

namespace pkx::cli {

/// It has no name until published. Where the file system lacks O_TMPFILE it has a hidden 0600 one,
/// which only SIGKILL or a crash can leave behind.
class StagedFile {
public:
    StagedFile(std::filesystem::path target, const std::string& name);
    ~StagedFile();

    [[nodiscard]] const Descriptor& file() const { return file_; }
    [[nodiscard]] std::string folder() const;

    /// Gives the file its name. False if that is taken and `replace` is not set.
    [[nodiscard]] bool publish(bool replace);

private:
    void choose_temporary_name();
    [[nodiscard]] int link_as(const std::string& path) const;
    [[nodiscard]] int rename_temporary(bool replace) const;

    std::filesystem::path target_;
    Descriptor file_;
    std::string temporary_;
    std::optional<OnFatalSignal> cleanup_;
};

/// Makes the names in a folder survive a crash.
void sync_folder(const std::string& folder);

} // namespace pkx::cli
