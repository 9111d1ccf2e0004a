#include "stream/plain_digest.hpp"

#include "stream/pipeline.hpp"

namespace pkx {
namespace {

void pass_on(const Batch& batch, BatchOutput& output) {
    copy_bytes(batch.input, output.space);
    output.ready = output.space.first(batch.input.size());
}

struct HashingSink final : Sink {
    explicit HashingSink(Sha2::Width width) : state(width) {}
    void write(ByteView bytes) override { state.update(bytes); }
    Sha2 state;
};

} // namespace

Bytes plain_digest(Sha2::Width width, Source& message, Progress& progress) {
    HashingSink sink(width);
    const Pipeline pipeline{
        .unit_size = 64 * KiB, .units_per_batch = 4, .make_transform = [] { return pass_on; }};
    pipeline.run(message, sink, progress);
    return to_bytes(sink.state.finish());
}

} // namespace pkx
