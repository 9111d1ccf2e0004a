// A torus's bytes. docs/schemes/tori.md specifies them.
#include "groups/torus.hpp"

#include "core/codec.hpp"

namespace pkx {
namespace {

using tower::integer_of;
using tower::Symbols;

constexpr tower::Chaining chaining = tower::Chaining::tree; // its levels run in parallel

/// Whether test(i) holds for every i below count.
bool all_of(std::size_t count, Microseconds each, const std::function<bool(std::size_t)>& test) {
    std::atomic<bool> holds = true;
    parallel_for(count, each, [&](std::size_t i) {
        if (holds && !test(i)) holds = false;
    });
    return holds;
}

} // namespace

SecretBytes Torus::coordinates(const Element& a) const {
    SecretBytes bytes(packed_size(parameters_.n));
    tower_.coordinates(a, parameters_.n).pack(bytes);
    return bytes;
}

std::uint64_t Torus::lookup_key(const Element& a) const {
    const Symbols first = tower_.coordinates(a, 3);
    std::uint64_t key = 0;
    for (std::size_t i = 0; i < first.size(); ++i) key = std::rotl(key, 22) + *first.at(i);
    return key;
}

void Torus::encode(const Element& a, MutableByteView out) const {
    Symbols point(tower_.modulus(), tower_.point_symbols());
    tower_.rho(point.at(0), a);
    point.pack(out);
}

std::optional<Torus::Element> Torus::decode(ByteView bytes) const {
    const auto point = Symbols::unpack_vartime(tower_.modulus(), bytes, tower_.point_symbols());
    if (!point) return std::nullopt;
    std::optional<Element> a = tower_.psi(point->at(0)); // never the identity
    if (!a || (theta_ && !theta_->is_in_t30(*a)) || !is_in_subgroup(*a)) return std::nullopt;
    return a;
}

std::size_t Torus::list_symbols(std::size_t count) const {
    return theta_ ? tower::Theta::chain_symbols(count) : 2 * count;
}

Bytes Torus::encode_list(std::span<const Element> list) const {
    Bytes bytes(list_size(list.size()));
    if (theta_) {
        const tower::Chain chain = theta_->chain(list, chaining);
        chain.symbols.pack(bytes);
        append(bytes, bytes_of(chain.flagged));
    } else {
        Symbols points(tower_.modulus(), list_symbols(list.size()));
        parallel_for(list.size(), Microseconds(power_cost().count() / 4),
                     [&](std::size_t i) { tower_.rho(points.at(2 * i), list[i]); });
        points.pack(bytes);
    }
    return bytes;
}

std::optional<std::vector<Torus::Element>> Torus::decode_t6_list(const Symbols& symbols) const {
    std::vector<Element> list(symbols.size() / 2);
    const auto decodes = [&](std::size_t i) {
        std::optional<Element> a = tower_.psi(symbols.at(2 * i));
        if (!a && (symbols.get_vartime(2 * i) != 1 || symbols.get_vartime(2 * i + 1) != 0)) {
            return false;
        }
        list[i] = a ? std::move(*a) : identity();
        return true;
    };
    if (!all_of(list.size(), Microseconds(power_cost().count() / 4), decodes)) return std::nullopt;
    return list;
}

/// A long list is dealt at random into 2^bits buckets, and only their products are tested. Wherever
/// the others fall, an outsider has at most one bucket to hide in, so it survives all the rounds
/// with probability at most 2^-128. The deal is hashed from the list, which cannot foresee it.
bool Torus::are_in_subgroup(std::span<const Element> list, ByteView encoding) const {
    if (cofactor_ == 1) return true;
    if (list.size() < 4096) {
        return all_of(list.size(), power_cost(),
                      [&](std::size_t i) { return is_in_subgroup(list[i]); });
    }
    const std::size_t bits = std::min<std::size_t>(std::bit_width(list.size()) - 8, 10);
    const Microseconds each(power_cost().count() * static_cast<double>(list.size()) / 32);
    const Hash deals = Hash("subgroup-test").add(encoding);
    return all_of(divide_rounding_up(128, bits), each, [&](std::size_t round) {
        std::vector<std::uint16_t> places(list.size());
        Hash(deals).add(round).stream().fill(mutable_bytes_of(places));
        std::vector<Element> buckets(std::size_t{1} << bits, identity());
        for (std::size_t i = 0; i < list.size(); ++i) {
            Element& bucket = buckets[places[i] % buckets.size()];
            bucket = multiply(bucket, list[i]);
        }
        return std::ranges::all_of(buckets, [&](const Element& a) { return is_in_subgroup(a); });
    });
}

std::optional<std::vector<Torus::Element>> Torus::decode_list(ByteView bytes,
                                                              std::size_t count) const {
    if (count > bytes.size() || bytes.size() < list_size(count)) return std::nullopt;
    const ByteView flags = bytes.subspan(list_size(count));
    if (flags.size() % sizeof(std::uint32_t) != 0 || (!theta_ && !flags.empty())) {
        return std::nullopt;
    }
    auto symbols = Symbols::unpack_vartime(tower_.modulus(), bytes.first(list_size(count)),
                                           list_symbols(count));
    if (!symbols) return std::nullopt;
    std::vector<std::uint32_t> flagged(flags.size() / sizeof(std::uint32_t));
    copy_bytes(flags, mutable_bytes_of(flagged));

    auto list = theta_ ? theta_->unchain({std::move(*symbols), std::move(flagged)}, chaining)
                       : decode_t6_list(*symbols);
    if (!list || !are_in_subgroup(*list, bytes)) return std::nullopt;
    return list;
}

// On T30, the scalar's two low digits in base q ride in theta's affine input (section 4.2).

std::size_t Torus::pair_size() const {
    const mpz_class& q = parameters_.q;
    const mpz_class largest_rest = (parameters_.l - 1) / (theta_ ? q * q : mpz_class(1));
    return encoded_size() + divide_rounding_up(tower::bit_length(largest_rest), 8);
}

bool Torus::encode_pair(const Element& a, const Scalar& e, MutableByteView out) const {
    mpz_class rest = integer_of(e);
    if (theta_) {
        Symbols v(tower_.modulus(), 2);
        for (std::size_t i = 0; i < v.size(); ++i, rest /= parameters_.q) {
            v.set_vartime(i, rest % parameters_.q);
        }
        Symbols point(tower_.modulus(), tower_.point_symbols());
        if (theta_->compress(point.at(0), a, v.at(0))) return false;
        point.pack(out);
    } else {
        encode(a, out);
    }
    tower::write_integer(out.subspan(encoded_size()), rest);
    return true;
}

std::optional<std::pair<Torus::Element, Scalar>> Torus::decode_pair(ByteView bytes) const {
    if (bytes.size() != pair_size()) return std::nullopt;
    const auto point = Symbols::unpack_vartime(tower_.modulus(), bytes.first(encoded_size()),
                                               tower_.point_symbols());
    if (!point) return std::nullopt;
    Symbols v(tower_.modulus(), 2);
    std::optional<Element> a =
        theta_ ? theta_->decompress(v.at(0), point->at(0), false) : tower_.psi(point->at(0));
    mpz_class e = integer_of(bytes.subspan(encoded_size()));
    if (theta_) e = (e * parameters_.q + v.get_vartime(1)) * parameters_.q + v.get_vartime(0);
    if (!a || e >= parameters_.l || is_identity(*a) || !is_in_subgroup(*a)) return std::nullopt;
    return std::pair(std::move(*a), tower::scalar_of(scalars_, e));
}

} // namespace pkx
