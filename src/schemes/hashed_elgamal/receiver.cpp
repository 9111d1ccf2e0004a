#include "schemes/hashed_elgamal/receiver.hpp"

#include "arith/primes.hpp"
#include "core/error.hpp"

namespace pkx::hashed_elgamal {
namespace {

constexpr std::array<Limb, 1> two{2};

[[noreturn]] void refuse_key() {
    throw damaged("the secret key does not hold two different safe primes of the right size");
}

/// Every well-formed key passes, so the verdict says nothing about one.
void require(ct::Mask condition) {
    if (!ct::declassify(condition)) refuse_key();
}

ct::Mask has_length(LimbView a, std::size_t bits) {
    return ct::equal(bit_field(a, bits - 1, limb_bits - 1), 1);
}

Rng key_stream(const Parameters& parameters, ByteView secret_key) {
    if (secret_key.size() != 2 * parameters.prime_size() + Seed::size) {
        throw damaged("the secret key has the wrong size for its scheme");
    }
    // With the number of digits, so that one key's bytes under two schemes share no exponent.
    return Hash("hashed-elgamal-key")
        .add(parameters.bits)
        .add(parameters.digits)
        .add(secret_key)
        .stream();
}

Modulus product_of(const Modulus& p, const Modulus& q) {
    const Natural n = multiply_add(p.value(), q.value(), Natural(p.size()));
    require(has_length(n, 2 * p.bits()));
    ct::declassify(bytes_of(n)); // n is in the public key
    return {n, 2 * p.bits()};
}

/// Modulo p, 1 / q is 1 / (p + q). Inverting that modulo n, which is public, is several times as
/// quick as any way that hides the modulus.
Natural inverse_of_q(const Modulus& p, const Modulus& q, const Modulus& n, Rng& rng) {
    const std::optional<Natural> inverse =
        n.invert_blinded(n.add(n.reduce(p.value()), n.reduce(q.value())), rng);
    if (!inverse) refuse_key();
    return p.reduce(*inverse);
}

} // namespace

SecretBytes generate_secret_key(const Parameters& parameters, Rng& rng, Progress& progress) {
    progress.expect(2 * safe_prime_effort(parameters.prime_bits()));
    SecretBytes key;
    for (int i = 0; i < 2; ++i) {
        const Natural prime = find_safe_prime_vartime(parameters.prime_bits(), rng, progress);
        append(key, bytes_of(prime).first(parameters.prime_size()));
    }
    append(key, rng.draw<Seed>().view());
    return key;
}

Receiver::Receiver(const Parameters& parameters, ByteView secret_key)
    : Receiver(parameters, secret_key, key_stream(parameters, secret_key)) {}

Receiver::Receiver(const Parameters& parameters, ByteView secret_key, Rng rng)
    : parameters_(parameters), p_(load_half(parameters, secret_key, rng)),
      q_(load_half(parameters, secret_key.subspan(parameters.prime_size()), rng)),
      n_(product_of(p_.prime, q_.prime)), q_inverse_(inverse_of_q(p_.prime, q_.prime, n_, rng)) {}

Receiver::Half Receiver::load_half(const Parameters& parameters, ByteView prime, Rng& rng) {
    const std::size_t bits = parameters.prime_bits();
    const Natural value = to_natural(prime.first(parameters.prime_size()));
    require(has_length(value, bits) & ct::equal(value[0] & 3, 3));
    Half half{Modulus(value, bits), Modulus(halve(value), bits - 1)};
    // Modulo a safe prime, the primitive roots are the negated squares, bar -1.
    const Natural root = half.prime.random(rng);
    half.g = half.prime.negate(half.prime.multiply(root, root));
    // x is odd modulo both p - 1 and q - 1, so one x has both residues, and u generates the group.
    const Natural k = half.prime.reduce(half.order.random(rng));
    half.x = half.prime.add(k, k);
    half.x[0] |= 1;
    return half;
}

/// One round each finds damage. The key's own maker gains nothing by forging a pseudoprime.
void Receiver::check_primes() const {
    const std::array<EulerTest, 4> tests{
        {{&p_.prime, two}, {&q_.prime, two}, {&p_.order, two}, {&q_.order, two}}};
    ct::Mask all = ct::Mask::yes();
    for (const ct::Mask verdict : run_tests(tests)) all &= verdict;
    require(all);
}

Buffer Receiver::public_key() const {
    check_primes();
    const auto raise = [](const Half& half) {
        return ModularProduct{&half.prime, {{half.g, {half.x, half.prime.bits()}}}};
    };
    const std::vector<Natural> u = modular_products(std::array{raise(p_), raise(q_)});
    Buffer key(parameters_.public_key_size());
    const std::size_t size = parameters_.element_size();
    n_.encode(n_.value(), key.mutable_view());
    n_.encode(combine(p_.g, q_.g), key.mutable_view().subspan(size));
    n_.encode(combine(u[0], u[1]), key.mutable_view().subspan(2 * size));
    return key;
}

std::vector<RawDecapsulation> Receiver::decapsulate(std::span<const ByteView> ciphertexts) const {
    std::vector<std::vector<Natural>> parsed(ciphertexts.size());
    std::vector<ModularProduct> batch;
    for (std::size_t i = 0; i < ciphertexts.size(); ++i) {
        parsed[i] = parse(ciphertexts[i]);
        if (parsed[i].empty()) continue;
        batch.push_back(plan(p_, parsed[i]));
        batch.push_back(plan(q_, parsed[i]));
    }
    const std::vector<Natural> residues = modular_products(batch);

    std::vector<RawDecapsulation> results(ciphertexts.size(), {{}, ct::Mask::no()});
    auto w = residues.begin();
    for (std::size_t i = 0; i < ciphertexts.size(); ++i) {
        if (parsed[i].empty()) continue;
        // Squaring removes any factor of order 2, which would tell the sender the digits' parities.
        const Natural squared =
            combine(p_.prime.multiply(w[0], w[0]), q_.prime.multiply(w[1], w[1]));
        results[i] = {SecretBytes(n_.encoded_size()), ct::Mask::yes()};
        n_.encode(squared, results[i].secret);
        w += 2;
    }
    return results;
}

std::vector<Natural> Receiver::parse(ByteView ciphertext) const {
    const std::size_t size = n_.encoded_size();
    std::vector<Natural> elements;
    for (std::size_t i = 0; i < parameters_.digits; ++i) {
        std::optional<Natural> v = n_.decode(ciphertext.subspan(i * size, size));
        // A ciphertext is public.
        if (!v || ct::declassify(is_equal(*v, {}))) return {};
        elements.push_back(std::move(*v));
    }
    return elements;
}

ModularProduct Receiver::plan(const Half& half, std::span<const Natural> v) const {
    const Exponent x{half.x, half.prime.bits()};
    const std::size_t bits = parameters_.digit_bits();
    ModularProduct product{&half.prime, {}};
    product.powers.reserve(v.size());
    for (std::size_t i = 0; i < v.size(); ++i) {
        product.powers.push_back({v[i], x.slice(i * bits, bits)});
    }
    return product;
}

Natural Receiver::combine(const Natural& modulo_p, const Natural& modulo_q) const {
    const Modulus& p = p_.prime;
    const Natural steps = p.multiply(p.subtract(modulo_p, p.reduce(modulo_q)), q_inverse_);
    return multiply_add(steps, q_.prime.value(), modulo_q);
}

} // namespace pkx::hashed_elgamal
