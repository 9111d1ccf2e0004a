#include "formats/csv/pieces.hpp"

#include "core/parallel.hpp"
#include "formats/text.hpp"

#include <atomic>
#include <condition_variable>
#include <mutex>

namespace pkx::csv {
namespace {

/// Rounds grow from this, so that a short file or an early fault costs little.
constexpr std::size_t first_round_bytes = 16 * KiB;
constexpr std::size_t piece_bytes = 256 * KiB;
constexpr std::size_t pieces_per_thread = 4;
/// Sixteen times the rows of a spreadsheet, which may save all of them.
constexpr std::uint64_t most_blank_rows = 16 * MiB;

class Turns {
public:
    explicit Turns(const OrderedTasks& tasks) : tasks_(tasks), workers_(thread_count()) {}

    /// Tasks begin and end in order, so those under way are consecutive.
    void run(std::size_t task) {
        if (is_stopped_) return;
        std::exception_ptr failure;
        try {
            tasks_.at_once(task, task % workers_);
        } catch (...) {
            failure = std::current_exception(); // an earlier task's fault goes first
        }
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return next_ == task || is_stopped_; });
        if (is_stopped_) return;
        if (failure) std::rethrow_exception(failure);
        tasks_.in_turn(task, task % workers_);
        ++next_;
        changed_.notify_all();
    }

    void stop() {
        const std::scoped_lock lock(mutex_);
        is_stopped_ = true;
        changed_.notify_all();
    }

private:
    const OrderedTasks& tasks_;
    std::size_t workers_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::size_t next_ = 0;
    std::atomic<bool> is_stopped_ = false;
};

} // namespace

PieceReader::PieceReader(RandomAccess& file, char separator, RowFilter filter, Progress& progress,
                         SplitCache* cache)
    : file_(file), separator_(separator), filter_(std::move(filter)), progress_(progress),
      cache_(cache), round_bytes_(first_round_bytes) {}

bool PieceReader::take(Cut& cut) {
    cut.offset = offset_;
    const auto cached = cache_ != nullptr ? cache_->size_at(offset_) : std::nullopt;
    if (cached) {
        cut.size = *cached;
        cut.is_last = false;
        cut.ends_line = true;
    } else {
        const std::size_t most = std::min(round_bytes_, piece_bytes);
        read(cut, most);
        has_ended_ = cut.is_last = cut.text.size() < most;
        if (!cut.is_last) {
            // A carriage return at the very end may be half of a line end.
            const auto end =
                std::find_if(cut.text.rbegin() + (cut.text.ends_with('\r') ? 1 : 0),
                             cut.text.rend(), [](char c) { return c == '\n' || c == '\r'; });
            cut.ends_line = end != cut.text.rend();
            if (cut.ends_line) cut.text = {cut.text.begin(), end.base()};
        }
        cut.size = cut.text.size();
    }
    offset_ += cut.size;
    return cached.has_value();
}

void PieceReader::read(Cut& cut, std::size_t most) {
    cut.buffer.resize(most);
    cut.text = {cut.buffer.data(), file_.read_at(cut.offset, mutable_bytes_of(cut.buffer))};
}

void PieceReader::split(Cut& cut) {
    if (cut.offset == 0) cut.text = without_byte_order_mark(cut.text);
    cut.splitter = std::make_unique<Splitter>(separator_);
    cut.splitter->split(cut.text, cut.is_last, cut.piece);
    if (cache_ != nullptr && !cut.is_last && cut.ends_line && cut.splitter->is_between_rows()) {
        cache_->keep(cut.offset, cut.size, cut.piece);
    }
}

void PieceReader::advance(const OrderedTasks& tasks) {
    const std::size_t wanted =
        has_ended_ || failure_ ? 0 : divide_rounding_up(round_bytes_, piece_bytes);
    cuts_.resize(std::max(cuts_.size(), wanted));
    const std::uint64_t start = offset_;
    std::size_t taken = 0;
    std::mutex reading;
    const auto split_next = [&] {
        std::unique_lock lock(reading);
        if (has_ended_) return;
        Cut& cut = cuts_[taken++];
        const bool is_cached = take(cut);
        if (!spare_.empty()) {
            cut.piece = std::move(spare_.back());
            spare_.pop_back();
        }
        lock.unlock();
        cut.splitter = nullptr;
        is_cached ? cache_->restore(cut.offset, cut.piece) : split(cut);
    };
    // The pieces come last, since they are the smaller tasks.
    Turns turns(tasks);
    parallel_for(tasks.count + wanted, Microseconds(1000), [&](std::size_t index) {
        try {
            index < tasks.count ? turns.run(index) : split_next();
        } catch (...) {
            turns.stop();
            throw;
        }
    });
    if (failure_) throw Error(*failure_);
    collect(std::span(cuts_).first(taken));
    progress_.advance(offset_ - start);
    round_bytes_ = std::min(4 * round_bytes_, pieces_per_thread * thread_count() * piece_bytes);
}

void PieceReader::collect(std::span<Cut> cuts) {
    for (Cut& cut : cuts) {
        if (unfinished_) {
            if (!cut.splitter) read(cut, cut.size);
            cut.splitter = std::move(unfinished_);
            cut.splitter->split(cut.text, cut.is_last, cut.piece);
        }
        if (cut.splitter && !(cut.ends_line && cut.splitter->is_between_rows())) {
            unfinished_ = std::move(cut.splitter);
        }
        Piece& piece = cut.piece;
        rows_ = piece.follow(rows_);
        failure_ = piece.failure();
        require_few_blank_rows(piece.size() == 0 ? rows_ : piece[0].number());
        if (piece.size() != 0) last_used_row_ = piece[piece.size() - 1].number();
        piece.keep(filter_);
        count_empty_rows(piece);
        (piece.size() != 0 ? pieces_ : spare_).push_back(std::exchange(piece, {}));
        if (failure_) return;
    }
}

void PieceReader::count_empty_rows(const Piece& piece) {
    const std::uint64_t last_wanted = piece.size() == 0 ? 0 : piece[piece.size() - 1].number();
    if (last_wanted != 0) empty_among_wanted_ = empty_;
    piece.visit_empty_rows([&](std::uint64_t row) {
        if (row < filter_.first) return;
        if (empty_.count++ == 0) empty_.first = row;
        if (row < last_wanted) empty_among_wanted_ = empty_;
    });
}

void PieceReader::require_few_blank_rows(std::uint64_t next_used) {
    if (next_used - last_used_row_ <= most_blank_rows + 1) return;
    failure_ = Error(Fault::bad_input,
                     "from row " + std::to_string(last_used_row_ + 1) +
                         ", it is past the limit of 16,777,216 blank rows together",
                     "check that this is a CSV file, and remove the blank rows");
}

void PieceReader::release(std::size_t count) {
    for (; count != 0; --count) {
        spare_.push_back(std::move(pieces_.front()));
        pieces_.pop_front();
    }
}

} // namespace pkx::csv
