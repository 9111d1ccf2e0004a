#include "cli/calc/link.hpp"

#include "platform/streams.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>

namespace pkx::cli {
namespace {

/// Out of turn come one slice's tags, a failure, and progress and pauses, of which this is days.
constexpr std::size_t most_backlog = 16 * MiB;

bool would_wait() {
    return errno == EAGAIN || errno == EINTR;
}

} // namespace

std::pair<Descriptor, Descriptor> socket_pair() {
    std::array<int, 2> ends{};
    if (platform::open_socket_pair(ends) != 0) {
        throw system_error("make", "a connection to a server");
    }
    // Room for a whole message saves context switches. The kernel may grant less.
    const int size = MiB;
    for (const int end : ends) setsockopt(end, SOL_SOCKET, SO_SNDBUF, &size, sizeof size);
    return {Descriptor(ends[0], "a connection"), Descriptor(ends[1], "a connection")};
}

Link::Link(Descriptor in, Descriptor out, const std::string& peer, Seconds patience)
    : in_(std::move(in)), out_(std::move(out)), peer_(peer), patience_(patience),
      channel_(*this, *this, peer) {
    if (out_.get() >= 0) std::signal(SIGPIPE, SIG_IGN);
    old_flags_ = {fcntl(in_.get(), F_GETFL), fcntl(this->out(), F_GETFL)};
    fcntl(in_.get(), F_SETFL, old_flags_[0] | O_NONBLOCK);
    fcntl(this->out(), F_SETFL, old_flags_[1] | O_NONBLOCK);
}

Link::Link(Descriptor socket, const std::string& peer, Seconds patience)
    : Link(std::move(socket), {}, peer, patience) {}

Link::~Link() {
    // Whoever else holds an inherited stream expects it to block.
    fcntl(in_.get(), F_SETFL, old_flags_[0]);
    fcntl(out(), F_SETFL, old_flags_[1]);
}

void Link::wait(bool to_read, bool to_write) {
    std::array<pollfd, 2> events{
        {{to_read ? in_.get() : -1, POLLIN, 0}, {to_write ? out() : -1, POLLOUT, 0}}};
    const auto limit = static_cast<int>(std::chrono::milliseconds(patience_).count());
    stalled_ = stalled_ || poll(events.data(), events.size(), limit) == 0;
    if (!stalled_) return channel_.note_wait();
    throw Error(Fault::system,
                peer_ + " stalled: it did not answer for " + std::to_string(patience_.count()) +
                    " s",
                "check its machine and the link; if it is only slow, raise --timeout");
}

std::size_t Link::read_some(MutableByteView out) {
    const ssize_t size = ::read(in_.get(), out.data(), out.size());
    if (size > 0) return size;
    if (size < 0 && would_wait()) return 0;
    if (size < 0 && errno != ECONNRESET) throw system_error("read from", peer_);
    ended_ = true;
    return 0;
}

std::size_t Link::read(MutableByteView out) {
    std::size_t done = MemorySource(ByteView(backlog_).subspan(backlog_read_)).read(out);
    backlog_read_ += done;
    if (backlog_read_ == backlog_.size()) {
        backlog_.clear();
        backlog_read_ = 0;
    }
    while (done < out.size() && !ended_) {
        const std::size_t size = read_some(out.subspan(done));
        if (size == 0 && !ended_) wait(true, false);
        done += size;
    }
    return done;
}

void Link::write(ByteView bytes) {
    while (!bytes.empty()) {
        // A peer that leaves is an error to report, and not a signal.
        const ssize_t size = out_.get() >= 0
                                 ? ::write(out(), bytes.data(), bytes.size())
                                 : ::send(out(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (size >= 0) {
            bytes = bytes.subspan(size);
            continue;
        }
        if (!would_wait()) throw system_error("write to", peer_);
        const bool listens = !ended_ && backlog_.size() < most_backlog;
        wait(listens, true);
        if (listens) {
            SecretBytes arrived(4 * KiB);
            append(backlog_, ByteView(arrived).first(read_some(arrived)));
        }
    }
}

} // namespace pkx::cli
