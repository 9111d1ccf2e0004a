#include "groups/ristretto255.hpp"

#include "core/long_vector.hpp"
#include "core/observation.hpp"
#include "groups/pieces.hpp"

#include <cstring>

namespace pkx {
namespace {

constexpr std::array<Limb, 4> order{0x5812631a5cf5d3ed, 0x14def9dea2f79cd6, 0, Limb{1} << 60};

constexpr Implementation point_library =
    ristretto::is_kept_decoded ? Implementation::libdecaf : Implementation::libsodium;

/// A table costs about as much as it saves over this many uses.
constexpr std::size_t uses_before_multiples = 2;

/// Calls task(i) for each i below count, in runs that hide the cost of handing them out.
template <class Task>
void for_each_encoding(std::size_t count, const Task& task) {
    constexpr std::size_t run = 32;
    parallel_for(divide_rounding_up(count, run), Microseconds(4 * run), [&](std::size_t r) {
        for (std::size_t i = r * run; i < std::min(count, (r + 1) * run); ++i) task(i);
    });
}

} // namespace

Ristretto255::Ristretto255() : scalars_(order), generator_(ristretto::generator()) {}

void Ristretto255::encode(const Element& a, MutableByteView out) {
    ristretto::Encoding encoding = ristretto::encode(a.point_);
    copy_bytes(encoding, out);
    wipe(encoding);
}

std::optional<Ristretto255::Element> Ristretto255::decode(ByteView bytes) {
    if (bytes.size() != encoded_size() || std::ranges::count(bytes, 0) == std::ssize(bytes)) {
        return std::nullopt;
    }
    const std::optional<ristretto::Point> point = ristretto::decode(bytes.first<32>());
    if (!point) return std::nullopt;
    return Element(*point);
}

Ristretto255::Element Ristretto255::multiply(const Element& a, const Element& b) {
    Element result;
    add(result.point_, a.point_, b.point_);
    return result;
}

ct::Mask Ristretto255::equal(const Element& a, const Element& b) {
    return ristretto::equal(a.point_, b.point_);
}

Ristretto255::Element Ristretto255::invert(const Element& a) {
    Element result;
    negate(result.point_, a.point_);
    return result;
}

Ristretto255::Element Ristretto255::select(ct::Mask condition, const Element& if_set,
                                           const Element& if_clear) {
    return Element(ristretto::select(condition, if_set.point_, if_clear.point_));
}

Ristretto255::Element Ristretto255::hash_to_element(const Hash& hash) {
    std::array<std::uint8_t, 64> uniform{};
    hash.stream().fill(uniform);
    return Element(ristretto::from_uniform_bytes(uniform));
}

Ristretto255::FixedBase Ristretto255::fixed_base(const Element& base) const {
    return &base == &generator_ ? FixedBase() : FixedBase(base);
}

Ristretto255::Element Ristretto255::power(const Element& base, const Exponent& exponent) const {
    return evaluate(std::array{Power<Element>{base, exponent.value}}, ristretto::sum);
}

Ristretto255::Element Ristretto255::power(const FixedBase& fixed, const Scalar& exponent) {
    note_running(point_library);
    if (!fixed) return Element(ristretto::multiple_of_generator(exponent));
    const ristretto::Point& point = fixed->base().point_;
    const auto* table =
        fixed->table(uses_before_multiples, [&] { return ristretto::MultipleTable(point); });
    return Element(table != nullptr ? table->multiple(exponent) : multiple(point, exponent));
}

Ristretto255::Element Ristretto255::evaluate(std::span<const Power<Element>> powers,
                                             Method method) const {
    if (powers.size() == 1 && &powers[0].base == &generator_) {
        return power(FixedBase(), powers[0].exponent);
    }
    note_running(point_library);
    std::vector<ristretto::Multiple> terms;
    terms.reserve(powers.size());
    for (const auto& [base, exponent] : powers) terms.push_back({base.point_, exponent});
    return Element(method(terms));
}

std::vector<Ristretto255::Element>
Ristretto255::products(std::span<const Product<Element>> batch) const {
    return products_in_pieces(*this, batch, most_powers_with_tables,
                              [&](auto powers) { return evaluate(powers, ristretto::sum); });
}

std::vector<Ristretto255::Element>
Ristretto255::products_vartime(std::span<const Product<Element>> batch) const {
    return products_in_buckets(
        *this, batch, [&](auto powers) { return evaluate(powers, ristretto::sum_vartime); });
}

SecretBytes Ristretto255::coordinates(const Element& a) {
    SecretBytes bytes(encoded_size());
    encode(a, bytes);
    return bytes;
}

std::uint64_t Ristretto255::lookup_key(const Element& a) {
    std::uint64_t key = 0;
    std::memcpy(&key, &ristretto::encode(a.point_)[1], sizeof key); // the first byte is even
    return key;
}

Bytes Ristretto255::encode_list(std::span<const Element> list) {
    Bytes bytes(list_size(list.size()));
    for_each_encoding(list.size(), [&](std::size_t i) {
        encode(list[i], std::span(bytes).subspan(i * encoded_size()));
    });
    return bytes;
}

std::optional<std::vector<Ristretto255::Element>> Ristretto255::decode_list(ByteView bytes,
                                                                            std::size_t count) {
    if (count > bytes.size() || bytes.size() != list_size(count)) return std::nullopt;
    auto list = vector_with_room<Element>(count);
    while (list.size() < count) list.emplace_back(Unassigned{});
    std::atomic<bool> valid = true;
    for_each_encoding(count, [&](std::size_t i) {
        if (!valid) return;
        if (const auto point = ristretto::decode(bytes.subspan(i * encoded_size()).first<32>())) {
            list[i].point_ = *point;
        } else {
            valid = false;
        }
    });
    if (!valid) return std::nullopt;
    return list;
}

bool Ristretto255::encode_pair(const Element& a, const Scalar& e, MutableByteView out) const {
    encode(a, out);
    scalars_.encode(e, out.subspan(encoded_size()));
    return true;
}

std::optional<std::pair<Ristretto255::Element, Scalar>>
Ristretto255::decode_pair(ByteView bytes) const {
    if (bytes.size() != pair_size()) return std::nullopt;
    const std::optional<Element> a = decode(bytes.first(encoded_size()));
    const std::optional<Scalar> e = scalars_.decode(bytes.subspan(encoded_size()));
    if (!a || !e) return std::nullopt;
    return std::pair(*a, *e);
}

} // namespace pkx
