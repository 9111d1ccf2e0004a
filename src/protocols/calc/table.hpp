// An encrypted table. Its body is a recipient header and a layout. Its payload is groups of rows,
// each with a MAC for the owner and a checksum for whoever has no key.
#pragma once

#include "core/io.hpp"
#include "protocols/calc/cells.hpp"
#include "protocols/calc/layout.hpp"

namespace pkx::calc {

constexpr std::string_view table_type = "table";

/// The rows in each group but the last: a power of two.
[[nodiscard]] std::size_t rows_per_group(const Scheme& scheme, std::size_t lanes);

struct TableHead {
    TableHead(const Scheme& table_scheme, Bytes recipient_header, Layout table_layout);
    /// From an object's scheme and body.
    [[nodiscard]] static TableHead decode(std::string_view scheme_name, ByteView body);

    [[nodiscard]] SecretBytes body() const;
    /// The object's checksum, to which each group is bound.
    [[nodiscard]] Digest context() const;

    const Scheme* scheme;
    Bytes header;
    Layout layout;
};

/// The table's file key; a wrong-key Error if it is not for this key.
[[nodiscard]] FileKey open_table(const TableHead& head, const Decapsulator& key);

/// Encrypts rows, which it takes in pieces of any size.
class TableWriter final : public RowSink {
public:
    /// `key` is the file key in the head's header.
    TableWriter(const TableHead& head, const PublicKey& recipient, FileKey key, Rng& rng,
                Sink& payload);

    void write(const Lanes& rows) override;
    /// An Error unless it was given as many rows as the layout has.
    void finish() const;

private:
    Sink& payload_;
    Digest context_;
    FileKey key_;
    CellSealer sealer_;
    std::size_t cell_size_;
    std::size_t group_rows_;
    std::uint64_t rows_;
    std::uint64_t written_ = 0;
    Bytes group_;
};

/// Reads a payload group by group, and gives out only what matches its checksum.
class GroupReader {
public:
    /// With a key, each MAC is verified too.
    GroupReader(const TableHead& head, Source& payload, const FileKey* key = nullptr);

    /// False after the last group.
    bool next();
    [[nodiscard]] std::uint64_t first_row() const { return first_row_; }
    [[nodiscard]] std::size_t rows() const { return rows_; }
    /// The cells of some rows of this group, counted from the table's first.
    [[nodiscard]] ByteView cells(std::size_t lane, std::uint64_t first, std::size_t count) const;

private:
    Source& payload_;
    Digest context_;
    const FileKey* key_;
    std::size_t cell_size_;
    std::size_t lanes_;
    std::uint64_t table_rows_;
    std::uint64_t first_row_ = 0;
    std::size_t rows_ = 0;
    std::size_t group_rows_;
    Bytes group_;
};

/// Releases only authenticated rows.
void decrypt_table(const TableHead& head, Source& payload, const SecretKey& key, RowSink& out,
                   Progress& progress = Progress::ignored());

} // namespace pkx::calc
