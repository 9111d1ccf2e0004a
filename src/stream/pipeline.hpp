// A stream cut into batches, transformed on all cores and written in order, in constant memory.
#pragma once

#include "core/io.hpp"
#include "core/progress.hpp"

#include <functional>

namespace pkx {

struct Batch {
    std::uint64_t index;
    ByteView input;
    bool last; ///< the last batch is the first that is short, and may be empty
};

/// Writes a batch's result into `out`, touching at most input.size() + Pipeline::growth bytes of
/// it, and returns the part to be written.
using Transform = std::function<ByteView(const Batch& batch, MutableByteView out)>;

struct Pipeline {
    std::size_t batch_size;
    std::size_t growth;
    /// Called once by each thread, so that a transform may keep state of its own.
    std::function<Transform()> make_transform;

    /// On an error, the sink has received exactly the batches before the one that failed.
    void run(Source& source, Sink& sink, Progress& progress) const;
};

} // namespace pkx
