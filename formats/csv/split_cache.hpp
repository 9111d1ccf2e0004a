// Pieces as the first pass split them, since splitting takes longer than anything else.
#pragma once

#include "formats/csv/records.hpp"

#include <map>
#include <mutex>

namespace pkx::csv {

/// Somewhere outside memory to put plaintext aside. Several threads use it at once.
class Stash {
public:
    virtual ~Stash() = default;
    /// Returns where the bytes went, or nothing if there is no room for them.
    [[nodiscard]] virtual std::optional<std::uint64_t> put(ByteView bytes) = 0;
    /// `out` is as long as what was put there.
    virtual void get(std::uint64_t place, MutableByteView out) = 0;
};

/// For one file and one separator. It only saves time: what it lacks is split again. Several
/// threads can use it at once.
class SplitCache {
public:
    explicit SplitCache(Stash& stash) : stash_(stash) {}

    /// `piece` is the `size` bytes at `offset`, split as whole rows, and is not yet filtered.
    void keep(std::uint64_t offset, std::size_t size, const Piece& piece);
    /// Of the piece that starts there, if it is kept.
    [[nodiscard]] std::optional<std::size_t> size_at(std::uint64_t offset);
    void restore(std::uint64_t offset, Piece& piece);

private:
    struct Part {
        std::uint64_t place = 0;
        std::size_t count = 0;
    };
    struct Entry {
        std::size_t size;
        std::uint32_t lines;
        bool has_short_cells; ///< then their sizes, a byte each, stand for their bounds
        Part text, bounds, rows, empty_rows;
    };

    Stash& stash_;
    std::mutex mutex_; // for the entries, which never change once they are there
    std::map<std::uint64_t, Entry> entries_;
};

} // namespace pkx::csv
