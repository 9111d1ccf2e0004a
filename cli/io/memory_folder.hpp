#pragma once

#include "cli/io/child.hpp"

namespace pkx::cli {

/// A private folder whose files are never written to a disk. It goes, with all that is in it,
/// however pkx ends: a second process waits to remove it, should pkx be killed.
class MemoryFolder {
public:
    /// `name` is that of the file that it is for. A system Error if there is no such storage.
    explicit MemoryFolder(const std::string& name);
    MemoryFolder(const MemoryFolder&) = delete;
    ~MemoryFolder();

    [[nodiscard]] const std::string& file() const { return file_; }
    /// The storage that it is in.
    [[nodiscard]] const std::string& parent() const { return parent_; }

    /// Leaves it in place after all.
    void keep();

private:
    void dismiss_sweeper();

    std::string parent_;
    std::string path_;
    std::string file_;
    std::optional<OnFatalSignal> on_signal_;
    std::optional<Child> sweeper_;
    Descriptor lifeline_;
};

} // namespace pkx::cli
