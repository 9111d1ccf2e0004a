// What the protocols do with long lists of group elements.
#pragma once

#include "core/error.hpp"
#include "core/progress.hpp"
#include "groups/protocol_group.hpp"

#include <ranges>

namespace pkx {

template <ProtocolGroup G>
using Elements = std::vector<typename G::Element>;

/// Where an element's value lies: in the words that it owns, or else in the object itself. The
/// size is the same for all elements of a group.
template <class Element>
MutableByteView memory_of(Element& element) {
    if constexpr (std::ranges::contiguous_range<Element>) {
        return mutable_bytes_of(element);
    } else {
        static_assert(std::is_standard_layout_v<Element>);
        return {reinterpret_cast<std::uint8_t*>(&element), sizeof element};
    }
}

/// Encodes elements that came from secrets, to be sent.
template <ProtocolGroup G>
Bytes publish_list(const G& group, Elements<G>& list) {
    // The encoding is variable-time, in exactly the values that it makes public.
    for (auto& element : list) ct::declassify(memory_of(element));
    return group.encode_list(list);
}

inline void require_elements(ByteView bytes, std::size_t least_size) {
    if (bytes.size() >= least_size) return;
    throw damaged("its elements are cut short: " + std::to_string(bytes.size()) + " bytes of " +
                  std::to_string(least_size));
}

/// Anything but the encoding of `count` elements of the subgroup is a bad-input Error.
template <ProtocolGroup G>
Elements<G> read_list(const G& group, ByteView bytes, std::size_t count) {
    require_elements(bytes, group.list_size(count));
    std::optional<Elements<G>> list = group.decode_list(bytes, count);
    if (!list) throw damaged("it holds a value that is not an element of its group");
    return std::move(*list);
}

/// For a public element.
template <ProtocolGroup G>
bool equal_vartime(const G& group, const typename G::Element& a, const typename G::Element& b) {
    return group.equal(a, b).bits() != 0;
}

/// Joins `start`, which must be neutral, with term(i) for each i below count, on all cores.
template <class Value, class Join, class Term>
Value fold_all(std::size_t count, Microseconds each, const Value& start, const Join& join,
               const Term& term) {
    constexpr std::size_t run = 512;
    std::vector<Value> parts(divide_rounding_up(count, run));
    parallel_for(parts.size(), Microseconds(each.count() * run), [&](std::size_t r) {
        Value part = start;
        for (std::size_t i = r * run; i < std::min(count, (r + 1) * run); ++i) {
            part = join(part, term(i));
        }
        parts[r] = std::move(part);
    });
    Value result = start;
    for (const Value& part : parts) result = join(result, part);
    return result;
}

/// The product of every `stride`th element from `first`, on all cores.
template <ProtocolGroup G>
typename G::Element multiply_all(const G& group, const Elements<G>& list, std::size_t first,
                                 std::size_t stride) {
    return fold_all(
        divide_rounding_up(list.size() - first, stride),
        Microseconds(group.power_cost().count() / 128), group.identity(),
        [&](const auto& a, const auto& b) { return group.multiply(a, b); },
        [&](std::size_t i) -> const auto& { return list[first + i * stride]; });
}

/// Long enough to hide the cost of handing out a task, and short enough to share a small list.
constexpr std::size_t run_length = 16;

/// Runs task(i) for each i below count, on all cores.
template <class Task>
void for_each_item(std::size_t count, Microseconds each, Progress& progress, const Task& task) {
    parallel_for(divide_rounding_up(count, run_length), Microseconds(each.count() * run_length),
                 [&](std::size_t run) {
                     const std::size_t end = std::min(count, (run + 1) * run_length);
                     for (std::size_t i = run * run_length; i < end; ++i) task(i);
                     progress.advance(end - run * run_length);
                 });
}

/// Runs task(i, k) with a fresh exponent k, which does not depend on the number of threads.
template <ProtocolGroup G, class Task>
void for_each_exponent(const G& group, std::size_t count, Rng& rng, Progress& progress,
                       const Task& task) {
    std::vector<Rng> streams;
    while (streams.size() * run_length < count) streams.push_back(rng.fork());
    for_each_item(count, group.power_cost(), progress,
                  [&](std::size_t i) { task(i, group.random_exponent(streams[i / run_length])); });
}

} // namespace pkx
