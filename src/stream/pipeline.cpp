#include "stream/pipeline.hpp"

#include "core/parallel.hpp"

#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

namespace pkx {
namespace {

// More threads than this only queue for the disk, and each holds buffers.
constexpr std::size_t most_threads = 12;

/// A buffer that wipes only as much as was used, since most files are far smaller than a batch.
class Scratch {
public:
    explicit Scratch(std::size_t size) : buffer_(size) {}
    Scratch(Scratch&&) = default;
    ~Scratch() { buffer_.drop_unused(used_); }

    MutableByteView view() { return buffer_.mutable_view(); }
    void note_used(std::size_t size) { used_ = std::max(used_, size); }

private:
    Buffer buffer_;
    std::size_t used_ = 0;
};

/// Cuts a source into batches. Each needs a buffer of capacity() bytes.
class Cutter {
public:
    Cutter(const Pipeline& pipeline, Source& source)
        : source_(source), random_access_(source.random_access()), unit_(pipeline.unit_size),
          batch_size_(unit_ * pipeline.units_per_batch), lookahead_(pipeline.lookahead) {}

    [[nodiscard]] std::size_t batch_size() const { return batch_size_; }
    [[nodiscard]] std::size_t capacity() const { return batch_size_ + lookahead_; }
    [[nodiscard]] bool is_drained() const { return drained_; }

    /// Calls take turns under `turn`, which is released as soon as the next may begin.
    Batch next(Scratch& buffer, std::unique_lock<std::mutex>& turn) {
        if (random_access_ == nullptr) return next_in_stream(buffer);
        const std::uint64_t offset = std::exchange(offset_, offset_ + batch_size_);
        turn.unlock();
        const std::size_t size = random_access_->read_at(offset, buffer.view());
        buffer.note_used(size);
        const bool last = size < capacity();
        return {offset / unit_, buffer.view().first(last ? size : batch_size_), last};
    }

private:
    Batch next_in_stream(Scratch& buffer) {
        copy_bytes(carried_, buffer.view());
        std::size_t size = carried_.size();
        buffer.note_used(size);
        drained_ = true; // and stays so if a read throws
        while (size < unit_ + lookahead_) {
            const std::size_t more = source_.read_available(buffer.view().subspan(size));
            if (more == 0) return {offset_ / unit_, buffer.view().first(size), true};
            buffer.note_used(size += more);
        }
        drained_ = false;
        const std::size_t whole = (size - lookahead_) / unit_ * unit_;
        carried_.clear();
        append(carried_, buffer.view().first(size).subspan(whole));
        return {std::exchange(offset_, offset_ + whole) / unit_, buffer.view().first(whole), false};
    }

    Source& source_;
    RandomAccess* random_access_;
    std::size_t unit_;
    std::size_t batch_size_;
    std::size_t lookahead_;
    std::uint64_t offset_ = 0;
    SecretBytes carried_; // read, but not yet in a batch
    bool drained_ = false;
};

/// Where one batch waits for its turn to be written.
struct Slot {
    Scratch buffer;
    BatchOutput output;
    std::size_t input_size = 0;
    bool last = false;
    std::exception_ptr failure;
    bool ready = false;
};

/// No thread has a fixed role, so any number of them makes progress: each takes the next batch,
/// and whichever finds the oldest one finished writes it.
class Run {
public:
    Run(const Pipeline& pipeline, Source& source, Sink& sink, Progress& progress)
        : pipeline_(pipeline), source_(source), sink_(sink), progress_(progress),
          threads_(std::min(thread_count(), most_threads)), cutter_(pipeline, source) {
        for (std::size_t i = 0; i < 2 * threads_ - 1; ++i) {
            slots_.push_back({Scratch(cutter_.capacity() + pipeline.growth)});
        }
    }

    void to_the_end() {
        Worker worker = make_worker();
        // A short stream, or one that only trickles, starts no thread.
        while (step(worker) && !worker.had_full_batch) continue;
        const std::size_t wanted = stopped_ ? 0 : threads_ - 1;
        std::vector<std::thread> helpers;
        try {
            while (helpers.size() < wanted) helpers.emplace_back([this] { help(); });
        } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): fewer threads will do
        }
        while (step(worker)) continue;
        for (std::thread& helper : helpers) helper.join();
        if (failure_) std::rethrow_exception(failure_);
    }

private:
    struct Worker {
        Scratch input;
        Transform transform;
        bool had_full_batch = false;
    };

    [[nodiscard]] Worker make_worker() const {
        return {Scratch(cutter_.capacity()), pipeline_.make_transform()};
    }

    void help() {
        try {
            for (Worker worker = make_worker(); step(worker);) continue;
        } catch (const std::exception&) {
            return; // only making a worker throws, and the others can do its share
        }
    }

    Slot& slot_of(std::uint64_t index) { return slots_[index % slots_.size()]; }

    Slot* claim() {
        if (cutter_.is_drained()) return nullptr;
        std::unique_lock lock(state_);
        slot_freed_.wait(lock, [&] { return stopped_ || claimed_ - written_ < slots_.size(); });
        return stopped_ ? nullptr : &slot_of(claimed_++);
    }

    bool step(Worker& worker) {
        std::unique_lock turn(reading_);
        Slot* const slot = claim();
        if (slot == nullptr) return false;
        slot->output = {};
        try {
            const Batch batch = cutter_.next(worker.input, turn);
            if (turn) turn.unlock();
            worker.had_full_batch = batch.input.size() == cutter_.batch_size();
            slot->input_size = batch.input.size();
            slot->last = batch.last;
            slot->output.space = slot->buffer.view().first(batch.input.size() + pipeline_.growth);
            slot->buffer.note_used(slot->output.space.size());
            worker.transform(batch, slot->output);
        } catch (...) {
            slot->failure = std::current_exception();
        }
        if (turn) turn.unlock();
        deliver(*slot);
        return true;
    }

    void deliver(Slot& finished) {
        std::unique_lock lock(state_);
        finished.ready = true;
        // Taking `ready` down makes this thread the only writer until written_ moves on.
        while (!stopped_ && std::exchange(slot_of(written_).ready, false)) {
            const Slot& slot = slot_of(written_);
            lock.unlock();
            const std::exception_ptr failure = write(slot);
            if (failure) source_.interrupt(); // another thread may be waiting for more input
            lock.lock();
            failure_ = failure;
            // Batches read past the last one, from a file that grew meanwhile, are dropped.
            stopped_ = failure || slot.last;
            ++written_;
            slot_freed_.notify_all();
        }
    }

    std::exception_ptr write(const Slot& slot) {
        try {
            if (slot.last && !slot.failure) source_.require_unchanged();
            sink_.write(slot.output.ready);
            progress_.advance(slot.input_size);
            return slot.failure;
        } catch (...) {
            return std::current_exception();
        }
    }

    const Pipeline& pipeline_;
    Source& source_;
    Sink& sink_;
    Progress& progress_;
    std::size_t threads_;

    std::mutex reading_; // guards the cutter, and keeps claims in the order of reads
    Cutter cutter_;
    std::vector<Slot> slots_;

    std::mutex state_; // guards the rest, and each slot's `ready`
    std::condition_variable slot_freed_;
    std::uint64_t claimed_ = 0;
    std::uint64_t written_ = 0;
    bool stopped_ = false;
    std::exception_ptr failure_;
};

} // namespace

void Pipeline::run(Source& source, Sink& sink, Progress& progress) const {
    if (const auto size = source.size_hint()) progress.expect(*size);
    Run(*this, source, sink, progress).to_the_end();
}

} // namespace pkx
