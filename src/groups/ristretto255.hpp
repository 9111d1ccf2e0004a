// The group of RFC 9496.
#pragma once

#include "arith/ristretto/sums.hpp"
#include "groups/fixed_base.hpp"
#include "groups/protocol_group.hpp"

namespace pkx {

class Ristretto255 {
    struct Unassigned {};

public:
    /// The identity, until assigned.
    class Element {
    public:
        Element() : point_(ristretto::identity()) {}
        /// It touches no memory, and so leaves a list's pages to the threads that fill them.
        explicit Element(Unassigned /*tag*/) {}
        Element(const Element&) = default;
        Element& operator=(const Element&) = default;
        ~Element() { wipe({reinterpret_cast<std::uint8_t*>(&point_), sizeof point_}); }

    private:
        friend class Ristretto255;
        explicit Element(const ristretto::Point& point) : point_(point) {}

        ristretto::Point point_;
    };

    /// Full length: half of it would leave only 2^63 work.
    struct Exponent {
        Scalar value;
    };

    /// Empty for the generator, whose table is the library's.
    using FixedBase = std::optional<TabledBase<Element, ristretto::MultipleTable>>;

    Ristretto255();

    [[nodiscard]] const ScalarField& scalars() const { return scalars_; }
    [[nodiscard]] const Element& generator() const { return generator_; }
    [[nodiscard]] static std::size_t encoded_size() { return 32; }
    static void encode(const Element& a, MutableByteView out);
    [[nodiscard]] static std::optional<Element> decode(ByteView bytes);
    [[nodiscard]] static Element multiply(const Element& a, const Element& b);
    [[nodiscard]] static ct::Mask equal(const Element& a, const Element& b);
    [[nodiscard]] std::vector<Element> products(std::span<const Product<Element>> batch) const;

    [[nodiscard]] static Element identity() { return {}; }
    [[nodiscard]] static Element invert(const Element& a);
    [[nodiscard]] static Element select(ct::Mask condition, const Element& if_set,
                                        const Element& if_clear);
    [[nodiscard]] static Element hash_to_element(const Hash& hash);

    [[nodiscard]] Exponent random_exponent(Rng& rng) const { return {scalars_.random(rng)}; }
    [[nodiscard]] static Scalar scalar_of(const Exponent& exponent) { return exponent.value; }
    [[nodiscard]] FixedBase fixed_base(const Element& base) const;
    [[nodiscard]] Element power(const Element& base, const Exponent& exponent) const;
    [[nodiscard]] static Element power(const FixedBase& fixed, const Exponent& exponent) {
        return power(fixed, exponent.value);
    }
    [[nodiscard]] static Element power(const FixedBase& fixed, const Scalar& exponent);
    [[nodiscard]] std::vector<Element>
    products_vartime(std::span<const Product<Element>> batch) const;
    [[nodiscard]] static Microseconds power_cost() { return Microseconds(50); }

    [[nodiscard]] static SecretBytes coordinates(const Element& a);
    [[nodiscard]] static std::uint64_t lookup_key(const Element& a);
    static constexpr bool has_plain_lists = true;
    [[nodiscard]] static std::size_t list_size(std::size_t count) { return count * encoded_size(); }
    [[nodiscard]] static Bytes encode_list(std::span<const Element> list);
    [[nodiscard]] static std::optional<std::vector<Element>> decode_list(ByteView bytes,
                                                                         std::size_t count);
    [[nodiscard]] static std::size_t pair_size() { return 2 * encoded_size(); }
    [[nodiscard]] bool encode_pair(const Element& a, const Scalar& e, MutableByteView out) const;
    [[nodiscard]] std::optional<std::pair<Element, Scalar>> decode_pair(ByteView bytes) const;

private:
    using Method = ristretto::Point (*)(std::span<const ristretto::Multiple>);

    [[nodiscard]] Element evaluate(std::span<const Power<Element>> powers, Method method) const;

    ScalarField scalars_;
    Element generator_; ///< known by its address
};

static_assert(ProtocolGroup<Ristretto255>);

} // namespace pkx
