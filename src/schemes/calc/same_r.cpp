#include "schemes/calc/same_r.hpp"

#include "arith/modexp.hpp"
#include "core/error.hpp"

namespace pkx::calc {
namespace {

using Element = SafePrimeGroup::Element;

/// The secret key is a seed, and x is as long as the group's order, as in the paper.
Scalar secret_exponent(const SafePrimeGroup& group, ByteView secret_key) {
    if (secret_key.size() != Seed::size) throw damaged("the secret key has the wrong size");
    Rng rng = Hash("calc-same-r-key").add(secret_key).stream();
    return group.scalars().random(rng);
}

/// The even number below p that is -x modulo the group's order. It sends c1 and -c1 to one power,
/// so a c1 outside the group shows nothing of x, and needs no Jacobi symbol to keep it out.
Natural even_negation(const SafePrimeGroup& group, const Scalar& x) {
    const ScalarField& field = group.scalars();
    // The order halved, and so rounded down, is -1/2.
    const Scalar half = field.multiply(x, field.reduce(bytes_of(halve(field.modulus()))));
    return group.modulus().add(half.limbs(), half.limbs());
}

Element public_element(const SafePrimeGroup& group, ByteView public_key) {
    std::optional<Element> h = group.decode(public_key);
    if (!h) throw damaged("the public key is not an element of its group");
    return std::move(*h);
}

/// A table's header carries its file key under a random element of the group.
class SameREncapsulator final : public RawEncapsulator {
public:
    SameREncapsulator(const SafePrimeGroup& group, ByteView key)
        : group_(group), key_(group, key) {}

    std::vector<RawEncapsulation> encapsulate(std::size_t count, Rng& rng) const override {
        std::vector<RawEncapsulation> results;
        for (std::size_t i = 0; i < count; ++i) {
            const Natural secret = group_.random_element(rng).value();
            Bytes ciphertext(2 * group_.encoded_size());
            encode_pairs(group_, key_.encrypt({&secret, 1}, rng), ciphertext);
            results.push_back({std::move(ciphertext), to_secret_bytes(bytes_of(secret))});
        }
        return results;
    }

private:
    const SafePrimeGroup& group_;
    ElGamalEncryptor key_;
};

class SameRDecapsulator final : public RawDecapsulator {
public:
    SameRDecapsulator(const SafePrimeGroup& group, ByteView key)
        : group_(group), key_(group, key) {}

    [[nodiscard]] std::vector<RawDecapsulation>
    decapsulate(std::span<const ByteView> ciphertexts) const override {
        std::vector<RawDecapsulation> results;
        for (const ByteView ciphertext : ciphertexts) {
            const auto pair = decode_pairs(group_, ciphertext);
            const Natural secret = pair ? key_.decrypt(*pair)[0] : Natural(group_.modulus().size());
            results.push_back(
                {to_secret_bytes(bytes_of(secret)), pair ? ct::Mask::yes() : ct::Mask::no()});
        }
        return results;
    }

private:
    const SafePrimeGroup& group_;
    ElGamalDecryptor key_;
};

class SameR final : public Scheme {
public:
    // The strength is zero whatever the size: the calculation server can recover the values.
    explicit SameR(std::size_t bits)
        : Scheme({.name = "calc:same-r-" + std::to_string(bits),
                  .tier = Tier::weak,
                  .uses = {Use::calc},
                  .security_bits = 0,
                  .public_key_bytes = bits / 8,
                  .ciphertext_bytes = 2 * bits / 8}),
          group_(ffdhe_prime(bits)) {}

    [[nodiscard]] const SafePrimeGroup& group() const { return group_; }

    SecretBytes generate_secret(Rng& rng, Progress& /*progress*/) const override {
        return to_secret_bytes(rng.draw<Seed>().view());
    }
    [[nodiscard]] Buffer derive_public(ByteView secret_key) const override {
        Buffer bytes(group_.encoded_size());
        group_.encode(power(group_, group_.generator(), secret_exponent(group_, secret_key)),
                      bytes.mutable_view());
        return bytes;
    }
    [[nodiscard]] std::unique_ptr<RawEncapsulator> encapsulator(ByteView key) const override {
        return std::make_unique<SameREncapsulator>(group_, key);
    }
    [[nodiscard]] std::unique_ptr<RawDecapsulator> decapsulator(ByteView key) const override {
        return std::make_unique<SameRDecapsulator>(group_, key);
    }

private:
    SafePrimeGroup group_;
};

} // namespace

const SafePrimeGroup* same_r_group(const Scheme& scheme) {
    const auto* same_r = dynamic_cast<const SameR*>(&scheme);
    return same_r != nullptr ? &same_r->group() : nullptr;
}

std::unique_ptr<Scheme> make_same_r(std::size_t bits) {
    return std::make_unique<SameR>(bits);
}

void encode_pairs(const SafePrimeGroup& group, std::span<const ElGamalPair> pairs,
                  MutableByteView out) {
    const std::size_t size = group.encoded_size();
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        group.modulus().encode(pairs[i].c1, out.subspan(2 * i * size, size));
        group.modulus().encode(pairs[i].c2, out.subspan((2 * i + 1) * size, size));
    }
}

std::optional<std::vector<ElGamalPair>> decode_pairs(const SafePrimeGroup& group, ByteView bytes) {
    const std::size_t size = group.encoded_size();
    if (bytes.size() % (2 * size) != 0) return std::nullopt;
    std::vector<ElGamalPair> pairs;
    for (; !bytes.empty(); bytes = bytes.subspan(2 * size)) {
        auto c1 = group.modulus().decode(bytes.first(size));
        auto c2 = group.modulus().decode(bytes.subspan(size, size));
        // A ciphertext is public.
        if (!c1 || !c2 || ct::declassify(is_equal(*c1, {}))) return std::nullopt;
        pairs.push_back({std::move(*c1), std::move(*c2)});
    }
    return pairs;
}

ElGamalEncryptor::ElGamalEncryptor(const SafePrimeGroup& group, ByteView public_key)
    : group_(group), h_(public_element(group, public_key)) {}

std::vector<ElGamalPair> ElGamalEncryptor::encrypt(std::span<const Natural> messages,
                                                   Rng& rng) const {
    std::vector<Scalar> coins(messages.size());
    std::vector<Product<Element>> batch;
    for (Scalar& r : coins) {
        r = group_.scalars().random(rng);
        batch.push_back({{group_.generator(), r}});
        batch.push_back({{h_, r}});
    }
    const std::vector<Element> powers = group_.products(batch);
    std::vector<ElGamalPair> pairs;
    for (std::size_t i = 0; i < messages.size(); ++i) {
        pairs.push_back({powers[2 * i].value(),
                         group_.modulus().multiply(messages[i], powers[2 * i + 1].value())});
    }
    return pairs;
}

ElGamalDecryptor::ElGamalDecryptor(const SafePrimeGroup& group, ByteView secret_key)
    : group_(group), minus_x_(even_negation(group, secret_exponent(group, secret_key))) {}

std::vector<Natural> ElGamalDecryptor::decrypt(std::span<const ElGamalPair> pairs) const {
    const Modulus& modulus = group_.modulus();
    std::vector<ModularProduct> batch;
    for (const ElGamalPair& pair : pairs) {
        batch.push_back({&modulus, {{pair.c1, {minus_x_, modulus.bits()}}}});
    }
    std::vector<Natural> messages = modular_products(batch);
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        messages[i] = modulus.multiply(messages[i], pairs[i].c2);
    }
    return messages;
}

} // namespace pkx::calc
