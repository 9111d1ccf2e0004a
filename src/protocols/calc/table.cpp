#include "protocols/calc/table.hpp"

#include "core/spelling.hpp"
#include "schemes/registry.hpp"

namespace pkx::calc {
namespace {

constexpr std::size_t most_group_rows = 8 * KiB;
constexpr std::size_t group_budget = 4 * MiB;
/// The MAC, then the checksum.
constexpr std::size_t trailer_size = 2 * sizeof(Digest);

Digest group_digest(const Digest& context, std::uint64_t first_row, ByteView cells) {
    return Hash("calc-group").add(context).add(first_row).add(cells).digest();
}

Digest group_mac(const FileKey& key, const Digest& digest) {
    return Hash("calc-group-mac").add(key.view()).add(digest).digest();
}

Digest group_checksum(const Digest& digest, ByteView mac) {
    return Hash("calc-group-checksum").add(digest).add(mac).digest();
}

Error wrong_row_count() {
    return {Fault::system, "the number of rows changed while the table was being written",
            "try again when nothing writes to the input"};
}

} // namespace

std::size_t rows_per_group(const Scheme& scheme, std::size_t lanes) {
    const std::size_t fitting = group_budget / (lanes * cell_size(scheme));
    return std::bit_floor(std::clamp<std::size_t>(fitting, 1, most_group_rows));
}

TableHead::TableHead(const Scheme& table_scheme, Bytes recipient_header, Layout table_layout)
    : scheme(&table_scheme), header(std::move(recipient_header)), layout(std::move(table_layout)) {}

TableHead TableHead::decode(std::string_view scheme_name, ByteView body) {
    const Scheme& scheme = find_stored_scheme(scheme_name);
    if (!scheme.info().serves(Use::calc)) {
        throw damaged("a table cannot have the scheme " + quote(scheme_name));
    }
    ByteReader reader(body, "the table's header");
    Bytes header = to_bytes(Header::read(reader).encode());
    TableHead head(scheme, std::move(header), Layout::read(reader));
    reader.finish();
    return head;
}

SecretBytes TableHead::body() const {
    ByteWriter writer;
    layout.write(writer.raw(header));
    return writer.take();
}

Digest TableHead::context() const {
    return object_digest(table_type, scheme->name(), body());
}

FileKey open_table(const TableHead& head, const Decapsulator& key) {
    FileKey file_key = open_header(head.header, key);
    if (head.scheme != &key.scheme()) throw damaged("the table's header is for another scheme");
    return file_key;
}

TableWriter::TableWriter(const TableHead& head, const PublicKey& recipient, FileKey key, Rng& rng,
                         Sink& payload)
    : payload_(payload), context_(head.context()), key_(std::move(key)),
      sealer_(recipient, key_, rng.fork()), cell_size_(cell_size(*head.scheme)),
      group_rows_(rows_per_group(*head.scheme, head.layout.lanes())), rows_(head.layout.rows) {}

void TableWriter::write(const Lanes& rows) {
    const std::size_t count = rows.front().size();
    if (count > rows_ - written_) throw wrong_row_count();
    for (std::size_t done = 0; done < count;) {
        const std::size_t filled = written_ % group_rows_;
        const std::uint64_t first_row = written_ - filled;
        const std::size_t height = std::min<std::uint64_t>(group_rows_, rows_ - first_row);
        const std::size_t taken = std::min(count - done, height - filled);
        group_.resize(rows.size() * height * cell_size_);
        for (std::size_t lane = 0; lane < rows.size(); ++lane) {
            sealer_.seal(lane, written_, std::span(rows[lane]).subspan(done, taken),
                         std::span(group_).subspan((lane * height + filled) * cell_size_));
        }
        done += taken;
        written_ += taken;
        if (filled + taken < height) break;
        const Digest digest = group_digest(context_, first_row, group_);
        const Digest mac = group_mac(key_, digest);
        append(group_, mac);
        append(group_, group_checksum(digest, mac));
        payload_.write(group_);
    }
}

void TableWriter::finish() const {
    if (written_ != rows_) throw wrong_row_count();
}

GroupReader::GroupReader(const TableHead& head, Source& payload, const FileKey* key)
    : payload_(payload), context_(head.context()), key_(key), cell_size_(cell_size(*head.scheme)),
      lanes_(head.layout.lanes()), table_rows_(head.layout.rows),
      group_rows_(rows_per_group(*head.scheme, lanes_)) {}

bool GroupReader::next() {
    first_row_ += rows_;
    rows_ = std::min<std::uint64_t>(group_rows_, table_rows_ - first_row_);
    if (rows_ == 0) return false;
    const auto where = [&] {
        return " in rows " + std::to_string(first_row_ + 1) + " to " +
               std::to_string(first_row_ + rows_);
    };
    const std::size_t size = lanes_ * rows_ * cell_size_;
    group_.resize(size + trailer_size);
    if (payload_.read(group_) != group_.size()) throw damaged("the table is cut short" + where());

    const ByteView group = group_;
    const Digest digest = group_digest(context_, first_row_, group.first(size));
    const ByteView mac = group.subspan(size, sizeof(Digest));
    if (!std::ranges::equal(group_checksum(digest, mac), group.last(sizeof(Digest)))) {
        throw damaged("the table is damaged" + where() + ": the checksum does not match");
    }
    // Whether a table is authentic is no secret.
    if (key_ != nullptr && !ct::declassify(ct::equal(group_mac(*key_, digest), mac))) {
        throw damaged("the table was altered" + where() + ": the MAC does not match");
    }
    if (std::array<std::uint8_t, 1> extra{};
        first_row_ + rows_ == table_rows_ && payload_.read(extra) != 0) {
        throw damaged("the table has extra bytes after its last row");
    }
    return true;
}

ByteView GroupReader::cells(std::size_t lane, std::uint64_t first, std::size_t count) const {
    return ByteView(group_).subspan((lane * rows_ + (first - first_row_)) * cell_size_,
                                    count * cell_size_);
}

void decrypt_table(const TableHead& head, Source& payload, const SecretKey& key, RowSink& out,
                   Progress& progress) {
    key.scheme().require(Use::calc);
    const FileKey file_key = open_table(head, Decapsulator(key));
    const CellOpener opener(key, file_key);
    Lanes lanes(head.layout.lanes());
    progress.expect(head.layout.rows);
    for (GroupReader group(head, payload, &file_key); group.next();) {
        for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
            opener.open(lane, group.first_row(), group.cells(lane, group.first_row(), group.rows()),
                        lanes[lane]);
        }
        out.write(lanes);
        progress.advance(group.rows());
    }
}

} // namespace pkx::calc
