#include "cli/io/staged_file.hpp"

#include "core/random.hpp"
#include "platform/files.hpp"

#include <fcntl.h>
#include <unistd.h>

namespace pkx::cli {

StagedFile::StagedFile(std::filesystem::path target, const std::string& name)
    : target_(std::move(target)) {
    constexpr int flags = O_WRONLY | O_CLOEXEC;
    int fd = platform::open_unnamed(folder().c_str(), 0600);
    if (fd < 0) {
        choose_temporary_name();
        fd = open(temporary_.c_str(), flags | O_CREAT | O_EXCL, 0600);
    }
    if (fd < 0) throw system_error("create", name);
    file_ = Descriptor(fd, name);
}

StagedFile::~StagedFile() {
    if (!temporary_.empty()) unlink(temporary_.c_str());
}

std::string StagedFile::folder() const {
    return target_.has_parent_path() ? target_.parent_path() : ".";
}

void StagedFile::choose_temporary_name() {
    temporary_ = folder() + "/.pkx-" + to_hex(bytes_of(std::array{Rng::system().u64()}));
    cleanup_.emplace([this] { unlink(temporary_.c_str()); });
}

int StagedFile::link_as(const std::string& path) const {
    return platform::link_unnamed(file_.get(), path.c_str());
}

int StagedFile::rename_temporary(bool replace) const {
    const char* from = temporary_.c_str();
    if (replace) return rename(from, target_.c_str());
    if (platform::rename_exclusive(from, target_.c_str()) == 0) return 0;
    // NFS has no such rename, but it has links; the destructor removes the temporary name.
    return errno == EINVAL || errno == ENOSYS ? link(from, target_.c_str()) : -1;
}

bool StagedFile::publish(bool replace) {
    int status = temporary_.empty() ? link_as(target_) : rename_temporary(replace);
    if (status != 0 && errno == EEXIST && replace && temporary_.empty()) {
        // A link cannot replace a file, so the finished file has a second name for an instant.
        choose_temporary_name();
        status = link_as(temporary_) == 0 ? rename_temporary(true) : -1;
    }
    if (status != 0 && (errno != EEXIST || replace)) throw system_error("create", file_.name());
    return status == 0;
}

void sync_folder(const std::string& folder) {
    const int fd = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0 && errno == EACCES) return; // a drop box can be written but not opened
    if (fd < 0) throw system_error("flush", folder);
    Descriptor(fd, folder).sync();
}

} // namespace pkx::cli
