#include "stream/pipeline.hpp"

#include "core/parallel.hpp"

#include <condition_variable>
#include <exception>
#include <mutex>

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

/// Where one batch waits for its turn to be written.
struct Slot {
    Scratch buffer;
    ByteView output;
    std::size_t input_size = 0;
    std::exception_ptr failure;
    bool ready = false;
};

struct Worker {
    Scratch input;
    Transform transform;
};

/// No thread has a fixed role, so any number of them makes progress: each takes the next batch,
/// and whichever finds the oldest one finished writes it.
class Run {
public:
    Run(const Pipeline& pipeline, Source& source, Sink& sink, Progress& progress)
        : pipeline_(pipeline), source_(source), sink_(sink), progress_(progress),
          random_access_(source.random_access()), threads_(std::min(thread_count(), most_threads)) {
        for (std::size_t i = 0; i < 2 * threads_ - 1; ++i) {
            slots_.push_back({Scratch(pipeline.batch_size + pipeline.growth)});
        }
    }

    void to_the_end() {
        // A stream of one batch, the usual case, starts no thread.
        Worker first = make_worker();
        step(first);
        if (!stopped_) {
            parallel_for(threads_, Microseconds(1e6), [&](std::size_t) {
                Worker worker = make_worker();
                while (step(worker)) continue;
            });
        }
        if (failure_) std::rethrow_exception(failure_);
    }

private:
    [[nodiscard]] Worker make_worker() const {
        return {Scratch(pipeline_.batch_size), pipeline_.make_transform()};
    }

    Slot& slot_of(std::uint64_t index) { return slots_[index % slots_.size()]; }

    std::optional<std::uint64_t> claim() {
        std::unique_lock lock(state_);
        slot_freed_.wait(lock, [&] { return stopped_ || claimed_ - written_ < slots_.size(); });
        if (stopped_ || drained_) return std::nullopt;
        return claimed_++;
    }

    bool step(Worker& worker) {
        std::unique_lock reading(reading_);
        const std::optional<std::uint64_t> index = claim();
        if (!index) return false;
        Slot& slot = slot_of(*index);
        try {
            const ByteView input = read(*index, worker.input, reading);
            slot.input_size = input.size();
            slot.buffer.note_used(input.size() + pipeline_.growth);
            const Batch batch{*index, input, input.size() < pipeline_.batch_size};
            slot.output = worker.transform(batch, slot.buffer.view());
        } catch (...) {
            slot.failure = std::current_exception();
        }
        if (reading) reading.unlock();
        deliver(slot);
        return true;
    }

    ByteView read(std::uint64_t index, Scratch& input, std::unique_lock<std::mutex>& reading) {
        std::size_t size = 0;
        if (random_access_ != nullptr) {
            reading.unlock();
            size = random_access_->read_at(index * pipeline_.batch_size, input.view());
        } else {
            drained_ = true; // and stays so if the read throws
            size = source_.read(input.view());
            drained_ = size < pipeline_.batch_size;
            reading.unlock();
        }
        input.note_used(size);
        return input.view().first(size);
    }

    void deliver(Slot& finished) {
        std::unique_lock lock(state_);
        finished.ready = true;
        // Taking `ready` down makes this thread the only writer until written_ moves on.
        while (!stopped_ && std::exchange(slot_of(written_).ready, false)) {
            const Slot& slot = slot_of(written_);
            lock.unlock();
            const std::exception_ptr failure = slot.failure ? slot.failure : write(slot);
            lock.lock();
            failure_ = failure;
            // Batches read past the last one, from a file that grew meanwhile, are dropped.
            stopped_ = failure || slot.input_size < pipeline_.batch_size;
            ++written_;
            slot_freed_.notify_all();
        }
    }

    std::exception_ptr write(const Slot& slot) {
        try {
            sink_.write(slot.output);
            progress_.advance(slot.input_size);
            return nullptr;
        } catch (...) {
            return std::current_exception();
        }
    }

    const Pipeline& pipeline_;
    Source& source_;
    Sink& sink_;
    Progress& progress_;
    RandomAccess* random_access_;
    std::size_t threads_;
    std::vector<Slot> slots_;

    std::mutex reading_; // keeps claims in the order of reads, and guards drained_
    bool drained_ = false;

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
