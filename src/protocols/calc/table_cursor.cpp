#include "protocols/calc/table_cursor.hpp"

namespace pkx::calc {

TableHead TableCursor::add(const std::string& name) {
    TableHead head = concerning(name, [&] { return store_(name); }).head;
    entries_.push_back({name, head.context(), head.header, head.layout.rows, head.layout.lanes()});
    return head;
}

bool TableCursor::accept(const Request& request) {
    if (request.tables.size() != entries_.size()) return false;
    for (std::size_t i = 0; i < entries_.size(); ++i) {
        const RequestedTable& table = request.tables[i];
        Entry& entry = entries_[i];
        entry.lanes = table.circuit.lanes();
        if (table.header != entry.header || table.rows != entry.rows ||
            (!entry.lanes.empty() && entry.lanes.back() >= entry.stored_lanes)) {
            return false;
        }
    }
    return true;
}

void TableCursor::move_to(const Slice& slice, Channel& owner) {
    const Entry& entry = entries_.at(slice.table);
    concerning(entry.name, [&] {
        if (slice.first_row == 0) open(entry);
        gather(slice);
    });
    if (!tags_.empty()) owner.send(Message::tags, tags_);
    tags_.clear();
}

void TableCursor::open(const Entry& entry) {
    OpenTable table = store_(entry.name);
    if (table.head.context() != entry.context) {
        throw Error(Fault::system, entry.name + " was replaced during the query", "try again");
    }
    group_ = std::make_unique<GroupReader>(table.head, *table.payload, entry.lanes);
    payload_ = std::move(table.payload);
    lanes_ = entry.lanes;
    cells_.resize(lanes_.size());
}

void TableCursor::gather(const Slice& slice) {
    for (Bytes& lane : cells_) lane.clear();
    const std::uint64_t end = slice.first_row + slice.rows;
    for (std::uint64_t row = slice.first_row; row < end;) {
        if (row == group_->first_row() + group_->rows()) {
            group_->next();
            append(tags_, group_->tags());
        }
        const std::size_t skipped = row - group_->first_row();
        const std::size_t taken = std::min<std::uint64_t>(end - row, group_->rows() - skipped);
        for (std::size_t i = 0; i < cells_.size(); ++i) {
            const std::size_t size = group_->cells(i).size() / group_->rows();
            append(cells_[i], group_->cells(i).subspan(skipped * size, taken * size));
        }
        row += taken;
    }
}

ByteView TableCursor::cells(std::size_t lane) const {
    return cells_.at(std::ranges::lower_bound(lanes_, lane) - lanes_.begin());
}

} // namespace pkx::calc
