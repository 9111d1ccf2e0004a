#include "protocols/calc/table_cursor.hpp"

namespace pkx::calc {

TableHead TableCursor::add(const std::string& name) {
    TableHead head = concerning(name, [&] { return store_(name); }).head;
    entries_.push_back(
        {name, head.context(), {head.header, head.layout.rows, head.layout.lanes()}});
    return head;
}

bool TableCursor::matches(const Request& request) const {
    const auto same = [](const RequestedTable& a, const RequestedTable& b) {
        return a.header == b.header && a.rows == b.rows && a.lanes == b.lanes;
    };
    return std::ranges::equal(request.tables, entries_, same, {}, &Entry::shape);
}

void TableCursor::move_to(const Slice& slice) {
    slice_ = slice;
    const Entry& entry = entries_.at(slice.table);
    concerning(entry.name, [&] {
        if (slice.first_row == 0) {
            OpenTable table = store_(entry.name);
            if (table.head.context() != entry.context) {
                throw Error(Fault::system, entry.name + " was replaced during the query",
                            "try again");
            }
            group_ = std::make_unique<GroupReader>(table.head, *table.payload);
            payload_ = std::move(table.payload);
        }
        if (slice.first_row == group_->first_row() + group_->rows()) group_->next();
    });
}

ByteView TableCursor::cells(std::size_t lane) const {
    return group_->cells(lane, slice_.first_row, slice_.rows);
}

} // namespace pkx::calc
