#include "formats/csv/records.hpp"

#include "formats/text.hpp"

#include <csv.h>

namespace pkx::csv {
namespace {

constexpr std::size_t most_row_bytes = 16 * MiB;
constexpr std::size_t most_row_cells = 64 * KiB;
/// Without strictness, one lost quote would silently join rows.
constexpr unsigned char options = CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL;

constexpr std::string_view no_break_space = "\xc2\xa0";

} // namespace

std::string_view without_spaces(std::string_view cell) {
    for (std::size_t before = 0; before != cell.size();) {
        before = cell.size();
        cell = trim(cell);
        if (cell.starts_with(no_break_space)) cell.remove_prefix(no_break_space.size());
        if (cell.ends_with(no_break_space)) cell.remove_suffix(no_break_space.size());
    }
    return cell;
}

std::size_t Row::width() const {
    std::size_t width = cells_;
    while (width != 0 && (*this)[width - 1].empty()) --width;
    return width;
}

std::uint64_t Piece::follow(std::uint64_t rows_before) {
    rows_before_ = rows_before;
    return rows_before + lines_;
}

void Piece::keep(const RowFilter& filter) {
    const std::uint64_t last = rows_before_ + lines_;
    const std::span except(std::ranges::upper_bound(filter.except, rows_before_),
                           std::ranges::upper_bound(filter.except, last));
    if (rows_before_ + 1 >= filter.first && last < filter.end && except.empty()) return;
    std::erase_if(rows_, [&](const Entry& row) {
        const std::uint64_t number = rows_before_ + row.number;
        return number < filter.first || number >= filter.end ||
               std::ranges::binary_search(except, number);
    });
}

void Piece::visit_empty_rows(const std::function<void(std::uint64_t)>& visit) const {
    for (const std::uint32_t number : empty_rows_) visit(rows_before_ + number);
}

std::optional<Error> Piece::failure() const {
    if (flaw_ == Flaw::none) return std::nullopt;
    const std::string row = "row " + std::to_string(rows_before_ + lines_ + 1);
    if (flaw_ == Flaw::open_quote) {
        return Error(Fault::bad_input, row + " has a quote that is not closed",
                     "end a quoted cell with a quote, and double each quote inside it");
    }
    return Error(Fault::bad_input, row + " is past the limit of 16 MiB or 65,536 cells",
                 "check that this is a CSV file, and that its quotes are closed");
}

Splitter::Splitter(char separator)
    : parser_(std::make_unique<csv_parser>()), skips_empty_cells_(separator == ' ') {
    csv_init(parser_.get(), options);
    csv_set_delim(parser_.get(), separator);
}

Splitter::~Splitter() = default;

void Splitter::on_cell(void* /*bytes*/, std::size_t size, void* splitter) {
    Splitter& self = *static_cast<Splitter*>(splitter);
    self.after_cr_ = false;
    if (self.skips_empty_cells_ && size == 0) return;
    self.parser_->entry_buf += size;
    self.last_bound_[1] = self.last_bound_[0] + static_cast<std::uint32_t>(size);
    if (++self.last_bound_ == self.bounds_limit_) self.widen_bounds(self.cells());
}

std::size_t Splitter::cells() const {
    return last_bound_ - out_->bounds_.data();
}

[[gnu::noinline]] void Splitter::widen_bounds(std::size_t cells) {
    std::vector<std::uint32_t>& bounds = out_->bounds_;
    bounds.resize(cells + 4 * KiB);
    last_bound_ = &bounds[cells];
    bounds_limit_ = &bounds.back();
}

void Splitter::on_row(int terminator, void* splitter) {
    Splitter& self = *static_cast<Splitter*>(splitter);
    // libcsv reports the two halves of CRLF apart.
    if (std::exchange(self.after_cr_, terminator == '\r') && terminator == '\n') return;
    Piece& out = *self.out_;
    const auto cells = static_cast<std::uint32_t>(self.cells() - self.row_start_);
    if (cells > most_row_cells) out.flaw_ = Piece::Flaw::too_long;
    if (out.flaw_ != Piece::Flaw::none) return;
    out.rows_.push_back({self.row_start_, cells, ++out.lines_});
    self.row_start_ += cells;
    if (out[out.size() - 1].width() != 0) return;
    out.rows_.pop_back();
    if (cells != 0) out.empty_rows_.push_back(out.lines_);
}

void Splitter::parse(std::string_view text) {
    for (;;) {
        text.remove_prefix(
            csv_parse(parser_.get(), text.data(), text.size(), on_cell, on_row, this));
        if (text.empty() || out_->flaw_ != Piece::Flaw::none) return;
        if (parser_->quoted != 0) {
            out_->flaw_ = Piece::Flaw::open_quote;
            return;
        }
        // A quote inside a bare cell, as in 12" pizza, can only stand for itself.
        csv_set_opts(parser_.get(), 0);
        text.remove_prefix(csv_parse(parser_.get(), text.data(), 1, on_cell, on_row, this));
        csv_set_opts(parser_.get(), options);
    }
}

void Splitter::split(std::string_view text, bool is_last, Piece& out) {
    out_ = &out;
    out.bounds_ = unfinished_bounds_;
    const std::size_t filled = out.bounds_.back();
    widen_bounds(out.bounds_.size() - 1);
    if (!unfinished_text_.empty()) out.text_.swap(unfinished_text_);
    // No cell is longer than the text that it was split from, so libcsv never needs more room.
    const std::size_t room = filled + parser_->entry_pos + text.size() + Row::padding;
    if (out.text_.size() < room) out.text_.resize(room);
    parser_->entry_buf = mutable_bytes_of(out.text_).data() + filled;
    parser_->entry_size = room;
    out.rows_.clear();
    out.empty_rows_.clear();
    out.lines_ = row_start_ = 0;
    out.flaw_ = Piece::Flaw::none;

    parse(text);
    if (out.flaw_ != Piece::Flaw::none) return;
    if (is_last && csv_fini(parser_.get(), on_cell, on_row, this) != 0) {
        out.flaw_ = Piece::Flaw::open_quote;
    }
    out.bounds_.resize(cells() + 1);

    const std::uint32_t start = out.bounds_[row_start_];
    if (out.lines_ == 0) {
        unfinished_text_.swap(out.text_); // so that a long row is not copied for each piece
    } else {
        unfinished_text_.assign(out.text_, start, out.bounds_.back() - start + parser_->entry_pos);
    }
    unfinished_bounds_.assign(out.bounds_.begin() + row_start_, out.bounds_.end());
    for (std::uint32_t& bound : unfinished_bounds_) bound -= start;
    bytes_without_row_ = out.lines_ == 0 ? bytes_without_row_ + text.size() : 0;
    if (bytes_without_row_ > most_row_bytes || unfinished_bounds_.size() > most_row_cells + 1) {
        out.flaw_ = Piece::Flaw::too_long;
    }
}

bool Splitter::is_between_rows() const {
    return parser_->entry_pos == 0 && unfinished_bounds_.size() == 1;
}

} // namespace pkx::csv
