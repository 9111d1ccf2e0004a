#include "stream/message_digest.hpp"

#include "stream/pipeline.hpp"

namespace pkx {
namespace {

struct LeafSink final : Sink {
    Hash hash{"message"};
    void write(ByteView digest) override { hash.add(digest); }
};

ByteView hash_leaf(const Batch& batch, MutableByteView out) {
    const Digest digest = leaf_digest(batch.input);
    copy_bytes(digest, out);
    return out.first(digest.size());
}

} // namespace

Digest message_digest(Source& message, Progress& progress) {
    LeafSink leaves;
    Pipeline{leaf_size, sizeof(Digest), [] { return hash_leaf; }}.run(message, leaves, progress);
    return leaves.hash.digest();
}

} // namespace pkx
