// The group of RFC 9496, from libsodium.
#pragma once

#include "groups/protocol_group.hpp"

namespace pkx {

class Ristretto255 {
public:
    /// The identity, until assigned.
    class Element {
    public:
        Element() = default;
        Element(const Element&) = default;
        Element& operator=(const Element&) = default;
        ~Element() { wipe(encoding_); }

    private:
        friend class Ristretto255;
        std::array<std::uint8_t, 32> encoding_{};
        bool is_generator_ = false; // known publicly, so libsodium's fixed-base table applies
    };

    /// Full length: half of it would leave only 2^63 work.
    struct Exponent {
        Scalar value;
    };

    /// libsodium keeps a table for the generator alone.
    struct FixedBase {
        Element base;
    };

    Ristretto255();

    [[nodiscard]] const ScalarField& scalars() const { return scalars_; }
    [[nodiscard]] const Element& generator() const { return generator_; }
    [[nodiscard]] static std::size_t encoded_size() { return 32; }
    static void encode(const Element& a, MutableByteView out);
    [[nodiscard]] static std::optional<Element> decode(ByteView bytes);
    [[nodiscard]] static Element multiply(const Element& a, const Element& b);
    [[nodiscard]] static ct::Mask equal(const Element& a, const Element& b);
    [[nodiscard]] static std::vector<Element> products(std::span<const Product<Element>> batch);

    [[nodiscard]] static Element identity() { return {}; }
    [[nodiscard]] static Element invert(const Element& a);
    [[nodiscard]] static Element select(ct::Mask condition, const Element& if_set,
                                        const Element& if_clear);
    [[nodiscard]] static Element hash_to_element(const Hash& hash);

    [[nodiscard]] Exponent random_exponent(Rng& rng) const { return {scalars_.random(rng)}; }
    [[nodiscard]] static FixedBase fixed_base(const Element& base) { return {base}; }
    [[nodiscard]] static Element power(const Element& base, const Exponent& exponent) {
        return raise({base, exponent.value});
    }
    [[nodiscard]] static Element power(const FixedBase& fixed, const Exponent& exponent) {
        return raise({fixed.base, exponent.value});
    }
    [[nodiscard]] static Element power(const FixedBase& fixed, const Scalar& exponent) {
        return raise({fixed.base, exponent});
    }
    [[nodiscard]] static std::vector<Element>
    products_vartime(std::span<const Product<Element>> batch) {
        return products(batch);
    }
    [[nodiscard]] static Microseconds power_cost() { return Microseconds(50); }

    [[nodiscard]] static SecretBytes coordinates(const Element& a);
    [[nodiscard]] static std::uint64_t lookup_key(const Element& a);
    [[nodiscard]] static std::size_t list_size(std::size_t count) { return count * encoded_size(); }
    [[nodiscard]] static Bytes encode_list(std::span<const Element> list);
    [[nodiscard]] static std::optional<std::vector<Element>> decode_list(ByteView bytes,
                                                                         std::size_t count);
    [[nodiscard]] static std::size_t pair_size() { return 2 * encoded_size(); }
    [[nodiscard]] bool encode_pair(const Element& a, const Scalar& e, MutableByteView out) const;
    [[nodiscard]] std::optional<std::pair<Element, Scalar>> decode_pair(ByteView bytes) const;

private:
    static Element raise(const Power<Element>& power);

    ScalarField scalars_;
    Element generator_;
};

static_assert(ProtocolGroup<Ristretto255>);

} // namespace pkx
