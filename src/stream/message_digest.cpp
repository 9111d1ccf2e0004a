#include "stream/message_digest.hpp"

#include "stream/pipeline.hpp"

namespace pkx {
namespace {

struct LeafSink final : Sink {
    Hash hash{"message"};
    void write(ByteView digest) override { hash.add(digest); }
};

void hash_leaf(const Batch& batch, BatchOutput& output) {
    copy_bytes(leaf_digest(batch.input), output.space);
    output.ready = output.space.first(sizeof(Digest));
}

} // namespace

Digest message_digest(Source& message, Progress& progress) {
    LeafSink leaves;
    const Pipeline pipeline{.unit_size = leaf_size,
                            .units_per_batch = 1,
                            .growth = sizeof(Digest),
                            .make_transform = [] { return hash_leaf; }};
    pipeline.run(message, leaves, progress);
    return leaves.hash.digest();
}

} // namespace pkx
