#include "core/hash.hpp"

#include "core/parallel.hpp"

namespace pkx {

Hash::Hash(std::string_view label) {
    add("pkx/1/" + std::string(label));
}

Hash& Hash::add(ByteView part) {
    state_.update(bytes_of(std::array<std::uint64_t, 1>{part.size()}));
    state_.update(part);
    return *this;
}

void Hash::finish(std::span<std::uint8_t, 32> out) const {
    copy_bytes(Sha2(state_).finish(), out);
}

Digest Hash::digest() const {
    Digest result;
    finish(result);
    return result;
}

Digest leaf_digest(ByteView leaf) {
    Sha2 state(Sha2::Width::bits_256);
    state.update(leaf);
    Digest digest;
    copy_bytes(state.finish(), digest);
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
