#pragma once

#include "core/progress.hpp"

#include <chrono>
#include <mutex>
#include <string>

namespace pkx::cli {

/// A bar with the rate and the time left, on a terminal, once work has lasted long enough to need
/// one. It erases itself.
class ProgressBar final : public Progress {
public:
    enum class Unit { bytes, steps };

    /// `shown` is false where the data itself goes to the terminal.
    ProgressBar(std::string task, Unit unit, bool shown = true);
    ProgressBar(const ProgressBar&) = delete;
    ~ProgressBar() override;

    void expect(std::uint64_t total) override;
    void advance(std::uint64_t units) override;

private:
    using Clock = std::chrono::steady_clock;

    [[nodiscard]] std::string line(double seconds) const;

    std::string task_;
    Unit unit_;
    bool shown_;
    std::mutex mutex_;
    std::uint64_t total_ = 0;
    std::uint64_t done_ = 0;
    Clock::time_point start_ = Clock::now();
    Clock::time_point next_drawing_;
};

} // namespace pkx::cli
