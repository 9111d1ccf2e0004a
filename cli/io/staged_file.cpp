#include "cli/io/staged_file.hpp"

#include "cli/io/paths.hpp"
#include "core/random.hpp"
#include "platform/access_list.hpp"
#include "platform/files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>

namespace pkx::cli {
namespace {

int create_new(const std::string& path, mode_t mode) {
    return open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
}

/// For a signal handler: other threads may still use the number, so it must not become free.
void close_but_keep_number(int fd) {
    const int placeholder = open("/dev/null", O_RDONLY | O_CLOEXEC);
    dup2(placeholder, fd);
    close(placeholder);
}

} // namespace

StagedFile::StagedFile(const std::filesystem::path& target, std::string name, Access access)
    : target_(target), name_(std::move(name)), folder_(folder_of(target_)) {
    const mode_t mode = access == Access::owner_only ? 0600 : 0666;
    int fd = platform::open_unnamed(folder_.c_str(), mode);
    if (fd < 0) {
        choose_hidden_name();
        const SignalsDeferred deferred;
        open_under_hidden_name_ = fd = create_new(hidden_path_, mode);
    }
    if (fd < 0) throw system_error("create", name_);
    file_ = Descriptor(fd, name_);
    // On some systems the mode does not limit what is inherited from the folder.
    if (access == Access::owner_only) platform::write_access_list(fd, {});
}

// A cloud folder stores a file when it is closed, even one that was removed before. So every
// cleanup closes first.
StagedFile::~StagedFile() {
    if (!cleanup_) return;
    const SignalsDeferred deferred;
    open_under_hidden_name_ = -1;
    file_ = Descriptor();
    remove_hidden_name();
}

void StagedFile::choose_hidden_name() {
    hidden_name_ = ".pkx-" + to_hex(bytes_of(std::array{Rng::system().u64()}));
    hidden_path_ = folder_ + '/' + hidden_name_;
    open_folder_ = Descriptor(platform::open_folder(AT_FDCWD, folder_.c_str()), folder_);
    cleanup_.emplace([this] {
        if (const int fd = open_under_hidden_name_; fd >= 0) close_but_keep_number(fd);
        remove_hidden_name();
    });
}

void StagedFile::remove_hidden_name() const {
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

int StagedFile::rename_to_free_name() const {
    const char* from = hidden_path_.c_str();
    const char* to = target_.c_str();
    if (platform::rename_exclusive(from, to) == 0) return 0;
    if (errno != EINVAL && errno != ENOSYS && errno != ENOTSUP) return -1;

    // NFS has no such rename, but it has links; the destructor removes the hidden name.
    if (linkat(AT_FDCWD, from, AT_FDCWD, to, 0) == 0) return 0;
    if (errno == EEXIST) return -1;

    // exFAT and cloud folders have neither, and each says so with an error of its own. An empty
    // file claims the name, so that of two runs only one can win it.
    const SignalsDeferred deferred;
    const int claim = create_new(target_, 0600);
    if (claim < 0) return -1;
    if (close(claim) == 0 && rename(from, to) == 0) return 0;
    const int code = errno;
    unlink(to);
    errno = code;
    return -1;
}

bool StagedFile::publish() {
    const int status =
        cleanup_ ? rename_to_free_name() : platform::link_unnamed(file_.get(), target_.c_str());
    if (status != 0 && errno != EEXIST) throw system_error("create", name_);
    return status == 0;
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
