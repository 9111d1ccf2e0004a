// Reading from what may keep its reader waiting: a pipe, a socket or a terminal.
#pragma once

#include "cli/io/descriptor.hpp"

#include <chrono>

namespace pkx::cli {

/// Waits for a stream in a way that another thread can cut short.
class StreamWaiter {
public:
    using Clock = std::chrono::steady_clock;

    StreamWaiter();

    /// True once a read would not block, and false if the deadline comes first.
    [[nodiscard]] bool wait(const Descriptor& stream,
                            std::optional<Clock::time_point> deadline) const;
    /// Makes the present wait throw, and every later one.
    void interrupt() const;

private:
    Descriptor alarm_;
    Descriptor trigger_;
};

} // namespace pkx::cli
