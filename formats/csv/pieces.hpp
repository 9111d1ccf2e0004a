// A CSV file split on all cores, a few pieces at a time.
#pragma once

#include "core/progress.hpp"
#include "formats/csv/split_cache.hpp"

#include <deque>
#include <functional>

namespace pkx::csv {

/// Tasks that run at once, and then take turns in order. No two that are under way have the same
/// worker, which is below thread_count().
struct OrderedTasks {
    using Step = std::function<void(std::size_t task, std::size_t worker)>;

    std::size_t count = 0;
    Step at_once;
    Step in_turn;
};

/// Rows such as ",,", which have cells and nothing in them.
struct EmptyRows {
    std::uint64_t count = 0;
    std::uint64_t first = 0;
};

/// Pieces are cut at line ends, and each is split as if a row began there. One that turns out to
/// begin inside quotes is split again, so the rows never depend on the cuts or on the threads.
class PieceReader {
public:
    /// `file` is read by one thread at a time, and only a few pieces ahead. Progress is in bytes.
    PieceReader(RandomAccess& file, char separator, RowFilter filter = {},
                Progress& progress = Progress::ignored(), SplitCache* cache = nullptr);

    /// Adds the next pieces, if any, while it runs tasks on the earlier ones. A fault in the text
    /// is thrown only once the tasks have had the rows before it.
    void advance(const OrderedTasks& tasks = {});
    [[nodiscard]] bool has_ended() const { return has_ended_ && !failure_; }

    /// None of them is empty.
    [[nodiscard]] const std::deque<Piece>& pieces() const { return pieces_; }
    /// Removes the first few.
    void release(std::size_t count);
    /// Those that were skipped among the wanted rows, and not after the last of them.
    [[nodiscard]] EmptyRows empty_rows() const { return empty_among_wanted_; }

private:
    struct Cut {
        std::uint64_t offset = 0;
        std::size_t size = 0;
        std::string buffer;
        std::string_view text;
        bool is_last = false;
        bool ends_line = false;
        std::unique_ptr<Splitter> splitter; ///< null if the piece is from the cache
        Piece piece;
    };

    /// Moves past the next cut, and reads it unless the cache has it. True if it has.
    bool take(Cut& cut);
    void read(Cut& cut, std::size_t most);
    void split(Cut& cut);
    void collect(std::span<Cut> cuts);
    void count_empty_rows(const Piece& piece);
    void require_few_blank_rows(std::uint64_t next_used);

    RandomAccess& file_;
    char separator_;
    RowFilter filter_;
    Progress& progress_;
    SplitCache* cache_;

    std::size_t round_bytes_;
    std::uint64_t offset_ = 0;
    bool has_ended_ = false;
    std::vector<Cut> cuts_;
    std::unique_ptr<Splitter> unfinished_; // if the last piece ended within a row
    std::uint64_t rows_ = 0;
    std::uint64_t last_used_row_ = 0;
    EmptyRows empty_;
    EmptyRows empty_among_wanted_;
    std::optional<Error> failure_;
    std::deque<Piece> pieces_;
    std::deque<Piece> spare_;
};

} // namespace pkx::csv
