#include "formats/csv/records.hpp"

#include "formats/text.hpp"

#include <csv.h>

namespace pkx::csv {
namespace {

constexpr std::size_t chunk_bytes = 16 * KiB;
constexpr std::size_t most_row_bytes = 16 * MiB;
constexpr std::size_t most_row_cells = 64 * KiB;
/// Sixteen times the rows of a spreadsheet, which may save all of them.
constexpr std::uint64_t most_blank_rows = 16 * MiB;
/// Without strictness, one lost quote would silently join rows.
constexpr unsigned char options = CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL;

constexpr std::string_view no_break_space = "\xc2\xa0";

std::string_view without_spaces(std::string_view cell) {
    const auto is_plain = [](char c) { return c > ' ' && c < '\x7f'; };
    if (cell.empty() || (is_plain(cell.front()) && is_plain(cell.back()))) return cell;
    for (std::size_t before = 0; before != cell.size();) {
        before = cell.size();
        cell = trim(cell);
        if (cell.starts_with(no_break_space)) cell.remove_prefix(no_break_space.size());
        if (cell.ends_with(no_break_space)) cell.remove_suffix(no_break_space.size());
    }
    return cell;
}

Error bad_quotes(std::uint64_t row) {
    return {Fault::bad_input, "row " + std::to_string(row) + " has a quote that is not closed",
            "end a quoted cell with a quote, and double each quote inside it"};
}

} // namespace

std::size_t used_width(Cells cells) {
    while (!cells.empty() && cells.back().empty()) cells = cells.first(cells.size() - 1);
    return cells.size();
}

RecordReader::RecordReader(RandomAccess& file, char separator)
    : file_(file), parser_(std::make_unique<csv_parser>()), chunk_(chunk_bytes) {
    csv_init(parser_.get(), options);
    csv_set_delim(parser_.get(), separator);
    csv_set_blk_size(parser_.get(), 4 * chunk_bytes);
}

RecordReader::~RecordReader() {
    wipe({parser_->entry_buf, csv_get_buffer_size(parser_.get())});
    csv_free(parser_.get());
}

void RecordReader::on_cell(void* bytes, std::size_t size, void* reader) {
    RecordReader& self = *static_cast<RecordReader*>(reader);
    const auto* cell = static_cast<const std::uint8_t*>(bytes);
    for (std::size_t i = 0; i < size; ++i) self.text_.push_back(cell[i]);
    self.cell_ends_.push_back(self.text_.size());
    self.after_cr_ = false;
}

void RecordReader::on_row(int terminator, void* reader) {
    RecordReader& self = *static_cast<RecordReader*>(reader);
    // libcsv reports the two halves of CRLF apart.
    if (std::exchange(self.after_cr_, terminator == '\r') && terminator == '\n') return;
    self.row_ends_.push_back({++self.rows_split_, self.cell_ends_.size()});
}

void RecordReader::parse(std::string_view text) {
    for (;;) {
        text.remove_prefix(
            csv_parse(parser_.get(), text.data(), text.size(), on_cell, on_row, this));
        if (text.empty()) return;
        if (csv_error(parser_.get()) != CSV_EPARSE) throw std::bad_alloc();
        if (parser_->quoted != 0) {
            failure_ = bad_quotes(rows_split_ + 1);
            return;
        }
        // A quote inside a bare cell, as in 12" pizza, can only stand for itself.
        csv_set_opts(parser_.get(), 0);
        text.remove_prefix(csv_parse(parser_.get(), text.data(), 1, on_cell, on_row, this));
        csv_set_opts(parser_.get(), options);
    }
}

void RecordReader::drop_delivered() {
    if (next_row_ == 0) return;
    text_.erase(text_.begin(), text_.begin() + static_cast<std::ptrdiff_t>(next_byte_));
    cell_ends_.erase(cell_ends_.begin(),
                     cell_ends_.begin() + static_cast<std::ptrdiff_t>(next_cell_));
    for (std::size_t& end : cell_ends_) end -= next_byte_;
    row_ends_.clear();
    next_row_ = next_cell_ = next_byte_ = 0;
}

void RecordReader::parse_more() {
    drop_delivered();
    if (offset_ - row_start_ > most_row_bytes || cell_ends_.size() > most_row_cells) {
        throw Error(Fault::bad_input,
                    "row " + std::to_string(rows_split_ + 1) +
                        " is past the limit of 16 MiB or 65,536 cells",
                    "check that this is a CSV file, and that its quotes are closed");
    }
    const std::size_t size = file_.read_at(offset_, chunk_);
    const std::string_view text = text_of(ByteView(chunk_).first(size));
    parse(offset_ == 0 ? without_byte_order_mark(text) : text);
    offset_ += size;
    if (!row_ends_.empty()) row_start_ = offset_;
    ended_ = size < chunk_.size();
    if (ended_ && !failure_ && csv_fini(parser_.get(), on_cell, on_row, this) != 0) {
        failure_ = bad_quotes(rows_split_ + 1);
    }
}

bool RecordReader::next() {
    const std::uint64_t last_used = row_;
    do {
        if (row_ - last_used > most_blank_rows) {
            throw Error(Fault::bad_input,
                        "from row " + std::to_string(last_used + 1) +
                            ", it is past the limit of 16,777,216 blank rows together",
                        "check that this is a CSV file, and remove the blank rows");
        }
        while (next_row_ == row_ends_.size()) {
            if (failure_) throw Error(*failure_);
            if (ended_) return false;
            parse_more();
        }
        const RowEnd end = row_ends_[next_row_++];
        row_ = end.row;
        cells_.clear();
        for (; next_cell_ < end.cells; next_byte_ = cell_ends_[next_cell_++]) {
            cells_.push_back(without_spaces(
                text_of(text_).substr(next_byte_, cell_ends_[next_cell_] - next_byte_)));
        }
    } while (used_width(cells_) == 0);
    return true;
}

} // namespace pkx::csv
