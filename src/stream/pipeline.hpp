// A stream cut into batches, transformed on all cores and written in order, in constant memory.
#pragma once

#include "core/io.hpp"
#include "core/progress.hpp"

#include <functional>

namespace pkx {

/// Whole units, except that the last batch holds whatever was left, which may be nothing.
struct Batch {
    std::uint64_t first_unit;
    ByteView input;
    bool last;
};

struct BatchOutput {
    MutableByteView space; ///< the input's size, and Pipeline::growth more
    ByteView ready;        ///< what to write, even if the transform goes on to throw
};

using Transform = std::function<void(const Batch&, BatchOutput&)>;

struct Pipeline {
    /// A stream that pauses is passed on as far as its last whole unit.
    std::size_t unit_size;
    std::size_t units_per_batch;
    /// Units wait until this many bytes follow them, and are in the last batch if that many never
    /// do. So with 1, a full batch can be the last.
    std::size_t lookahead = 0;
    std::size_t growth = 0;
    /// Called once by each thread, so that a transform may keep state of its own.
    std::function<Transform()> make_transform;

    /// After an error, the sink has exactly what was ready before it. The last batch is written
    /// only if the source is unchanged, so a torn input never makes a whole output.
    void run(Source& source, Sink& sink, Progress& progress) const;
};

} // namespace pkx
