#include "protocols/proofs/permutation.hpp"

#include "core/ct.hpp"
#include "core/parallel.hpp"

#include <cstring>

namespace pkx::proofs {
namespace {

using Tag = Permutation::Tag;

/// This many of the largest items fit a core's cache.
constexpr std::size_t most_items_together = 256;

/// `Word` may be a vector of words.
template <class Word, class Bits>
std::size_t swap_words_if(Bits mask, MutableByteView a, MutableByteView b, std::size_t at) {
    for (; at + sizeof(Word) <= a.size(); at += sizeof(Word)) {
        Word x;
        Word y;
        std::memcpy(&x, &a[at], sizeof x);
        std::memcpy(&y, &b[at], sizeof y);
        const Word difference = (x ^ y) & mask;
        x ^= difference;
        y ^= difference;
        std::memcpy(&a[at], &x, sizeof x);
        std::memcpy(&b[at], &y, sizeof y);
    }
    return at;
}

void swap_if(ct::Mask condition, MutableByteView a, MutableByteView b) {
    using Words [[gnu::vector_size(16)]] = std::uint64_t;
    const std::size_t done = swap_words_if<Words>(condition.bits(), a, b, 0);
    swap_words_if<std::uint8_t>(static_cast<std::uint8_t>(condition.bits()), a, b, done);
}

ct::Mask less(const Tag& a, const Tag& b) {
    return ct::less(a[0], b[0]) | (ct::equal(a[0], b[0]) & ct::less(a[1], b[1]));
}

/// Stage s puts each item i in order with item i ^ s. Every comparison sends the lesser tag to the
/// lesser index, so items past the end act as infinite tags, and can be left out.
std::vector<std::size_t> stages_for(std::size_t count) {
    std::vector<std::size_t> stages;
    for (std::size_t sorted = 1; sorted < count; sorted *= 2) {
        stages.push_back(2 * sorted - 1);
        for (std::size_t gap = sorted / 2; gap != 0; gap /= 2) stages.push_back(gap);
    }
    return stages;
}

/// Consecutive stages that run in one pass over memory. They only ever pair items whose indices
/// differ by one of `offsets`, their span under XOR, so each coset of that can go by itself.
struct Pass {
    /// Takes as many stages from the front of `rest` as keep a coset within the cache.
    explicit Pass(std::span<const std::size_t>& rest) {
        for (; !rest.empty(); rest = rest.subspan(1)) {
            const std::size_t stage = rest.front();
            if (std::ranges::find(offsets, stage) == offsets.end()) {
                if (offsets.size() == most_items_together) break;
                for (std::size_t i = 0, size = offsets.size(); i < size; ++i) {
                    offsets.push_back(offsets[i] ^ stage);
                }
            }
            stages.push_back(stage);
        }
        std::ranges::sort(offsets);
    }

    /// The least index of each coset is the one without any offset's top bit.
    [[nodiscard]] std::vector<std::size_t> leaders(std::size_t count) const {
        std::size_t top_bits = 0;
        for (const std::size_t offset : offsets) top_bits |= std::bit_floor(offset);
        std::vector<std::size_t> result;
        for (std::size_t i = 0; i < count; ++i) {
            if ((i & top_bits) == 0) result.push_back(i);
        }
        return result;
    }

    std::vector<std::size_t> stages;
    std::vector<std::size_t> offsets{0};
};

void sort_by_tags(SecretVector<Tag> tags, std::span<const Movable> items) {
    const auto put_in_order = [&](std::size_t i, std::size_t j) {
        const ct::Mask reversed = less(tags[j], tags[i]);
        swap_if(reversed, mutable_bytes_of(tags[i]), mutable_bytes_of(tags[j]));
        swap_if(reversed, items[i][0], items[j][0]);
        swap_if(reversed, items[i][1], items[j][1]);
    };
    const std::vector<std::size_t> stages = stages_for(items.size());
    for (std::span<const std::size_t> rest = stages; !rest.empty();) {
        const Pass pass(rest);
        const std::vector<std::size_t> leaders = pass.leaders(items.size());
        parallel_for(leaders.size(), Microseconds(20), [&](std::size_t coset) {
            for (const std::size_t stage : pass.stages) {
                for (const std::size_t offset : pass.offsets) {
                    const std::size_t i = leaders[coset] ^ offset;
                    const std::size_t j = i ^ stage;
                    if (i < j && j < items.size()) put_in_order(i, j);
                }
            }
        });
    }
}

} // namespace

Permutation::Permutation(std::size_t count, Rng& rng) : tags_(count) {
    rng.fill(mutable_bytes_of(tags_));
}

void Permutation::apply(std::span<const Movable> items) const {
    sort_by_tags(tags_, items);
}

void Permutation::undo(std::span<const Movable> items) const {
    SecretVector<Tag> sources(tags_.size());
    std::vector<Movable> places;
    for (std::size_t i = 0; i < sources.size(); ++i) {
        sources[i] = {i};
        places.push_back({mutable_bytes_of(sources[i])});
    }
    apply(places);
    sort_by_tags(std::move(sources), items);
}

} // namespace pkx::proofs
