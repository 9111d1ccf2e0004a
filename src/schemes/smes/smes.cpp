#include "schemes/smes/smes.hpp"

#include "core/codec.hpp"
#include "core/parallel.hpp"
#include "schemes/smes/public_map.hpp"

namespace pkx {
namespace smes {
namespace {

using m31::Matrix;

/// The size of P(x), which the tag follows in a ciphertext.
std::size_t image_bytes(Dimensions size) {
    return size.m() * sizeof(m31::Element);
}

Digest tag_of(ByteView x) {
    return Hash("smes-tag").add(x).digest();
}

class Sender : public RawEncapsulator {
public:
    Sender(Dimensions size, ByteView key) : size_(size), map_(size, key) {}

    std::vector<RawEncapsulation> encapsulate(std::size_t count, Rng& rng) const override {
        if (count == 0) return {};
        const Matrix x = Matrix::random(count, size_.n(), rng);
        const Matrix images = map_.evaluate(x);
        std::vector<RawEncapsulation> results(count);
        for (std::size_t i = 0; i < count; ++i) {
            results[i].secret = to_secret_bytes(bytes_of(x.row(i)));
            append(results[i].ciphertext, bytes_of(images.row(i)));
            append(results[i].ciphertext, tag_of(results[i].secret));
        }
        return results;
    }

private:
    Dimensions size_;
    PublicMap map_;
};

class Receiver : public RawDecapsulator {
public:
    explicit Receiver(SecretMaps maps) : size_(maps.size), trapdoor_(std::move(maps)) {}

    std::vector<RawDecapsulation> decapsulate(std::span<const ByteView> batch) const override {
        std::vector<RawDecapsulation> results(batch.size());
        const Microseconds each(static_cast<double>(size_.n() * size_.n() * size_.n()) / 40'000);
        parallel_for(batch.size(), each, [&](std::size_t i) { results[i] = open(batch[i]); });
        return results;
    }

private:
    [[nodiscard]] RawDecapsulation open(ByteView ciphertext) const {
        Matrix image(1, size_.m());
        const std::span words = image.row(0);
        std::copy_n(ciphertext.begin(), image_bytes(size_), mutable_bytes_of(words).begin());
        // Anyone can see that a ciphertext is malformed, so this branch tells nothing.
        if (!m31::kernels().all_reduced(words.data(), words.size())) {
            return {SecretBytes(size_.n() * sizeof(m31::Element)), ct::Mask::no()};
        }

        // P(x) = P(-x), so only the tag tells which was sent.
        const m31::Solution x = trapdoor_.invert(image);
        const Matrix minus_x = m31::negate(1) * x.value;
        const ByteView tag = ciphertext.subspan(image_bytes(size_));
        const ct::Mask plus = ct::equal(tag, tag_of(bytes_of(x.value.row(0))));
        const ct::Mask minus = ct::equal(tag, tag_of(bytes_of(minus_x.row(0))));
        return {to_secret_bytes(bytes_of(select(plus, x.value, minus_x).row(0))),
                x.found & (plus | minus)};
    }

    Dimensions size_;
    Trapdoor trapdoor_;
};

Tier tier_of(unsigned security_bits) {
    return security_bits < 112 ? Tier::weak : Tier::experimental;
}

class Smes : public Scheme {
public:
    Smes(Dimensions size, unsigned security_bits)
        : Scheme({.name = "smes:" + std::to_string(size.s),
                  .tier = tier_of(security_bits),
                  .uses = {Use::encrypt},
                  .security_bits = security_bits,
                  .quantum_tier = tier_of(security_bits),
                  .public_key_bytes = size.public_key_bytes(),
                  .ciphertext_bytes = image_bytes(size) + sizeof(Digest),
                  .encapsulations = 2}),
          size_(size) {}

    SecretBytes generate_secret(Rng& rng, Progress& /*progress*/) const override {
        while (true) {
            const auto seed = rng.draw<Seed>();
            // This tells only about seeds that are thrown away.
            if (ct::declassify(SecretMaps(size_, seed).are_invertible())) {
                return to_secret_bytes(seed.view());
            }
        }
    }

    Buffer derive_public(ByteView secret_key) const override {
        return compose_public_map(expand(secret_key));
    }

    std::unique_ptr<RawEncapsulator> encapsulator(ByteView public_key) const override {
        return std::make_unique<Sender>(size_, public_key);
    }

    std::unique_ptr<RawDecapsulator> decapsulator(ByteView secret_key) const override {
        return std::make_unique<Receiver>(expand(secret_key));
    }

private:
    /// Expanding the seed is quicker than reading and checksumming the maps would be.
    [[nodiscard]] SecretMaps expand(ByteView secret_key) const {
        ByteReader reader(secret_key, "the secret key");
        const Seed seed(reader.raw(Seed::size).first<Seed::size>());
        reader.finish();
        return {size_, seed};
    }

    Dimensions size_;
};

struct ParameterSet {
    std::size_t s;
    unsigned security_bits; ///< the lowest of the estimates in docs/schemes/smes.md
};

constexpr std::array<ParameterSet, 5> parameter_sets{
    {{7, 83}, {8, 92}, {9, 101}, {12, 128}, {14, 145}}};

} // namespace
} // namespace smes

std::unique_ptr<Scheme> make_smes(std::string_view parameters) {
    for (const auto& [s, security_bits] : smes::parameter_sets) {
        if (parameters != std::to_string(s)) continue;
        return std::make_unique<smes::Smes>(smes::Dimensions{s}, security_bits);
    }
    return nullptr;
}

} // namespace pkx
