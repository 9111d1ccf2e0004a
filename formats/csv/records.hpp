// The rows and cells of a CSV file, as libcsv splits them.
#pragma once

#include "core/error.hpp"
#include "core/io.hpp"

#include <memory>

struct csv_parser;

namespace pkx::csv {

using Cells = std::span<const std::string_view>;

/// How many cells a row has, without the empty ones at its end.
[[nodiscard]] std::size_t used_width(Cells cells);

class RecordReader {
public:
    RecordReader(RandomAccess& file, char separator);
    RecordReader(const RecordReader&) = delete;
    ~RecordReader();

    /// Moves to the next row that holds anything. False at the end.
    bool next();
    /// Without the spaces around them. They last until the next call of `next`.
    [[nodiscard]] Cells cells() const { return cells_; }
    /// As a spreadsheet numbers it: from 1, blank rows included.
    [[nodiscard]] std::uint64_t row() const { return row_; }
    [[nodiscard]] std::uint64_t bytes_read() const { return offset_; }

private:
    struct RowEnd {
        std::uint64_t row;
        std::size_t cells;
    };

    static void on_cell(void* bytes, std::size_t size, void* reader);
    static void on_row(int terminator, void* reader);
    void drop_delivered();
    void parse_more();
    void parse(std::string_view text);

    RandomAccess& file_;
    std::unique_ptr<csv_parser> parser_;
    SecretBytes chunk_;
    std::uint64_t offset_ = 0;
    std::uint64_t row_start_ = 0; // the end of the last chunk in which a row ended
    bool ended_ = false;
    std::optional<Error> failure_; // held back until the rows before it are delivered

    // What libcsv has split and `next` has not yet delivered.
    SecretBytes text_;
    std::vector<std::size_t> cell_ends_;
    std::vector<RowEnd> row_ends_;
    std::uint64_t rows_split_ = 0;
    bool after_cr_ = false;

    std::size_t next_row_ = 0;
    std::size_t next_cell_ = 0;
    std::size_t next_byte_ = 0;
    std::vector<std::string_view> cells_;
    std::uint64_t row_ = 0;
};

} // namespace pkx::csv
