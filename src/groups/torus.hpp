// A subgroup of prime order in T6(F_q) or T30(F_q), after van Dijk, Granger, Page, Rubin,
// Silverberg, Stam and Woodruff, "Practical Cryptography in High Dimensional Tori".
//
// Every torus is this one type, so that what is written over groups is compiled for it only once.
#pragma once

#include "arith/tower/theta.hpp"
#include "groups/fixed_base.hpp"
#include "groups/protocol_group.hpp"
#include "groups/torus_parameters.hpp"

namespace pkx {

class Torus {
public:
    /// Empty, and so no element at all, until assigned.
    using Element = tower::Element;
    using Exponent = tower::Digits;
    using FixedBase = TabledBase<Element, tower::PowerTable>;

    /// The parameters must be valid.
    explicit Torus(TorusParameters parameters);

    [[nodiscard]] const TorusParameters& parameters() const { return parameters_; }
    [[nodiscard]] const ScalarField& scalars() const { return scalars_; }
    [[nodiscard]] const Element& generator() const;
    [[nodiscard]] Element identity() const { return tower_.one(); }
    [[nodiscard]] Element hash_to_element(const Hash& hash) const;

    [[nodiscard]] Element multiply(const Element& a, const Element& b) const {
        return tower_.multiply(a, b);
    }
    [[nodiscard]] Element invert(const Element& a) const { return tower_.invert(a); }
    [[nodiscard]] ct::Mask equal(const Element& a, const Element& b) const {
        return tower_.equal(a, b);
    }
    [[nodiscard]] static Element select(ct::Mask condition, const Element& if_set,
                                        const Element& if_clear);

    [[nodiscard]] Exponent random_exponent(Rng& rng) const;
    [[nodiscard]] Scalar scalar_of(Exponent exponent) const;
    [[nodiscard]] static FixedBase fixed_base(const Element& base) { return FixedBase(base); }
    [[nodiscard]] Element power(const Element& base, const Exponent& exponent) const;
    [[nodiscard]] Element power(const FixedBase& fixed, const Exponent& exponent) const;
    [[nodiscard]] Element power(const FixedBase& fixed, const Scalar& exponent) const;
    [[nodiscard]] std::vector<Element> products(std::span<const Product<Element>> batch) const;
    [[nodiscard]] std::vector<Element>
    products_vartime(std::span<const Product<Element>> batch) const;
    [[nodiscard]] Microseconds power_cost() const;

    // Encodings, in torus_encoding.cpp.
    [[nodiscard]] SecretBytes coordinates(const Element& a) const;
    [[nodiscard]] std::uint64_t lookup_key(const Element& a) const;

    [[nodiscard]] std::size_t encoded_size() const { return packed_size(tower_.point_symbols()); }
    void encode(const Element& a, MutableByteView out) const;
    [[nodiscard]] std::optional<Element> decode(ByteView bytes) const;

    static constexpr bool has_plain_lists = false;
    /// How many elements of F_q a list takes: 8m + 2 on T30, and 2m on T6.
    [[nodiscard]] std::size_t list_symbols(std::size_t count) const;
    [[nodiscard]] std::size_t list_size(std::size_t count) const {
        return packed_size(list_symbols(count));
    }
    [[nodiscard]] Bytes encode_list(std::span<const Element> list) const;
    [[nodiscard]] std::optional<std::vector<Element>> decode_list(ByteView bytes,
                                                                  std::size_t count) const;

    [[nodiscard]] std::size_t pair_size() const;
    [[nodiscard]] bool encode_pair(const Element& a, const Scalar& e, MutableByteView out) const;
    [[nodiscard]] std::optional<std::pair<Element, Scalar>> decode_pair(ByteView bytes) const;

private:
    using Multiexponentiation = Element (*)(const tower::Tower&, std::span<const tower::Term>);

    /// What the reduced lattice gives.
    struct Splitting {
        tower::Splitter splitter;
        /// Short, and it sends no element of the torus to 1 but those of the subgroup.
        tower::Digits annihilator;
    };

    [[nodiscard]] const Splitting& splitting() const;
    [[nodiscard]] Element evaluate(std::span<const Power<Element>> powers,
                                   Multiexponentiation method) const;
    [[nodiscard]] std::optional<Element> into_subgroup(const tower::Symbols& point) const;
    /// For a public element of the torus.
    [[nodiscard]] bool is_in_subgroup(const Element& a) const;
    [[nodiscard]] bool are_in_subgroup(std::span<const Element> list, ByteView encoding) const;
    [[nodiscard]] bool is_identity(const Element& a) const;
    [[nodiscard]] std::size_t packed_size(std::size_t symbols) const {
        return tower::Symbols::packed_size(tower_.modulus(), symbols);
    }
    [[nodiscard]] std::optional<std::vector<Element>>
    decode_t6_list(const tower::Symbols& symbols) const;

    tower::Tower tower_;
    std::optional<tower::Theta> theta_; ///< on T30
    TorusParameters parameters_;
    mpz_class cofactor_;
    ScalarField scalars_;
    MadeOnce<Splitting> splitting_;
    MadeOnce<Element> generator_;
};

static_assert(ProtocolGroup<Torus>);

} // namespace pkx
