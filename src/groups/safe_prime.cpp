#include "groups/safe_prime.hpp"

#include "arith/modexp.hpp"

#include <gmpxx.h>

#include <map>

namespace pkx {
namespace {

/// floor(2^bits e), from the series of inverse factorials.
mpz_class scaled_e(std::size_t bits) {
    constexpr std::size_t guard_bits = 64;
    mpz_class sum;
    mpz_class term = mpz_class(1) << (bits + guard_bits);
    for (unsigned long k = 1; term != 0; term /= k++) sum += term;
    return sum >> guard_bits;
}

std::size_t bit_length_vartime(LimbView a) {
    return mpn_sizeinbase(a.data(), static_cast<mp_size_t>(a.size()), 2);
}

ScalarField field_of_half(LimbView prime) {
    Natural half = halve(prime);
    if (half.back() == 0) half.pop_back();
    return ScalarField(half);
}

bool is_square_vartime(LimbView a, LimbView prime) {
    mpz_t top;
    mpz_t bottom;
    return mpz_jacobi(mpz_roinit_n(top, a.data(), static_cast<mp_size_t>(a.size())),
                      mpz_roinit_n(bottom, prime.data(), static_cast<mp_size_t>(prime.size()))) ==
           1;
}

} // namespace

Natural ffdhe_prime(std::size_t bits) {
    // RFC 7919, appendix A: X is the least offset that makes this a safe prime.
    const std::map<std::size_t, unsigned long> offsets{
        {512, 117345}, {1024, 344855}, {2048, 560316}, {3072, 2625351}, {4096, 5736041}};
    const unsigned long x = offsets.at(bits);
    const mpz_class one = 1;
    const mpz_class p =
        (one << bits) - (one << (bits - 64)) + ((scaled_e(bits - 130) + x) << 64) - 1;
    const Limb* limbs = mpz_limbs_read(p.get_mpz_t());
    return {limbs, limbs + limbs_for(bits)};
}

SafePrimeGroup::SafePrimeGroup(LimbView prime)
    : modulus_(prime, bit_length_vartime(prime)), scalars_(field_of_half(prime)),
      generator_(modulus_.reduce(std::array<Limb, 1>{2})) {}

std::optional<SafePrimeGroup::Element> SafePrimeGroup::decode(ByteView bytes) const {
    std::optional<Natural> value = modulus_.decode(bytes);
    if (!value || !is_square_vartime(*value, modulus_.value())) return std::nullopt;
    // The input is public.
    if (ct::declassify(is_equal(*value, std::array<Limb, 1>{1}))) return std::nullopt;
    return Element(std::move(*value));
}

SafePrimeGroup::Element SafePrimeGroup::random_element(Rng& rng) const {
    const Natural root = modulus_.random(rng);
    return Element(modulus_.multiply(root, root));
}

SafePrimeGroup::Element SafePrimeGroup::multiply(const Element& a, const Element& b) const {
    return Element(modulus_.multiply(a.value_, b.value_));
}

ct::Mask SafePrimeGroup::equal(const Element& a, const Element& b) {
    return is_equal(a.value_, b.value_);
}

std::vector<SafePrimeGroup::Element>
SafePrimeGroup::products(std::span<const Product<Element>> batch) const {
    std::vector<ModularProduct> modular(batch.size(), {&modulus_, {}});
    for (std::size_t i = 0; i < batch.size(); ++i) {
        for (const Power<Element>& power : batch[i]) {
            modular[i].powers.push_back(
                {power.base.value_, {power.exponent.limbs(), power.exponent.bits()}});
        }
    }
    std::vector<Element> results;
    for (Natural& value : modular_products(modular)) results.push_back(Element(std::move(value)));
    return results;
}

} // namespace pkx
