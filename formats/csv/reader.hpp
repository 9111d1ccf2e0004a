// A CSV file as a table, in two passes, on all cores and in constant memory. Parsing is not
// constant-time.
#pragma once

#include "formats/csv/columns.hpp"

#include <deque>
#include <functional>

namespace pkx::csv {

/// Turns a group into bytes, which last until its next call.
using GroupEncoder = std::function<ByteView(const calc::Group&)>;

class TableReader {
public:
    /// The first pass, which finds the layout and everything that is wrong. It is taken again if
    /// rows turn out to be no data. `file` must outlive the reader. Progress is in bytes, over one
    /// first pass and the second. With a stash, which must also outlive it, text is split only
    /// once.
    TableReader(RandomAccess& file, const Options& options,
                Progress& progress = Progress::ignored(), Stash* stash = nullptr);

    [[nodiscard]] const calc::Layout& layout() const { return columns_.layout; }
    [[nodiscard]] const calc::Dictionary& dictionary() const { return columns_.dictionary; }
    [[nodiscard]] std::size_t longest_row() const { return longest_row_; }
    [[nodiscard]] const Remarks& remarks() const { return remarks_; }

    /// The second pass. Each thread gets an encoder, and `out` gets their bytes in order.
    void read(std::size_t group_rows, const std::function<GroupEncoder()>& make_encoder,
              Sink& out) const;

private:
    [[nodiscard]] Survey survey_data(const Choice& choice, const Options& options);
    void leave_out(const Survey& found, const Options& options);
    /// With `group.rows` rows, from the one that `skipped` of the pieces' rows precede.
    void fill(calc::Group& group, const std::deque<Piece>& pieces, std::size_t skipped) const;
    /// One column of the rows, in its lanes from the index `first` on.
    void store(std::span<const Row> rows, const calc::Column& column, const Origin& origin,
               std::span<calc::Words> lanes, std::size_t first) const;

    RandomAccess& file_;
    Progress& progress_;
    std::unique_ptr<SplitCache> cache_;
    Dialect dialect_;
    Gaps gaps_;
    RowFilter data_;
    Remarks remarks_;
    Columns columns_;
    std::size_t longest_row_ = 0;
};

} // namespace pkx::csv
