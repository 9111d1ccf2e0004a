// Strings of integers below q, which is what compression makes, and their bit-packed form.
#pragma once

#include "arith/tower/integers.hpp"
#include "arith/tower/kernel.hpp"

namespace pkx::tower {

/// Between public, non-negative integers and limbs of 52 bits.
[[nodiscard]] mpz_class read_limbs(const Word* from, std::size_t limbs);
void write_limbs(Word* out, std::size_t limbs, const mpz_class& value);

class Symbols {
public:
    /// Zeros. The modulus must outlive them.
    Symbols(const Modulus& modulus, std::size_t count)
        : modulus_(&modulus), words_(count * modulus.limbs) {}

    [[nodiscard]] std::size_t size() const { return words_.size() / modulus_->limbs; }
    /// The limbs of symbol `index`, and of those that follow.
    [[nodiscard]] Word* at(std::size_t index) { return &words_[index * modulus_->limbs]; }
    [[nodiscard]] const Word* at(std::size_t index) const {
        return &words_[index * modulus_->limbs];
    }

    [[nodiscard]] mpz_class get_vartime(std::size_t index) const {
        return read_limbs(at(index), modulus_->limbs);
    }
    void set_vartime(std::size_t index, const mpz_class& value) {
        write_limbs(at(index), modulus_->limbs, value);
    }

    /// Each symbol takes as many bits as q has, lowest first. Zeros fill the last byte.
    [[nodiscard]] static std::size_t packed_size(const Modulus& modulus, std::size_t count) {
        return divide_rounding_up(count * modulus.bits, 8);
    }
    void pack(MutableByteView out) const;
    /// Empty unless the bytes are what pack writes for `count` symbols.
    [[nodiscard]] static std::optional<Symbols> unpack_vartime(const Modulus& modulus,
                                                               ByteView bytes, std::size_t count);

private:
    const Modulus* modulus_;
    SecretVector<Word> words_;
};

} // namespace pkx::tower
