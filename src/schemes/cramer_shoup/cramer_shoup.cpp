// Cramer-Shoup as a KEM: the secret is a uniform group element, encrypted.
#include "schemes/cramer_shoup/cramer_shoup.hpp"

#include "groups/ristretto255.hpp"
#include "groups/safe_prime.hpp"
#include "schemes/cramer_shoup/cipher.hpp"

namespace pkx {
namespace cramer_shoup {
namespace {

template <PrimeOrderGroup G>
typename G::Element random_message(const G& group, Rng& rng) {
    if constexpr (requires { group.random_element(rng); }) {
        return group.random_element(rng);
    } else {
        return power(group, group.generator(), group.scalars().random(rng));
    }
}

template <PrimeOrderGroup G>
SecretBytes secret_of(const G& group, const typename G::Element& message) {
    SecretBytes secret(group.encoded_size());
    group.encode(message, secret);
    return secret;
}

template <PrimeOrderGroup G>
class KemSender final : public RawEncapsulator {
public:
    KemSender(const G& group, const Variant& variant, ByteView public_key)
        : group_(group), variant_(variant), sender_(group, variant, public_key) {}

    std::vector<RawEncapsulation> encapsulate(std::size_t count, Rng& rng) const override {
        std::vector<typename Sender<G>::Letter> letters;
        while (letters.size() < count) {
            letters.push_back(
                {random_message(group_, rng), draw_coins(variant_, group_.scalars(), rng)});
        }
        std::vector<Bytes> ciphertexts = sender_.encrypt(letters);
        std::vector<RawEncapsulation> results(count);
        for (std::size_t n = 0; n < count; ++n) {
            results[n] = {std::move(ciphertexts[n]), secret_of(group_, letters[n].message)};
        }
        return results;
    }

private:
    const G& group_;
    Variant variant_;
    Sender<G> sender_;
};

template <PrimeOrderGroup G>
class KemReceiver final : public RawDecapsulator {
public:
    KemReceiver(const G& group, const Variant& variant, Exponents key)
        : group_(group), receiver_(group, variant, std::move(key)) {}

    [[nodiscard]] std::vector<RawDecapsulation>
    decapsulate(std::span<const ByteView> ciphertexts) const override {
        std::vector<typename Receiver<G>::Ciphertext> parsed;
        std::vector<std::size_t> places;
        for (std::size_t n = 0; n < ciphertexts.size(); ++n) {
            if (auto ciphertext = receiver_.parse(ciphertexts[n])) {
                parsed.push_back(std::move(*ciphertext));
                places.push_back(n);
            }
        }
        std::vector<RawDecapsulation> results(ciphertexts.size(), {{}, ct::Mask::no()});
        auto place = places.begin();
        for (const auto& opened : receiver_.decrypt(parsed)) {
            results[*place++] = {secret_of(group_, opened.message), opened.valid};
        }
        return results;
    }

private:
    const G& group_;
    Receiver<G> receiver_;
};

/// The secret key is a seed, from which the exponents are drawn.
template <PrimeOrderGroup G>
class Kem final : public Scheme {
public:
    Kem(const Variant& variant, std::string_view group_name, G group, unsigned security_bits)
        : Scheme({.name = std::string(variant.family) + ":" + std::string(group_name),
                  .tier = variant.fast ? Tier::experimental : Tier::recommended,
                  .uses = {Use::encrypt},
                  .security_bits = security_bits,
                  .public_key_bytes = variant.public_elements() * group.encoded_size(),
                  .ciphertext_bytes = variant.ciphertext_elements() * group.encoded_size()}),
          variant_(variant), group_(std::move(group)) {}

    SecretBytes generate_secret(Rng& rng, Progress& /*progress*/) const override {
        return to_secret_bytes(rng.draw<Seed>().view());
    }
    [[nodiscard]] Buffer derive_public(ByteView secret_key) const override {
        return Buffer(public_key_of(group_, variant_, expand(secret_key)));
    }
    [[nodiscard]] std::unique_ptr<RawEncapsulator>
    encapsulator(ByteView public_key) const override {
        return std::make_unique<KemSender<G>>(group_, variant_, public_key);
    }
    [[nodiscard]] std::unique_ptr<RawDecapsulator>
    decapsulator(ByteView secret_key) const override {
        return std::make_unique<KemReceiver<G>>(group_, variant_, expand(secret_key));
    }

private:
    [[nodiscard]] Exponents expand(ByteView seed) const {
        if (seed.size() != Seed::size) {
            throw damaged("the secret key has the wrong size for " + name());
        }
        Rng rng = Hash("cramer-shoup-key").add(name()).add(seed).stream();
        return draw_exponents(variant_, group_.scalars(), rng);
    }

    Variant variant_;
    G group_;
};

std::unique_ptr<Scheme> make(const Variant& variant, std::string_view group) {
    struct Size {
        std::string_view name;
        std::size_t bits;
        unsigned security_bits;
    };
    for (const Size& size : {Size{"ffdhe2048", 2048, 112}, Size{"ffdhe3072", 3072, 128},
                             Size{"ffdhe4096", 4096, 150}}) {
        if (group != size.name) continue;
        return std::make_unique<Kem<SafePrimeGroup>>(
            variant, group, SafePrimeGroup(ffdhe_prime(size.bits)), size.security_bits);
    }
    if (group != "ristretto255") return nullptr;
    if (variant.fast) {
        const std::string family(variant.family);
        throw Error(Fault::usage,
                    family +
                        " is unsafe on ristretto255, where its half-size secrets are too short",
                    "use cs:ristretto255 or " + family + ":ffdhe3072");
    }
    return std::make_unique<Kem<Ristretto255>>(variant, group, Ristretto255(), 128);
}

} // namespace
} // namespace cramer_shoup

std::unique_ptr<Scheme> make_cs(std::string_view parameters) {
    return cramer_shoup::make(cramer_shoup::original, parameters);
}

std::unique_ptr<Scheme> make_short_cs(std::string_view parameters) {
    return cramer_shoup::make(cramer_shoup::short_form, parameters);
}

std::unique_ptr<Scheme> make_linear_cs(std::string_view parameters) {
    return cramer_shoup::make(cramer_shoup::linear, parameters);
}

std::unique_ptr<Scheme> make_fast_short_cs(std::string_view parameters) {
    return cramer_shoup::make(cramer_shoup::fast_short, parameters);
}

std::unique_ptr<Scheme> make_fast_linear_cs(std::string_view parameters) {
    return cramer_shoup::make(cramer_shoup::fast_linear, parameters);
}

} // namespace pkx
