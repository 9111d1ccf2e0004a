#include "cli/io/staged_file.hpp"

#include "cli/io/paths.hpp"
#include "core/random.hpp"
#include "platform/access_list.hpp"
#include "platform/files.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cstdio>

namespace pkx::cli {
namespace {

/// A cloud folder stores a file when it is closed, and an empty one only some time later, even if
/// it was removed before. So a file is given a byte and closed before it is removed. The number
/// stays taken, since in a signal handler other threads may still use it.
void settle(int fd) {
    [[maybe_unused]] const ssize_t written = write(fd, "", 1);
    const int placeholder = open("/dev/null", O_RDONLY | O_CLOEXEC);
    dup2(placeholder, fd);
    close(placeholder);
}

/// Waits for any other pkx that is naming a file there. A lock that lasts is some other program's,
/// and is not waited for again.
Descriptor lock_folder(const std::string& path) {
    static std::atomic<int> patience_in_ms = 2000;
    Descriptor folder(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC), path);
    int left = patience_in_ms;
    while (platform::try_lock(folder.get()) != 0 && errno == EWOULDBLOCK && left-- > 0) {
        poll(nullptr, 0, 1);
    }
    if (left < 0) patience_in_ms = 0;
    return folder;
}

} // namespace

StagedFile::StagedFile(const std::filesystem::path& target, std::string name, Access access)
    : target_(target), name_(std::move(name)), folder_(folder_of(target_)) {
    const mode_t mode = access == Access::owner_only ? 0600 : 0666;
    int fd = platform::open_unnamed(folder_.c_str(), mode);
    if (fd < 0) {
        choose_hidden_name();
        const SignalsDeferred deferred;
        fd = open(hidden_path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        open_under_hidden_name_ = fd;
    }
    if (fd < 0) throw system_error("create", name_);
    file_ = Descriptor(fd, name_);
    // On some systems the mode does not limit what is inherited from the folder.
    if (access == Access::owner_only) platform::write_access_list(fd, {});
}

StagedFile::~StagedFile() {
    if (!cleanup_) return;
    const SignalsDeferred deferred;
    remove_hidden_name();
}

void StagedFile::choose_hidden_name() {
    hidden_name_ = ".pkx-" + to_hex(bytes_of(std::array{Rng::system().u64()}));
    hidden_path_ = folder_ + '/' + hidden_name_;
    open_folder_ = Descriptor(platform::open_folder(AT_FDCWD, folder_.c_str()), folder_);
    cleanup_.emplace([this] { remove_hidden_name(); });
}

void StagedFile::remove_hidden_name() {
    if (const int fd = open_under_hidden_name_.exchange(-1); fd >= 0) settle(fd);
    if (open_folder_.get() >= 0) {
        unlinkat(open_folder_.get(), hidden_name_.c_str(), 0);
    } else {
        unlink(hidden_path_.c_str());
    }
}

void StagedFile::flush() {
    file_.sync();
    // An unnamed file must stay open, and closing a copy asks the file system the same question.
    if (!cleanup_) return file_.copy().close();
    const SignalsDeferred deferred;
    open_under_hidden_name_ = -1;
    file_.close();
}

bool StagedFile::was_free(int status) const {
    if (status != 0 && errno != EEXIST) throw system_error("create", name_);
    return status == 0;
}

bool StagedFile::publish() {
    const char* to = target_.c_str();
    if (!cleanup_) return was_free(platform::link_unnamed(file_.get(), to));

    const char* from = hidden_path_.c_str();
    const int status = platform::rename_exclusive(from, to);
    if (status == 0 || (errno != EINVAL && errno != ENOSYS && errno != ENOTSUP)) {
        return was_free(status);
    }

    // NFS has no such rename, but it has links; the destructor removes the hidden name.
    if (linkat(AT_FDCWD, from, AT_FDCWD, to, 0) == 0) return true;
    if (errno == EEXIST) return false;

    // exFAT and cloud folders have neither, and each says so with an error of its own. An empty
    // file cannot claim the name: a cloud folder would store it late, over the real one.
    const Descriptor lock = lock_folder(folder_);
    if (occupant_of(target_)) return false;
    replace();
    return true;
}

void StagedFile::prepare_to_replace() {
    if (cleanup_) return;
    // A link cannot replace a file, so the finished file has a second name for an instant.
    choose_hidden_name();
    const SignalsDeferred deferred;
    if (platform::link_unnamed(file_.get(), hidden_path_.c_str()) != 0) {
        throw system_error("create", name_);
    }
}

void StagedFile::replace() {
    prepare_to_replace();
    if (rename(hidden_path_.c_str(), target_.c_str()) != 0) throw system_error("create", name_);
}

void sync_folder(const std::string& folder) {
    const int fd = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0 && errno == EACCES) return; // a drop box can be written but not opened
    if (fd < 0) throw system_error("flush", folder);
    Descriptor(fd, folder).sync();
}

} // namespace pkx::cli
