#include "protocols/calc/residues.hpp"

#include "core/error.hpp"

namespace pkx::calc {
namespace {

/// Adding it turns a signed word into an unsigned one, without a branch on the sign.
constexpr Word sign_offset = Word{1} << 127;

Natural widened(const Modulus& modulus, Word word) {
    Natural natural = to_natural(bytes_of(std::array{word}));
    natural.resize(modulus.size());
    return natural;
}

} // namespace

Natural residue_of(const Modulus& modulus, Word word) {
    return modulus.subtract(widened(modulus, word + sign_offset), widened(modulus, sign_offset));
}

Word word_of_residue(const Modulus& modulus, const Natural& residue) {
    const Natural shifted = modulus.add(residue, widened(modulus, sign_offset));
    // Every honest value fits, so the verdict says nothing about one.
    if (!ct::declassify(is_equal(shifted, LimbView(shifted).first(limbs_for(128))))) {
        throw damaged("a number decrypts to a value that is out of range");
    }
    return word_at(bytes_of(shifted), 0) - sign_offset;
}

std::vector<ElGamalPair> pairs_in(const SafePrimeGroup& group, ByteView cells) {
    auto pairs = decode_pairs(group, cells);
    if (!pairs) throw damaged("a cell is not an ElGamal ciphertext");
    return std::move(*pairs);
}

} // namespace pkx::calc
