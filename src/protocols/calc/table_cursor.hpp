// The calculation server's way through its tables, with one open at a time.
#pragma once

#include "protocols/calc/evaluator.hpp"
#include "protocols/calc/table_groups.hpp"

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
    /// Notes which lanes a request reads. False unless it is about exactly these tables.
    [[nodiscard]] bool accept(const Request& request);

    /// Slices must come in order, and may have any size. The owner, and nobody else, is sent the
    /// tags of whatever that reads.
    void move_to(const Slice& slice, Channel& owner);
    [[nodiscard]] ByteView cells(std::size_t lane) const;

private:
    struct Entry {
        std::string name;
        Digest context;
        Bytes header;
        std::uint64_t rows;
        std::size_t stored_lanes;
        std::vector<std::size_t> lanes; // those that are read
    };

    void open(const Entry& entry);
    void gather(const Slice& slice);

    const TableStore& store_;
    std::vector<Entry> entries_;
    std::span<const std::size_t> lanes_; // of the open table
    std::shared_ptr<Source> payload_;
    std::unique_ptr<GroupReader> group_;
    std::vector<Bytes> cells_;
    Bytes tags_;
};

} // namespace pkx::calc
