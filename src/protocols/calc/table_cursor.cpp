#include "protocols/calc/table_cursor.hpp"

#include <set>

namespace pkx::calc {

std::vector<std::size_t> lanes_read(const RequestedTable& table) {
    std::set<std::size_t> lanes;
    for (const Binding& input : table.inputs) {
        if (input.lane < table.lanes) lanes.insert(input.lane);
    }
    return {lanes.begin(), lanes.end()};
}

TableHead TableCursor::add(const std::string& name) {
    TableHead head = concerning(name, [&] { return store_(name); }).head;
    entries_.push_back(
        {name, head.context(), {head.header, head.layout.rows, head.layout.lanes()}});
    return head;
}

bool TableCursor::accept(const Request& request) {
    const auto same = [](const RequestedTable& a, const RequestedTable& b) {
        return a.header == b.header && a.rows == b.rows && a.lanes == b.lanes;
    };
    if (!std::ranges::equal(request.tables, entries_, same, {}, &Entry::shape)) return false;
    for (std::size_t i = 0; i < entries_.size(); ++i) {
        entries_[i].lanes = lanes_read(request.tables[i]);
    }
    return true;
}

void TableCursor::move_to(const Slice& slice) {
    const Entry& entry = entries_.at(slice.table);
    concerning(entry.name, [&] {
        if (slice.first_row == 0) open(entry);
        gather(slice);
    });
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
