#include "groups/ristretto255.hpp"

#include "core/parallel.hpp"

#include <sodium.h>

#include <atomic>
#include <cstring>

namespace pkx {
namespace {

constexpr std::array<Limb, 4> order{0x5812631a5cf5d3ed, 0x14def9dea2f79cd6, 0, Limb{1} << 60};
constexpr std::array<std::uint8_t, 32> generator_encoding{
    0xe2, 0xf2, 0xae, 0x0a, 0x6a, 0xbc, 0x4e, 0x71, 0xa8, 0x84, 0xa9, 0x61, 0xc5, 0x00, 0x51, 0x5f,
    0x58, 0xe3, 0x0b, 0x6a, 0xa5, 0x82, 0xdd, 0x8d, 0xb6, 0xa6, 0x59, 0x45, 0xe0, 0x8d, 0x2d, 0x76};

} // namespace

Ristretto255::Ristretto255() : scalars_(order) {
    generator_.encoding_ = generator_encoding;
    generator_.is_generator_ = true;
}

void Ristretto255::encode(const Element& a, MutableByteView out) {
    copy_bytes(a.encoding_, out);
}

std::optional<Ristretto255::Element> Ristretto255::decode(ByteView bytes) {
    // libsodium 1.0.18 ignores bit 255, and every version accepts the identity.
    if (bytes.size() != encoded_size() || (bytes.back() & 0x80) != 0 ||
        sodium_is_zero(bytes.data(), bytes.size()) == 1 ||
        crypto_core_ristretto255_is_valid_point(bytes.data()) != 1) {
        return std::nullopt;
    }
    Element element;
    copy_bytes(bytes, element.encoding_);
    return element;
}

Ristretto255::Element Ristretto255::multiply(const Element& a, const Element& b) {
    Element result;
    crypto_core_ristretto255_add(result.encoding_.data(), a.encoding_.data(), b.encoding_.data());
    return result;
}

ct::Mask Ristretto255::equal(const Element& a, const Element& b) {
    return ct::equal(a.encoding_, b.encoding_);
}

Ristretto255::Element Ristretto255::raise(const Power<Element>& power) {
    const std::uint8_t* exponent = bytes_of(power.exponent.limbs()).data();
    Element result;
    std::uint8_t* out = result.encoding_.data();
    // An Element is always valid, so failure means only that the result is the identity, whose
    // encoding is the zeros that `out` then holds.
    [[maybe_unused]] const int is_identity =
        power.base.is_generator_
            ? crypto_scalarmult_ristretto255_base(out, exponent)
            : crypto_scalarmult_ristretto255(out, exponent, power.base.encoding_.data());
    return result;
}

std::vector<Ristretto255::Element> Ristretto255::products(std::span<const Product<Element>> batch) {
    std::vector<Element> results(batch.size());
    parallel_for(batch.size(), Microseconds(50), [&](std::size_t i) {
        for (std::size_t term = 0; term < batch[i].size(); ++term) {
            const Element factor = raise(batch[i][term]);
            results[i] = term == 0 ? factor : multiply(results[i], factor);
        }
    });
    return results;
}

Ristretto255::Element Ristretto255::invert(const Element& a) {
    Element result;
    crypto_core_ristretto255_sub(result.encoding_.data(), identity().encoding_.data(),
                                 a.encoding_.data());
    return result;
}

Ristretto255::Element Ristretto255::select(ct::Mask condition, const Element& if_set,
                                           const Element& if_clear) {
    Element result;
    result.encoding_ = if_clear.encoding_;
    ct::copy_if(condition, result.encoding_, if_set.encoding_);
    return result;
}

Ristretto255::Element Ristretto255::hash_to_element(const Hash& hash) {
    std::array<std::uint8_t, crypto_core_ristretto255_HASHBYTES> uniform{};
    hash.stream().fill(uniform);
    Element result;
    crypto_core_ristretto255_from_hash(result.encoding_.data(), uniform.data());
    return result;
}

SecretBytes Ristretto255::coordinates(const Element& a) {
    return to_secret_bytes(a.encoding_);
}

std::uint64_t Ristretto255::lookup_key(const Element& a) {
    std::uint64_t key = 0;
    std::memcpy(&key, &a.encoding_[1], sizeof key); // the first byte is always even
    return key;
}

Bytes Ristretto255::encode_list(std::span<const Element> list) {
    Bytes bytes;
    bytes.reserve(list_size(list.size()));
    for (const Element& element : list) append(bytes, element.encoding_);
    return bytes;
}

std::optional<std::vector<Ristretto255::Element>> Ristretto255::decode_list(ByteView bytes,
                                                                            std::size_t count) {
    if (count > bytes.size() || bytes.size() != list_size(count)) return std::nullopt;
    std::vector<Element> list(count);
    std::atomic<bool> valid = true;
    parallel_for(count, Microseconds(4), [&](std::size_t i) {
        const ByteView encoding = bytes.subspan(i * encoded_size(), encoded_size());
        if (const std::optional<Element> element = decode(encoding)) {
            list[i] = *element;
        } else if (sodium_is_zero(encoding.data(), encoding.size()) != 1) {
            valid = false;
        }
    });
    if (!valid) return std::nullopt;
    return list;
}

bool Ristretto255::encode_pair(const Element& a, const Scalar& e, MutableByteView out) const {
    encode(a, out);
    scalars_.encode(e, out.subspan(encoded_size()));
    return true;
}

std::optional<std::pair<Ristretto255::Element, Scalar>>
Ristretto255::decode_pair(ByteView bytes) const {
    if (bytes.size() != pair_size()) return std::nullopt;
    const std::optional<Element> a = decode(bytes.first(encoded_size()));
    const std::optional<Scalar> e = scalars_.decode(bytes.subspan(encoded_size()));
    if (!a || !e) return std::nullopt;
    return std::pair(*a, *e);
}

} // namespace pkx
