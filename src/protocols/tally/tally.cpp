#include "protocols/tally/tally.hpp"

#include "core/topic.hpp"
#include "protocols/proofs/permutation.hpp"
#include "protocols/tally/logarithms.hpp"
#include "schemes/elgamal/keys.hpp"

#include <mutex>

namespace pkx::tally {
namespace {

// Ciphertext i of a list is its elements 2i and 2i + 1.

void require_one_key(const NamedList& a, const NamedList& b) {
    const std::string& scheme = a.list.scheme->name();
    const std::string& other = b.list.scheme->name();
    if (scheme == other && a.list.recipient == b.list.recipient) return;
    const std::string difference = scheme == other
                                       ? "under different keys"
                                       : "in different groups, " + scheme + " and " + other;
    throw Error(Fault::bad_input, a.name + " and " + b.name + " are " + difference,
                "add only lists that were encrypted to one key");
}

/// Calls take(i, the elements of list i). Short lists share the cores; a long one has them all.
template <ProtocolGroup G, class Take>
void read_lists(const G& group, std::span<const NamedList> lists, const Take& take) {
    const auto is_short = [&](std::size_t i) { return lists[i].list.count < 4 * run_length; };
    const auto read = [&](std::size_t i) {
        const KeyedList& list = lists[i].list;
        take(i, concerning(lists[i].name,
                           [&] { return read_list(group, list.elements, 2 * list.count); }));
    };
    parallel_for(lists.size(), group.power_cost(), [&](std::size_t i) {
        if (is_short(i)) read(i);
    });
    for (std::size_t i = 0; i < lists.size(); ++i) {
        if (!is_short(i)) read(i);
    }
}

/// On a small torus a whole value is longer than one digit of an exponent, and costs all eight.
/// Pieces of it, each with a table of its own, cost a third of that.
template <ProtocolGroup G>
constexpr std::size_t piece_bits = std::same_as<G, Torus> ? 16 : value_bits;

template <ProtocolGroup G>
Bytes encrypt_in(const G& group, const PublicKey& key, std::span<const std::uint64_t> values,
                 Rng& rng, Progress& progress) {
    const ScalarField& field = group.scalars();
    const auto a = group.fixed_base(elgamal::public_element(group, key, Use::tally));
    std::vector g{group.fixed_base(group.generator())}; // g[p] is the base of piece p
    for (std::size_t shift = piece_bits<G>; shift < value_bits; shift += piece_bits<G>) {
        g.push_back(group.fixed_base(group.power(g[0], field.from_u64(std::uint64_t{1} << shift))));
    }
    Elements<G> list(2 * values.size());
    for_each_exponent(group, values.size(), rng, progress, [&](std::size_t i, const auto& k) {
        constexpr std::size_t size = piece_bits<G> / 8;
        auto e = group.power(a, k);
        for (std::size_t p = 0; p < g.size(); ++p) {
            const ByteView piece = bytes_of(values.subspan(i, 1)).subspan(p * size, size);
            e = group.multiply(e, group.power(g[p], field.reduce(piece)));
        }
        list[2 * i] = group.power(g[0], k);
        list[2 * i + 1] = std::move(e);
    });
    return publish_list(group, list);
}

template <ProtocolGroup G>
Bytes add_in(const G& group, std::span<const NamedList> lists, Progress& progress) {
    constexpr std::size_t run = 512; // even
    Elements<G> sum(2, group.identity());
    std::mutex mutex;
    read_lists(group, lists, [&](std::size_t /*i*/, Elements<G> list) {
        const Microseconds each(group.power_cost().count() * run / 16);
        parallel_for(divide_rounding_up(list.size(), run), each, [&](std::size_t r) {
            const std::span part(&list[r * run], std::min(run, list.size() - r * run));
            for (std::size_t i = 2; i < part.size(); ++i) {
                part[i % 2] = group.multiply(part[i % 2], part[i]);
            }
            progress.advance(part.size() / 2);
            const std::scoped_lock lock(mutex);
            for (const std::size_t i : {0, 1}) sum[i] = group.multiply(sum[i], part[i]);
        });
    });
    return group.encode_list(sum);
}

template <ProtocolGroup G>
Bytes mix_in(const G& group, const PublicKey& key, std::span<const NamedList> lists, Rng& rng,
             Progress& progress) {
    const auto g = group.fixed_base(group.generator());
    const auto a = group.fixed_base(elgamal::public_element(group, key, Use::tally));
    std::vector<std::size_t> starts{0};
    for (const NamedList& named : lists) starts.push_back(starts.back() + 2 * named.list.count);
    Elements<G> all(starts.back());
    read_lists(group, lists,
               [&](std::size_t i, Elements<G> list) { std::ranges::move(list, &all[starts[i]]); });
    std::vector<proofs::Movable> items(all.size() / 2);
    for_each_exponent(group, items.size(), rng, progress, [&](std::size_t i, const auto& k) {
        all[2 * i] = group.multiply(all[2 * i], group.power(g, k));
        all[2 * i + 1] = group.multiply(all[2 * i + 1], group.power(a, k));
        items[i] = {memory_of(all[2 * i]), memory_of(all[2 * i + 1])};
    });
    proofs::Permutation(items.size(), rng).apply(items);
    return publish_list(group, all);
}

template <ProtocolGroup G>
Values decrypt_in(const G& group, const SecretKey& key, const KeyedList& list, std::uint64_t limit,
                  Progress& progress, Progress& search) {
    const auto a = elgamal::secret_exponent(group, key, Use::tally);
    Elements<G> elements = read_list(group, list.elements, 2 * list.count);
    Elements<G> powers(list.count);
    for_each_item(list.count, group.power_cost(), progress, [&](std::size_t i) {
        const auto d = std::move(elements[2 * i]);
        powers[i] = group.multiply(elements[2 * i + 1], group.power(group.invert(d), a));
    });
    return LogarithmSearch<G>(group, powers).run_vartime(limit, search);
}

} // namespace

std::size_t total_count(std::span<const NamedList> lists) {
    std::size_t count = 0;
    for (const NamedList& named : lists) count += named.list.count;
    return count;
}

KeyedList encrypt(const PublicKey& key, std::span<const std::uint64_t> values, Rng& rng,
                  Progress& progress) {
    require_list_length(values.size());
    std::uint64_t excess = 0;
    for (const std::uint64_t value : values) excess |= value >> value_bits;
    // The verdict is the same for every list that is encrypted.
    if (!ct::declassify(ct::is_zero(excess))) {
        throw Error(Fault::bad_input, "a value is past the limit of 2^48 - 1", "use larger units");
    }
    progress.expect(values.size());
    return {&key.scheme(), key.fingerprint(), values.size(),
            elgamal::visit_group(key.scheme(), [&](const auto& group) {
                return encrypt_in(group, key, values, rng, progress);
            })};
}

KeyedList add(std::span<const NamedList> lists, Progress& progress) {
    const KeyedList& first = lists.front().list;
    for (const NamedList& other : lists) require_one_key(lists.front(), other);
    progress.expect(total_count(lists));
    return {first.scheme, first.recipient, 1,
            elgamal::visit_group(
                *first.scheme, [&](const auto& group) { return add_in(group, lists, progress); })};
}

KeyedList mix(const PublicKey& key, std::span<const NamedList> lists, Rng& rng,
              Progress& progress) {
    for (const NamedList& named : lists) {
        concerning(named.name, [&] { named.list.require_key(key.scheme(), key.fingerprint()); });
    }
    const std::size_t count = total_count(lists);
    require_list_length(count);
    progress.expect(count);
    return {&key.scheme(), key.fingerprint(), count,
            elgamal::visit_group(key.scheme(), [&](const auto& group) {
                return mix_in(group, key, lists, rng, progress);
            })};
}

Values decrypt_vartime(const SecretKey& key, const KeyedList& list, std::uint64_t limit,
                       Progress& progress, Progress& search) {
    list.require_key(key.scheme(), key.fingerprint());
    progress.expect(list.count);
    Values values = elgamal::visit_group(key.scheme(), [&](const auto& group) {
        return decrypt_in(group, key, list, limit, progress, search);
    });
    const auto beyond = std::ranges::find_if(values, [&](std::uint64_t m) { return m > limit; });
    if (beyond != values.end()) {
        throw Error(Fault::bad_input,
                    "value " + std::to_string(beyond - values.begin() + 1) +
                        " is out of range: it is not a number from 0 to " + std::to_string(limit),
                    limit < largest_value ? "search further, unless the list was altered"
                                          : "add fewer values; a sum must stay below 2^48",
                    limit < largest_value ? Topic::search_limit : Topic::none);
    }
    return values;
}

} // namespace pkx::tally
