#include "arith/tower/symbols.hpp"

namespace pkx::tower {
namespace {

/// How many of a symbol's bits lie in limb k. The top limbs of a wide shape may hold none.
std::size_t bits_in_limb(const Modulus& modulus, std::size_t k) {
    return std::min(radix_bits, modulus.bits - std::min(modulus.bits, k * radix_bits));
}

} // namespace

// mpz_import and mpz_export could do these, but byte by byte, and they sit on decoding's path.

mpz_class read_limbs(const Word* from, std::size_t limbs) {
    mpz_class value;
    const auto size = static_cast<mp_size_t>(limbs + 1);
    Limb* out = mpz_limbs_write(value.get_mpz_t(), size);
    std::fill_n(out, size, 0);
    for (std::size_t k = 0, bit = 0; k < limbs; ++k, bit += radix_bits) {
        const __uint128_t shifted = static_cast<__uint128_t>(from[k]) << bit % limb_bits;
        out[bit / limb_bits] |= static_cast<Limb>(shifted);
        out[bit / limb_bits + 1] |= static_cast<Limb>(shifted >> limb_bits);
    }
    mpz_limbs_finish(value.get_mpz_t(), size);
    return value;
}

void write_limbs(Word* out, std::size_t limbs, const mpz_class& value) {
    const auto limb = [&](std::size_t index) -> __uint128_t {
        return mpz_getlimbn(value.get_mpz_t(), static_cast<mp_size_t>(index));
    };
    for (std::size_t k = 0, bit = 0; k < limbs; ++k, bit += radix_bits) {
        const __uint128_t both = limb(bit / limb_bits) | limb(bit / limb_bits + 1) << limb_bits;
        out[k] = static_cast<Word>(both >> bit % limb_bits) & radix_mask;
    }
}

void Symbols::pack(MutableByteView out) const {
    auto next = out.begin();
    std::uint64_t pending = 0;
    std::size_t pending_bits = 0;
    for (auto limb = words_.begin(); limb != words_.end();) {
        for (std::size_t k = 0; k < modulus_->limbs; ++k) {
            pending |= static_cast<std::uint64_t>(*limb++) << pending_bits;
            for (pending_bits += bits_in_limb(*modulus_, k); pending_bits >= 8; pending_bits -= 8) {
                *next++ = static_cast<std::uint8_t>(pending);
                pending >>= 8;
            }
        }
    }
    if (pending_bits != 0) *next = static_cast<std::uint8_t>(pending);
}

std::optional<Symbols> Symbols::unpack_vartime(const Modulus& modulus, ByteView bytes,
                                               std::size_t count) {
    if (bytes.size() != packed_size(modulus, count)) return std::nullopt;
    Symbols symbols(modulus, count);
    auto next = bytes.begin();
    std::uint64_t pending = 0;
    std::size_t pending_bits = 0;
    for (std::size_t i = 0; i < count; ++i) {
        Word* symbol = symbols.at(i);
        Word borrow = 0;
        for (std::size_t k = 0; k < modulus.limbs; ++k) {
            const std::size_t bits = bits_in_limb(modulus, k);
            for (; pending_bits < bits; pending_bits += 8) {
                pending |= std::uint64_t{*next++} << pending_bits;
            }
            symbol[k] = static_cast<Word>(pending) & ((Word{1} << bits) - 1);
            pending >>= bits;
            pending_bits -= bits;
            borrow = (symbol[k] - modulus.q[k] + borrow) >> 63;
        }
        if (borrow == 0) return std::nullopt;
    }
    if (pending != 0) return std::nullopt;
    return symbols;
}

} // namespace pkx::tower
