// A uniformly random permutation that shows in no branch and no address.
#pragma once

#include "core/random.hpp"
#include "protocols/elements.hpp"

namespace pkx::proofs {

/// The memory of an item, in one part or two. All items of a list have the same sizes.
using Movable = std::array<MutableByteView, 2>;

/// Takes the elements one at a time, or two.
template <class Element>
std::vector<Movable> movables_of(std::vector<Element>& list, std::size_t together) {
    std::vector<Movable> items(list.size() / together);
    for (std::size_t i = 0; i < list.size(); ++i) {
        items[i / together][i % together] = memory_of(list[i]);
    }
    return items;
}

/// Gives each item a random 128-bit tag, and moves items by sorting the tags with Batcher's bitonic
/// network. Each time, that takes about n (log2 n)^2 / 4 conditional swaps, on all cores.
class Permutation {
public:
    using Tag = std::array<std::uint64_t, 2>;

    Permutation(std::size_t count, Rng& rng);

    /// Place i gets item p(i).
    void apply(std::span<const Movable> items) const;
    /// Place p(i) gets item i.
    void undo(std::span<const Movable> items) const;

private:
    SecretVector<Tag> tags_;
};

} // namespace pkx::proofs
