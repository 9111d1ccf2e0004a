// A table's payload: groups of rows. Each lane of a group has a MAC for the owner and a checksum
// for whoever has no key, so that it can be read alone. In a table of release 1, one MAC and one
// checksum cover the whole group.
#pragma once

#include "core/io.hpp"
#include "protocols/calc/table.hpp"
#include "stream/aead.hpp"

#include <functional>

namespace pkx::calc {

/// A tag is the digest of some cells, and their MAC. The digest lets a holder of the key test
/// guesses at the cells, so it must never reach the transformation server.
constexpr std::size_t tag_size = 2 * sizeof(Digest);

/// Encrypts groups, in any order. It is for one thread.
class GroupSealer {
public:
    /// `key` is the file key in the head's header, and must outlive the sealer.
    GroupSealer(const TableHead& head, const PublicKey& recipient, const FileKey& key, Rng rng);

    /// The group as it is stored, until the next call. No group may be sealed twice.
    [[nodiscard]] ByteView seal(const Group& group);

private:
    Digest context_;
    const FileKey& key_;
    CellSealer sealer_;
    std::optional<Aead> text_cipher_;
    std::size_t cell_size_;
    std::size_t text_step_;
    Bytes stored_;
    std::string padded_text_;
};

/// Encrypts rows that have no text, which it takes in pieces of any size.
class TableWriter final : public RowSink {
public:
    TableWriter(const TableHead& head, const PublicKey& recipient, FileKey key, Rng& rng,
                Sink& payload);

    void write(const Lanes& rows) override;
    /// An Error unless it was given as many rows as the layout has.
    void finish() const;

private:
    Sink& payload_;
    FileKey key_;
    GroupSealer sealer_;
    std::size_t group_rows_;
    std::uint64_t rows_;
    Group group_;
};

/// Reads some lanes of a payload group by group, and gives out only what matches its checksum. It
/// seeks past the rest where it can.
class GroupReader {
public:
    enum class Text { skip, read };

    /// `lanes` ascend.
    GroupReader(const TableHead& head, Source& payload, std::vector<std::size_t> lanes,
                Text text = Text::skip);

    /// False after the last group.
    bool next();
    [[nodiscard]] std::uint64_t first_row() const { return first_row_; }
    [[nodiscard]] std::size_t rows() const { return rows_; }
    /// This group's part of the lane at `index` in the list.
    [[nodiscard]] ByteView cells(std::size_t index) const { return cells_[index]; }
    [[nodiscard]] ByteView tags() const { return tags_; }
    [[nodiscard]] ByteView sealed_text() const { return sealed_text_; }

private:
    void read_whole_group();
    void read_separate_lanes();
    void check_and_keep_tag(const Digest& digest, ByteView trailer, const Digest& checksum);
    /// Offsets never go back.
    [[nodiscard]] std::size_t read_at(std::uint64_t offset, MutableByteView out);
    void read_all_at(std::uint64_t offset, MutableByteView out);
    void require_end();
    [[nodiscard]] std::string where() const;

    Source& payload_;
    Digest context_;
    Storage storage_;
    std::size_t cell_size_;
    std::size_t table_lanes_;
    std::uint64_t table_rows_;
    std::size_t group_rows_;
    bool has_text_;
    std::vector<std::size_t> lanes_;
    Text text_;

    std::uint64_t first_row_ = 0;
    std::size_t rows_ = 0;
    std::uint64_t next_group_ = 0; // its offset
    std::uint64_t position_ = 0;   // the end of the last read
    Bytes stored_;
    std::vector<ByteView> cells_;
    Bytes tags_;
    Bytes sealed_text_;
};

/// Checks the tags of a GroupReader that reads the same lanes, in their order.
class TagVerifier {
public:
    TagVerifier(const TableHead& head, const FileKey& key, std::span<const std::size_t> lanes);

    /// Takes the next whole tags.
    void verify(ByteView tags);
    /// How many rows, from the first, are known to be authentic in all the lanes.
    [[nodiscard]] std::uint64_t rows() const;
    /// The bytes of the tags that must still come before that many rows are.
    [[nodiscard]] std::size_t bytes_due(std::uint64_t rows) const;

private:
    Digest context_;
    FileKey key_;
    Storage storage_;
    std::uint64_t table_rows_;
    std::size_t group_rows_;
    std::vector<std::size_t> lanes_; // one for each tag of a group
    std::uint64_t verified_ = 0;
};

/// Releases only authenticated groups.
void decrypt_table(const TableHead& head, Source& payload, const SecretKey& key,
                   const std::function<void(const Group&)>& out,
                   Progress& progress = Progress::ignored());

} // namespace pkx::calc
