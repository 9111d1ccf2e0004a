// File descriptors, with system errors turned into Errors.
#pragma once

#include "core/bytes.hpp"
#include "core/error.hpp"

#include <sys/stat.h>

#include <cerrno>
#include <optional>
#include <utility>

namespace pkx::cli {

/// "cannot VERB NAME: REASON", with a remedy to suit the reason.
[[nodiscard]] Error system_error(std::string_view verb, const std::string& name, int code = errno);

/// The descriptor that /dev/stdin, /dev/stdout, /dev/stderr or /dev/fd/N stands for.
[[nodiscard]] std::optional<int> descriptor_named(std::string_view path);

class Descriptor {
public:
    Descriptor() = default;
    /// Owns `fd`, which may be -1. `name` is for errors.
    Descriptor(int fd, std::string name) : fd_(fd), name_(std::move(name)) {}
    /// A copy of an inherited descriptor.
    [[nodiscard]] static Descriptor duplicate(int fd, const std::string& name);
    [[nodiscard]] static Descriptor open(const std::string& path, int flags);
    /// Another descriptor for the same open file.
    [[nodiscard]] Descriptor copy() const;
    Descriptor(Descriptor&& other) noexcept { *this = std::move(other); }
    Descriptor& operator=(Descriptor&& other) noexcept;
    ~Descriptor();

    [[nodiscard]] int get() const { return fd_; }
    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] struct stat status() const;

    /// Fills `out` unless the end comes first; from `offset` if given.
    std::size_t read(MutableByteView out, std::optional<std::uint64_t> offset = {}) const;
    /// One system call's worth: zero at the end, and nothing if it must be tried again.
    [[nodiscard]] std::optional<std::size_t> read_once(MutableByteView out) const;
    void write(ByteView bytes) const;
    void sync() const;
    /// A network or FUSE file system may report a failed write only now.
    void close();

    /// Counts bytes that went through. A pipe that proves busy gets a larger buffer, which saves
    /// most of the context switches; not every pipe does, since their memory is limited.
    void count_traffic(std::size_t size);
    [[nodiscard]] std::uint64_t traffic() const { return traffic_; }

private:
    void wait_or_throw(short event, std::string_view verb) const;

    int fd_ = -1;
    std::string name_;
    std::uint64_t traffic_ = 0;
};

/// The end to read, then the end to write.
[[nodiscard]] std::pair<Descriptor, Descriptor> open_pipe(const std::string& name);

} // namespace pkx::cli
