#include "cli/calc/patient_sink.hpp"

#include <system_error>

namespace pkx::cli {

PatientSink::PatientSink(Sink& out, calc::Channel& server) : out_(out), server_(server) {
    try {
        watcher_ = std::thread([this] { watch(); });
    } catch (const std::system_error&) {
        return; // the query still works, for a reader that keeps within the timeout
    }
}

PatientSink::~PatientSink() {
    enter(State::closed);
    closing_.notify_one();
    if (watcher_.joinable()) watcher_.join();
}

void PatientSink::write(ByteView bytes) {
    enter(State::writing);
    try {
        out_.write(bytes);
    } catch (...) {
        enter(State::idle);
        throw;
    }
    enter(State::idle);
}

void PatientSink::enter(State state) {
    const std::scoped_lock lock(mutex_);
    state_ = state;
}

void PatientSink::watch() {
    constexpr std::chrono::milliseconds interval(100);
    std::unique_lock lock(mutex_);
    while (!closing_.wait_for(lock, interval, [&] { return state_ == State::closed; })) {
        if (state_ == State::writing) server_.send_paused();
    }
}

} // namespace pkx::cli
