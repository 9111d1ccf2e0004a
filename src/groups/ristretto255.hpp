// The group of RFC 9496, from libsodium.
#pragma once

#include "groups/group.hpp"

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

    Ristretto255();

    [[nodiscard]] const ScalarField& scalars() const { return scalars_; }
    [[nodiscard]] const Element& generator() const { return generator_; }
    [[nodiscard]] static std::size_t encoded_size() { return 32; }
    static void encode(const Element& a, MutableByteView out);
    [[nodiscard]] static std::optional<Element> decode(ByteView bytes);
    [[nodiscard]] static Element multiply(const Element& a, const Element& b);
    [[nodiscard]] static ct::Mask equal(const Element& a, const Element& b);
    [[nodiscard]] static std::vector<Element> products(std::span<const Product<Element>> batch);

private:
    static Element raise(const Power<Element>& power);

    ScalarField scalars_;
    Element generator_;
};

static_assert(PrimeOrderGroup<Ristretto255>);

} // namespace pkx
