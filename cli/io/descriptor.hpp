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
    Descriptor(Descriptor&& other) noexcept { *this = std::move(other); }
    Descriptor& operator=(Descriptor&& other) noexcept;
    ~Descriptor();

    [[nodiscard]] int get() const { return fd_; }
    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] struct stat status() const;

    /// Fills `out` unless the end comes first; from `offset` if given.
    std::size_t read(MutableByteView out, std::optional<std::uint64_t> offset = {}) const;
    void write(ByteView bytes) const;
    void sync() const;

    /// Asks for a larger buffer if this is a pipe, which saves most of the context switches.
    void widen_pipe() const;

private:
    void wait_or_throw(short event, std::string_view verb) const;

    int fd_ = -1;
    std::string name_;
};

} // namespace pkx::cli
