// The calculation server's way through its tables, with one open at a time.
#pragma once

#include "protocols/calc/evaluator.hpp"
#include "protocols/calc/table.hpp"

#include <functional>

namespace pkx::calc {

struct OpenTable {
    TableHead head;
    std::shared_ptr<Source> payload;
};

/// Opens the table that the owner calls by a name. It is asked twice for each.
using TableStore = std::function<OpenTable(const std::string& name)>;

class TableCursor {
public:
    explicit TableCursor(const TableStore& store) : store_(store) {}

    /// Appends a table to the list, and returns its head.
    TableHead add(const std::string& name);
    /// Whether a request is about exactly these tables.
    [[nodiscard]] bool matches(const Request& request) const;

    /// Slices must come in order. Every group is verified, whether or not its cells are used.
    void move_to(const Slice& slice);
    [[nodiscard]] ByteView cells(std::size_t lane) const;

private:
    struct Entry {
        std::string name;
        Digest context;
        RequestedTable shape;
    };

    const TableStore& store_;
    std::vector<Entry> entries_;
    Slice slice_;
    std::shared_ptr<Source> payload_;
    std::unique_ptr<GroupReader> group_;
};

} // namespace pkx::calc
