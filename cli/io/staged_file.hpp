// A regular file that appears whole or not at all.
#pragma once

#include "cli/io/descriptor.hpp"
#include "cli/io/signals.hpp"

#include <atomic>
#include <filesystem>

namespace pkx::cli {

/// It has no name until it is published. Where the system cannot do that it has a hidden one, which
/// only SIGKILL or a crash can leave behind.
class StagedFile {
public:
    enum class Access {
        owner_only,
        usual, ///< as the umask or the folder's default access list has it
    };

    /// `name` is for errors.
    StagedFile(const std::filesystem::path& target, std::string name, Access access);
    ~StagedFile();

    /// Open for writing, until flush.
    [[nodiscard]] const Descriptor& file() const { return file_; }
    [[nodiscard]] const std::string& folder() const { return folder_; }

    /// Returns once the file system has confirmed that all of it is stored.
    void flush();

    /// Publishes it under a name that must be free. False if that is taken.
    [[nodiscard]] bool publish();
    /// Does ahead of time all that `replace` needs but its last step.
    void prepare_to_replace();
    /// Publishes it in the place of whatever has its name.
    void replace();

private:
    void choose_hidden_name();
    void remove_hidden_name();
    /// From the result of a call that fails with EEXIST if the name is taken.
    [[nodiscard]] bool was_free(int status) const;

    std::string target_;
    std::string name_;
    std::string folder_;
    Descriptor file_;

    std::string hidden_name_;
    std::string hidden_path_;
    Descriptor open_folder_; // finds the hidden name even if the folder is moved
    std::atomic<int> open_under_hidden_name_ = -1;
    std::optional<OnFatalSignal> cleanup_;
};

/// Makes the names in a folder survive a crash.
void sync_folder(const std::string& folder);

} // namespace pkx::cli
