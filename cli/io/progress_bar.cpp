#include "cli/io/progress_bar.hpp"

#include "cli/io/table.hpp"
#include "cli/io/terminal.hpp"

namespace pkx::cli {

using namespace std::chrono_literals;

ProgressBar::ProgressBar(std::string task, Unit unit, bool shown)
    : task_(std::move(task)), unit_(unit), shown_(shown && shows_status()),
      next_drawing_(start_ + 300ms) {}

ProgressBar::~ProgressBar() {
    if (shown_) show_status("");
}

void ProgressBar::expect(std::uint64_t total) {
    const std::scoped_lock lock(mutex_);
    total_ = total;
}

void ProgressBar::advance(std::uint64_t units) {
    if (!shown_) return;
    const std::scoped_lock lock(mutex_);
    done_ += units;
    const Clock::time_point now = Clock::now();
    if (now < next_drawing_ || done_ == 0) return;
    next_drawing_ = now + 100ms;
    show_status(line(std::chrono::duration<double>(now - start_).count()));
}

std::string ProgressBar::line(double seconds) const {
    constexpr std::size_t width = 20;
    const auto done = static_cast<double>(done_);
    const auto amount = [&](double units) {
        return unit_ == Unit::bytes ? size_text(units) : number_text(units);
    };
    const std::string rate = amount(done / seconds) + "/s";
    // A stream has no total, and a random search can outlast its mean.
    if (done_ > total_) {
        return task_ + "  " + amount(done) + "  " + rate + "  " + clock_text(seconds) + " so far";
    }
    const double share = done / static_cast<double>(total_);
    const auto filled = static_cast<std::size_t>(share * width);
    return task_ + " [" + std::string(filled, '#') + std::string(width - filled, '.') + "] " +
           std::to_string(static_cast<int>(100 * share)) + "%  " + rate + "  " +
           clock_text(seconds / share - seconds) + " left";
}

} // namespace pkx::cli
