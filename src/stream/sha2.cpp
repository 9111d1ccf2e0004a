#include "stream/sha2.hpp"

#include "stream/pipeline.hpp"

// The direct interface needs no provider start-up.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>

namespace pkx {
namespace {

void pass_on(const Batch& batch, BatchOutput& output) {
    copy_bytes(batch.input, output.space);
    output.ready = output.space.first(batch.input.size());
}

template <class State, auto start, auto update, auto finish, std::size_t digest_size>
Bytes sha2_of(Source& message, Progress& progress) {
    struct Hasher final : Sink {
        SecretVector<State> state = SecretVector<State>(1);
        void write(ByteView bytes) override { update(state.data(), bytes.data(), bytes.size()); }
    } hasher;
    start(hasher.state.data());
    const Pipeline pipeline{
        .unit_size = 64 * KiB, .units_per_batch = 4, .make_transform = [] { return pass_on; }};
    pipeline.run(message, hasher, progress);
    Bytes digest(digest_size);
    finish(digest.data(), hasher.state.data());
    return digest;
}

} // namespace

Bytes sha256_of(Source& message, Progress& progress) {
    return sha2_of<SHA256_CTX, SHA256_Init, SHA256_Update, SHA256_Final, 32>(message, progress);
}

Bytes sha512_of(Source& message, Progress& progress) {
    return sha2_of<SHA512_CTX, SHA512_Init, SHA512_Update, SHA512_Final, 64>(message, progress);
}

} // namespace pkx
