// A two-way stream to another process, which never waits without a limit.
#pragma once

#include "cli/io/descriptor.hpp"
#include "protocols/calc/channel.hpp"

namespace pkx::cli {

using Seconds = std::chrono::seconds;

/// The two ends of a new connection.
[[nodiscard]] std::pair<Descriptor, Descriptor> socket_pair();

class Link final : Source, Sink {
public:
    /// It gives up once `peer`, as in "the owner", has been silent and still for `patience`.
    Link(Descriptor socket, const std::string& peer, Seconds patience);
    /// A server's streams may be pipes, so this makes the whole process ignore SIGPIPE.
    Link(Descriptor in, Descriptor out, const std::string& peer, Seconds patience);
    Link(const Link&) = delete;
    ~Link() override;

    [[nodiscard]] calc::Channel& channel() { return channel_; }

private:
    std::size_t read(MutableByteView out) override;
    void write(ByteView bytes) override;
    /// Whatever has arrived, without waiting.
    std::size_t read_some(MutableByteView out);
    void wait(bool to_read, bool to_write);
    [[nodiscard]] int out() const { return out_.get() >= 0 ? out_.get() : in_.get(); }

    Descriptor in_;
    Descriptor out_;
    std::array<int, 2> old_flags_{};
    std::string peer_;
    Seconds patience_;
    bool ended_ = false;
    bool stalled_ = false;
    SecretBytes backlog_; // what arrived while a write was waiting
    std::size_t backlog_read_ = 0;
    calc::Channel channel_;
};

} // namespace pkx::cli
