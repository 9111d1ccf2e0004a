// The rows and cells of CSV text, as libcsv splits them.
#pragma once

#include "core/error.hpp"
#include "core/io.hpp"

#include <functional>
#include <memory>

struct csv_parser;

namespace pkx::csv {

/// Without the white space and the no-break spaces around it.
[[nodiscard]] std::string_view without_spaces(std::string_view cell);

/// A view of a row that holds anything.
class Row {
public:
    /// This many bytes can be read from the start of any cell, however short.
    static constexpr std::size_t padding = 32;

    Row(const char* text, std::span<const std::uint32_t> bounds, std::uint64_t number)
        : text_(text), bounds_(bounds.data()), cells_(bounds.size() - 1), number_(number) {}

    /// As a spreadsheet numbers it: from 1, blank rows included.
    [[nodiscard]] std::uint64_t number() const { return number_; }
    [[nodiscard]] std::size_t cells() const { return cells_; }
    /// How many cells it has, without the empty ones at its end.
    [[nodiscard]] std::size_t width() const;
    [[nodiscard]] std::size_t bytes() const { return bounds_[cells_] - bounds_[0]; }

    /// With any spaces that were inside its quotes. Past the row's end it is empty.
    [[nodiscard]] std::string_view verbatim(std::size_t index) const {
        if (index >= cells_) return {text_, text_};
        return {text_ + bounds_[index], bounds_[index + 1] - bounds_[index]};
    }
    /// Without the spaces around it.
    [[nodiscard]] std::string_view operator[](std::size_t index) const {
        const auto is_plain = [](char c) { return c > ' ' && c < '\x7f'; };
        const std::string_view cell = verbatim(index);
        if (cell.empty() || (is_plain(cell.front()) && is_plain(cell.back()))) return cell;
        return without_spaces(cell);
    }

private:
    const char* text_;
    const std::uint32_t* bounds_;
    std::size_t cells_;
    std::uint64_t number_;
};

/// Rows are worked on a column at a time, whose cells are alike, so that branches are predicted.
/// This many stay in the nearest cache meanwhile.
constexpr std::size_t rows_in_batch = 64;

/// Which rows are wanted, by their numbers.
struct RowFilter {
    std::uint64_t first = 1;
    std::uint64_t end = UINT64_MAX;
    std::vector<std::uint64_t> except; ///< ascending
};

/// The rows that end in one piece of a file.
class Piece {
public:
    [[nodiscard]] std::size_t size() const { return rows_.size(); }
    [[nodiscard]] Row operator[](std::size_t index) const {
        const Entry& row = rows_[index];
        return {text_.data(), std::span(bounds_).subspan(row.first_cell, row.cells + 1),
                rows_before_ + row.number};
    }

    /// Numbers its rows, and returns the number of the last, even if that is blank.
    std::uint64_t follow(std::uint64_t rows_before);
    void keep(const RowFilter& filter);
    /// The numbers of the rows that have cells, all empty.
    void visit_empty_rows(const std::function<void(std::uint64_t)>& visit) const;
    /// What is wrong with the row after its last.
    [[nodiscard]] std::optional<Error> failure() const;

private:
    friend class SplitCache;
    friend class Splitter;
    enum class Flaw { none, open_quote, too_long };
    struct Entry {
        std::uint32_t first_cell;
        std::uint32_t cells;
        std::uint32_t number;
    };

    std::string text_;
    std::vector<std::uint32_t> bounds_; // of the cells in the text
    std::vector<Entry> rows_;
    std::vector<std::uint32_t> empty_rows_;
    std::uint32_t lines_ = 0;
    std::uint64_t rows_before_ = 0;
    Flaw flaw_ = Flaw::none;
};

/// Splits consecutive pieces, and carries an unfinished row from one to the next. With a space as
/// the separator, any number of them separate two cells.
///
/// libcsv gathers a cell byte by byte in its `entry_buf`. That is lent from the piece's text, and
/// moved on after each cell, so that no cell is copied and the parser owns no memory.
class Splitter {
public:
    explicit Splitter(char separator);
    Splitter(const Splitter&) = delete;
    ~Splitter();

    void split(std::string_view text, bool is_last, Piece& out);
    /// After a piece that ends with a line end: whether a row ended there, and not in quotes.
    [[nodiscard]] bool is_between_rows() const;

private:
    static void on_cell(void* bytes, std::size_t size, void* splitter);
    static void on_row(int terminator, void* splitter);
    [[nodiscard]] std::size_t cells() const;
    void widen_bounds(std::size_t cells);
    void parse(std::string_view text);

    std::unique_ptr<csv_parser> parser_;
    bool skips_empty_cells_;
    Piece* out_ = nullptr;
    std::uint32_t* last_bound_ = nullptr; // in its bounds, which have room past that
    std::uint32_t* bounds_limit_ = nullptr;
    std::uint32_t row_start_ = 0; // the first cell of the row being split
    bool after_cr_ = false;

    std::string unfinished_text_;
    std::vector<std::uint32_t> unfinished_bounds_{0};
    std::size_t bytes_without_row_ = 0;
};

} // namespace pkx::csv
