// Sharing products of any length among the cores.
#pragma once

#include "core/parallel.hpp"
#include "groups/group.hpp"

namespace pkx {

/// Enough to share the squarings, while the tables still fit a core's cache.
constexpr std::size_t most_powers_with_tables = 32;
/// More would save little, and take memory.
constexpr std::size_t most_powers_in_buckets = std::size_t{1} << 17;
/// From here, the buckets' windows are worth sharing among the cores.
constexpr std::size_t least_powers_in_shared_buckets = 1024;

/// Cuts the products into pieces of at most `most_powers`, in numbers that keep every thread busy,
/// and multiplies together what evaluate(piece) gives for each.
template <class G, class Evaluate>
std::vector<typename G::Element>
products_in_pieces(const G& group, std::span<const Product<typename G::Element>> batch,
                   std::size_t most_powers, const Evaluate& evaluate) {
    using Element = typename G::Element;
    struct Piece {
        std::size_t product;
        std::span<const Power<Element>> powers;
    };
    const std::size_t threads = thread_count();
    std::vector<Piece> pieces;
    std::size_t powers = 0;
    for (std::size_t i = 0; i < batch.size(); ++i) {
        const std::size_t size = batch[i].size();
        const std::size_t count = size <= most_powers_with_tables
                                      ? 1
                                      : threads * divide_rounding_up(size, threads * most_powers);
        for (std::size_t j = 0; j < count; ++j) {
            const std::size_t first = size * j / count;
            pieces.push_back(
                {i, std::span(batch[i]).subspan(first, size * (j + 1) / count - first)});
        }
        powers += size;
    }
    std::vector<Element> values(pieces.size());
    const std::size_t mean = powers / std::max<std::size_t>(pieces.size(), 1);
    const Microseconds each(group.power_cost().count() * (1 + static_cast<double>(mean) / 8));
    parallel_for(pieces.size(), each,
                 [&](std::size_t i) { values[i] = evaluate(pieces[i].powers); });
    if (pieces.size() == batch.size()) return values;

    std::vector<Element> results(batch.size(), group.identity());
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        Element& result = results[pieces[i].product];
        result = group.multiply(result, values[i]);
    }
    return results;
}

/// For an `evaluate` that sums in buckets. Those cost more for each power the fewer the powers, and
/// use every core by themselves, so a long product is cut only to bound the memory.
template <class G, class Evaluate>
std::vector<typename G::Element>
products_in_buckets(const G& group, std::span<const Product<typename G::Element>> batch,
                    const Evaluate& evaluate) {
    if (batch.size() != 1 || batch[0].size() < least_powers_in_shared_buckets) {
        return products_in_pieces(group, batch, most_powers_in_buckets, evaluate);
    }
    auto result = group.identity();
    std::span rest(batch[0]);
    for (auto left = divide_rounding_up(rest.size(), most_powers_in_buckets); left > 0; --left) {
        const std::size_t size = rest.size() / left;
        result = group.multiply(result, evaluate(rest.first(size)));
        rest = rest.subspan(size);
    }
    return {std::move(result)};
}

} // namespace pkx
