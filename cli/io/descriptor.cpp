#include "cli/io/descriptor.hpp"

#include "cli/command.hpp"
#include "platform/files.hpp"
#include "platform/streams.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <climits>
#include <system_error>

namespace pkx::cli {
namespace {

const char* remedy_for(std::string_view verb, int code) {
    if (code == EIO && verb == "read") {
        return "check the device; of an encrypted file, 'pkx decrypt --salvage' recovers what can "
               "still be read";
    }
    switch (code) {
    case ENOENT:
    case ENOTDIR:
        return "check the path";
    case EACCES:
    case EPERM:
        return "check the permissions of the file and of its folder";
    case EISDIR:
        return "name a file inside it";
    case ENOSPC:
    case EDQUOT:
        return "free some space, or write somewhere else";
    case EFBIG:
        return "raise the limit on file size, or write somewhere else";
    case EROFS:
        return "write somewhere else";
    case EBADF:
        return "check the shell's redirections";
    case EPIPE:
        return "check why the program that reads it stopped";
    default:
        return "check the path, and that the device or mount works and has room";
    }
}

Descriptor copy_of(int fd, const std::string& name) {
    const int copy = fcntl(fd, F_DUPFD_CLOEXEC, 0);
    if (copy < 0) throw system_error("open", name);
    return {copy, name};
}

} // namespace

Error system_error(std::string_view verb, const std::string& name, int code) {
    return {Fault::system,
            "cannot " + std::string(verb) + ' ' + name + ": " +
                std::generic_category().message(code),
            remedy_for(verb, code)};
}

std::optional<int> descriptor_named(std::string_view path) {
    if (path == "/dev/stdin") return STDIN_FILENO;
    if (path == "/dev/stdout") return STDOUT_FILENO;
    if (path == "/dev/stderr") return STDERR_FILENO;
    for (const std::string_view folder : {"/dev/fd/", "/proc/self/fd/"}) {
        if (!path.starts_with(folder)) continue;
        const auto number = parse_whole_number(path.substr(folder.size()));
        if (number && *number <= INT_MAX) return static_cast<int>(*number);
    }
    return std::nullopt;
}

Descriptor Descriptor::duplicate(int fd, const std::string& name) {
    // Whatever pkx opens is close-on-exec, and must not pass for something that it inherited.
    if (fcntl(fd, F_GETFD) != 0) throw system_error("open", name, EBADF);
    return copy_of(fd, name);
}

Descriptor Descriptor::copy() const {
    return copy_of(fd_, name_);
}

Descriptor Descriptor::open(const std::string& path, int flags) {
    const int fd = ::open(path.c_str(), flags | O_CLOEXEC | O_NOCTTY);
    if (fd < 0) throw system_error("open", path);
    return {fd, path};
}

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    std::swap(name_, other.name_);
    std::swap(traffic_, other.traffic_);
    return *this;
}

Descriptor::~Descriptor() {
    if (fd_ >= 0) ::close(fd_);
}

struct stat Descriptor::status() const {
    struct stat result {};
    if (fstat(fd_, &result) != 0) throw system_error("examine", name_);
    return result;
}

void Descriptor::wait_or_throw(short event, std::string_view verb) const {
    if (errno == EINTR) return;
    if (errno != EAGAIN) throw system_error(verb, name_);
    pollfd waiting{fd_, event, 0}; // an inherited descriptor may be non-blocking
    poll(&waiting, 1, -1);
}

std::size_t Descriptor::read(MutableByteView out, std::optional<std::uint64_t> offset) const {
    std::size_t done = 0;
    while (done < out.size()) {
        const MutableByteView rest = out.subspan(done);
        const ssize_t size =
            offset ? pread(fd_, rest.data(), rest.size(), static_cast<off_t>(*offset + done))
                   : ::read(fd_, rest.data(), rest.size());
        if (size == 0) break;
        if (size < 0) wait_or_throw(POLLIN, "read");
        if (size > 0) done += size;
    }
    return done;
}

std::optional<std::size_t> Descriptor::read_once(MutableByteView out) const {
    const ssize_t size = ::read(fd_, out.data(), out.size());
    if (size >= 0) return size;
    if (errno != EINTR && errno != EAGAIN) throw system_error("read", name_);
    return std::nullopt;
}

void Descriptor::write(ByteView bytes) const {
    while (!bytes.empty()) {
        const ssize_t size = ::write(fd_, bytes.data(), bytes.size());
        if (size < 0) wait_or_throw(POLLOUT, "write");
        if (size > 0) bytes = bytes.subspan(size);
    }
}

void Descriptor::sync() const {
    while (platform::flush_to_disk(fd_) != 0) {
        if (errno == EINVAL || errno == ENOTSUP) return; // this file system has nothing to flush
        if (errno != EINTR) throw system_error("flush", name_);
    }
}

void Descriptor::close() {
    if (::close(std::exchange(fd_, -1)) != 0) throw system_error("write", name_);
}

void Descriptor::count_traffic(std::size_t size) {
    constexpr std::size_t busy = 128 * KiB;
    if (traffic_ < busy && traffic_ + size >= busy) platform::widen_pipe(fd_, 1 * MiB);
    traffic_ += size;
}

std::pair<Descriptor, Descriptor> open_pipe(const std::string& name) {
    std::array<int, 2> ends{};
    if (platform::open_pipe(ends) != 0) throw system_error("create", name);
    return {Descriptor(ends[0], name), Descriptor(ends[1], name)};
}

} // namespace pkx::cli
