#include "core/hash.hpp"

#include "core/parallel.hpp"

// The direct interface needs no provider start-up and no allocation; EVP would cost more than the
// short hashes of a KEM do.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>

#include <new>

namespace pkx {
namespace {

SHA256_CTX* context_in(std::span<std::uint8_t, sizeof(SHA256_CTX)> state) {
    return std::launder(reinterpret_cast<SHA256_CTX*>(state.data()));
}

} // namespace

Hash::Hash(std::string_view label) {
    SHA256_Init(new (state_.data()) SHA256_CTX);
    add("pkx/1/" + std::string(label));
}

Hash& Hash::add(ByteView part) {
    const std::uint64_t size = part.size();
    SHA256_Update(context_in(state_), &size, sizeof size);
    SHA256_Update(context_in(state_), part.data(), part.size());
    return *this;
}

void Hash::finish(std::span<std::uint8_t, 32> out) const {
    Hash last = *this;
    SHA256_Final(out.data(), context_in(last.state_));
}

Digest Hash::digest() const {
    Digest result;
    finish(result);
    return result;
}

Digest leaf_digest(ByteView leaf) {
    SHA256_CTX context;
    Digest digest;
    SHA256_Init(&context);
    SHA256_Update(&context, leaf.data(), leaf.size());
    SHA256_Final(digest.data(), &context);
    wipe({reinterpret_cast<std::uint8_t*>(&context), sizeof context});
    return digest;
}

Digest object_digest(std::string_view type, std::string_view scheme, ByteView body) {
    std::vector<Digest> leaves(divide_rounding_up(body.size(), leaf_size));
    parallel_for(leaves.size(), Microseconds(150), [&](std::size_t i) {
        const ByteView rest = body.subspan(i * leaf_size);
        leaves[i] = leaf_digest(rest.first(std::min(leaf_size, rest.size())));
    });
    Hash hash(type);
    hash.add(scheme);
    for (const Digest& leaf : leaves) hash.add(leaf);
    return hash.digest();
}

} // namespace pkx
