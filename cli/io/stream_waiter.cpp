#include "cli/io/stream_waiter.hpp"

#include <poll.h>

#include <array>
#include <tuple>

namespace pkx::cli {

StreamWaiter::StreamWaiter() {
    std::tie(alarm_, trigger_) = open_pipe("a pipe");
}

bool StreamWaiter::wait(const Descriptor& stream, std::optional<Clock::time_point> deadline) const {
    for (;;) {
        int limit = -1;
        if (deadline) {
            const auto left =
                std::chrono::ceil<std::chrono::milliseconds>(*deadline - Clock::now());
            if (left.count() <= 0) return false;
            limit = static_cast<int>(left.count());
        }
        std::array<pollfd, 2> events{{{alarm_.get(), POLLIN, 0}, {stream.get(), POLLIN, 0}}};
        if (poll(events.data(), events.size(), limit) < 0 && errno != EINTR) {
            throw system_error("read", stream.name());
        }
        if (events[0].revents != 0) throw system_error("read", stream.name(), ECANCELED);
        if (events[1].revents != 0) return true;
    }
}

void StreamWaiter::interrupt() const {
    trigger_.write(bytes_of(std::string_view("!"))); // never read, so the alarm stays on
}

} // namespace pkx::cli
