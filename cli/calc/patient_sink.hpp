// Results go to a reader that may be slow, such as a pager, while the servers wait.
#pragma once

#include "protocols/calc/channel.hpp"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace pkx::cli {

/// Writes to `out`. While a write lasts, it tells `server` that the query is only paused, so the
/// thread that writes must be the one that otherwise uses that channel.
class PatientSink final : public Sink {
public:
    PatientSink(Sink& out, calc::Channel& server);
    PatientSink(const PatientSink&) = delete;
    ~PatientSink() override;

    void write(ByteView bytes) override;

private:
    enum class State { idle, writing, closed };

    void enter(State state);
    void watch();

    Sink& out_;
    calc::Channel& server_;
    std::mutex mutex_; // guards the state, and the channel while it is `writing`
    std::condition_variable closing_;
    State state_ = State::idle;
    std::thread watcher_;
};

} // namespace pkx::cli
