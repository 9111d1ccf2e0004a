#include "formats/csv/split_cache.hpp"

#include <numeric>

namespace pkx::csv {
namespace {

/// This bounds the entries. Nor would much more stay in the page cache, and a disk may well be
/// slower than splitting.
constexpr std::uint64_t most_cached_bytes = 1024 * MiB;

/// Nothing if some cell's size needs more than a byte.
std::optional<Bytes> short_sizes(std::span<const std::uint32_t> bounds) {
    Bytes sizes(bounds.size());
    std::uint32_t all = 0;
    std::ranges::transform(bounds, sizes.begin(), [&all, start = 0U](std::uint32_t end) mutable {
        const std::uint32_t size = end - std::exchange(start, end);
        all |= size;
        return static_cast<std::uint8_t>(size);
    });
    return all <= UINT8_MAX ? std::optional(std::move(sizes)) : std::nullopt;
}

} // namespace

void SplitCache::keep(std::uint64_t offset, std::size_t size, const Piece& piece) {
    if (offset >= most_cached_bytes || piece.flaw_ != Piece::Flaw::none) return;
    const auto put = [&](const auto& items, Part& part) {
        if (items.empty()) return true;
        const std::optional<std::uint64_t> place = stash_.put(bytes_of(items));
        part = {place.value_or(0), items.size()};
        return place.has_value();
    };
    const std::optional<Bytes> sizes = short_sizes(piece.bounds_);
    Entry entry{size, piece.lines_, sizes.has_value()};
    if (put(std::span(piece.text_).first(piece.bounds_.back()), entry.text) &&
        (sizes ? put(*sizes, entry.bounds) : put(piece.bounds_, entry.bounds)) &&
        put(piece.rows_, entry.rows) && put(piece.empty_rows_, entry.empty_rows)) {
        const std::scoped_lock lock(mutex_);
        entries_.emplace(offset, entry);
    }
}

std::optional<std::size_t> SplitCache::size_at(std::uint64_t offset) {
    const std::scoped_lock lock(mutex_);
    const auto found = entries_.find(offset);
    return found == entries_.end() ? std::nullopt : std::optional(found->second.size);
}

void SplitCache::restore(std::uint64_t offset, Piece& piece) {
    const auto get = [&](const Part& part, auto& items, std::size_t spare = 0) {
        items.resize(part.count + spare);
        const std::span kept = std::span(items).first(part.count);
        if (!kept.empty()) stash_.get(part.place, mutable_bytes_of(kept));
    };
    std::unique_lock lock(mutex_);
    const Entry& entry = entries_.at(offset);
    lock.unlock();
    get(entry.text, piece.text_, Row::padding);
    if (entry.has_short_cells) {
        Bytes sizes;
        get(entry.bounds, sizes);
        piece.bounds_.resize(sizes.size());
        std::inclusive_scan(sizes.begin(), sizes.end(), piece.bounds_.begin(), std::plus<>(), 0U);
    } else {
        get(entry.bounds, piece.bounds_);
    }
    get(entry.rows, piece.rows_);
    get(entry.empty_rows, piece.empty_rows_);
    piece.lines_ = entry.lines;
    piece.flaw_ = Piece::Flaw::none;
}

} // namespace pkx::csv
