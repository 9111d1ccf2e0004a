// The numeric columns of a CSV file, in two passes and in constant memory. Parsing is not
// constant-time.
#pragma once

#include "core/progress.hpp"
#include "formats/csv/dialect.hpp"
#include "protocols/calc/layout.hpp"

namespace pkx::csv {

class TableReader {
public:
    /// The first pass, which finds the layout and everything that is wrong. `file` must outlive
    /// the reader. Progress is in bytes, over both passes.
    TableReader(RandomAccess& file, Options options, Progress& progress = Progress::ignored());

    [[nodiscard]] const calc::Layout& layout() const { return layout_; }
    /// What was left out without being asked for, in sentences.
    [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

    /// The second pass.
    void read(calc::RowSink& out) const;

private:
    struct Origin {
        std::size_t index;
        Mark mark;
    };

    template <class Visit>
    void for_each_row(const Visit& visit) const;
    [[nodiscard]] bool is_kept(const RecordReader& reader) const;
    [[nodiscard]] calc::Word value_of(std::string_view cell, std::size_t column) const;

    RandomAccess& file_;
    Options options_;
    Progress& progress_;
    Dialect dialect_;
    calc::Layout layout_;
    std::vector<Origin> origins_;
    std::vector<std::string> notes_;
};

} // namespace pkx::csv
