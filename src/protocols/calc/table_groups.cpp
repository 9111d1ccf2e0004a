#include "protocols/calc/table_groups.hpp"

#include <numeric>

namespace pkx::calc {
namespace {

/// The MAC, then the checksum.
constexpr std::size_t trailer_size = 2 * sizeof(Digest);
constexpr std::size_t most_text_bytes = 32 * MiB;
using TextSize = std::array<std::uint32_t, 1>;

/// One lane of one group of one table.
struct Place {
    const Digest& context;
    std::size_t lane;
    std::uint64_t first_row;

    [[nodiscard]] Digest mac(const FileKey& key, ByteView digest) const {
        return located(Hash("calc-lane-mac").add(key.view())).add(digest).digest();
    }
    [[nodiscard]] Digest checksum(ByteView digest, ByteView mac) const {
        return located(Hash("calc-lane-checksum")).add(digest).add(mac).digest();
    }
    [[nodiscard]] Hash located(Hash hash) const {
        return hash.add(context).add(std::uint64_t{lane}).add(first_row);
    }
};

Digest lane_digest(ByteView cells) {
    return Hash("calc-lane").add(cells).digest();
}

Aead text_cipher(const FileKey& key, const Digest& context) {
    return {Aead::Algorithm::chacha20_poly1305,
            Hash("calc-text").add(key.view()).add(context).key<Seed>().view()};
}

pkx::Nonce text_nonce(std::uint64_t first_row) {
    pkx::Nonce nonce{};
    copy_bytes(bytes_of(std::array{first_row}), nonce);
    return nonce;
}

std::string in_rows(std::uint64_t first_row, std::uint64_t count) {
    return " in rows " + std::to_string(first_row + 1) + " to " + std::to_string(first_row + count);
}

Error altered(std::uint64_t first_row, std::uint64_t count) {
    return damaged("the table was altered" + in_rows(first_row, count) +
                   ": the MAC does not match");
}

Error wrong_row_count() {
    return {Fault::system, "the number of rows changed while the table was being written",
            "try again when nothing writes to the input"};
}

} // namespace

GroupSealer::GroupSealer(const TableHead& head, const PublicKey& recipient, const FileKey& key,
                         Rng rng)
    : context_(head.context()), key_(key), sealer_(recipient, key, std::move(rng)),
      cell_size_(cell_size(*head.scheme)), text_step_(std::min(KiB, 16 * head.group_rows)) {
    if (head.layout.has_text()) text_cipher_ = text_cipher(key, context_);
}

ByteView GroupSealer::seal(const Group& group) {
    const std::size_t cells_size = group.rows * cell_size_;
    const std::size_t padded = padded_size(group.text.size(), text_step_);
    stored_.resize(group.lanes.size() * (cells_size + trailer_size) +
                   (text_cipher_ ? sizeof(TextSize) + padded + Aead::tag_size : 0));
    MutableByteView rest = stored_;
    const auto put = [&](ByteView bytes) {
        copy_bytes(bytes, rest);
        rest = rest.subspan(bytes.size());
    };
    if (text_cipher_) put(bytes_of(TextSize{static_cast<std::uint32_t>(padded + Aead::tag_size)}));
    for (std::size_t lane = 0; lane < group.lanes.size(); ++lane) {
        const MutableByteView cells = rest.first(cells_size);
        rest = rest.subspan(cells_size);
        sealer_.seal(lane, group.first_row, group.lanes[lane], cells);
        const Place place{context_, lane, group.first_row};
        const Digest digest = lane_digest(cells);
        const Digest mac = place.mac(key_, digest);
        put(mac);
        put(place.checksum(digest, mac));
    }
    if (text_cipher_) {
        padded_text_.assign(group.text).resize(padded);
        text_cipher_->seal(text_nonce(group.first_row), bytes_of(padded_text_), rest);
    }
    return stored_;
}

TableWriter::TableWriter(const TableHead& head, const PublicKey& recipient, FileKey key, Rng& rng,
                         Sink& payload)
    : payload_(payload), key_(std::move(key)), sealer_(head, recipient, key_, rng.fork()),
      group_rows_(head.group_rows),
      rows_(head.layout.rows), group_{.lanes = Lanes(head.layout.lanes())} {}

void TableWriter::write(const Lanes& rows) {
    const std::size_t count = rows.front().size();
    if (count > rows_ - group_.first_row - group_.rows) throw wrong_row_count();
    for (std::size_t done = 0; done < count;) {
        const std::size_t height = std::min<std::uint64_t>(group_rows_, rows_ - group_.first_row);
        const std::size_t taken = std::min(count - done, height - group_.rows);
        for (std::size_t lane = 0; lane < rows.size(); ++lane) {
            const auto words = std::span(rows[lane]).subspan(done, taken);
            group_.lanes[lane].insert(group_.lanes[lane].end(), words.begin(), words.end());
        }
        done += taken;
        group_.rows += taken;
        if (group_.rows < height) break;
        payload_.write(sealer_.seal(group_));
        group_.first_row += std::exchange(group_.rows, 0);
        for (Words& lane : group_.lanes) lane.clear();
    }
}

void TableWriter::finish() const {
    if (group_.first_row != rows_) throw wrong_row_count();
}

GroupReader::GroupReader(const TableHead& head, Source& payload, std::vector<std::size_t> lanes,
                         Text text)
    : payload_(payload), context_(head.context()), storage_(head.storage),
      cell_size_(cell_size(*head.scheme)), table_lanes_(head.layout.lanes()),
      table_rows_(head.layout.rows), group_rows_(head.group_rows),
      has_text_(head.layout.has_text()), lanes_(std::move(lanes)), text_(text) {}

bool GroupReader::next() {
    first_row_ += rows_;
    rows_ = std::min<std::uint64_t>(group_rows_, table_rows_ - first_row_);
    if (rows_ == 0) return false;
    cells_.clear();
    tags_.clear();
    if (storage_ == Storage::whole_groups) {
        read_whole_group();
    } else {
        read_separate_lanes();
    }
    if (first_row_ + rows_ == table_rows_) require_end();
    return true;
}

void GroupReader::read_whole_group() {
    const std::size_t lane_size = rows_ * cell_size_;
    stored_.resize(table_lanes_ * lane_size + trailer_size);
    read_all_at(next_group_, stored_);
    next_group_ += stored_.size();
    const ByteView cells = ByteView(stored_).first(table_lanes_ * lane_size);
    const ByteView trailer = ByteView(stored_).last(trailer_size);
    const Digest digest = Hash("calc-group").add(context_).add(first_row_).add(cells).digest();
    const ByteView mac = trailer.first(sizeof(Digest));
    check_and_keep_tag(digest, trailer, Hash("calc-group-checksum").add(digest).add(mac).digest());
    for (const std::size_t lane : lanes_) {
        cells_.push_back(cells.subspan(lane * lane_size, lane_size));
    }
}

void GroupReader::read_separate_lanes() {
    std::uint64_t start = next_group_;
    TextSize text_size{};
    if (has_text_) {
        read_all_at(start, mutable_bytes_of(text_size));
        start += sizeof text_size;
        if (text_size[0] < Aead::tag_size || text_size[0] > most_text_bytes) {
            throw damaged("the table is damaged" + where() + ": the size of its text is not valid");
        }
    }
    const std::size_t lane_size = rows_ * cell_size_ + trailer_size;
    stored_.resize(lanes_.size() * lane_size);
    for (const std::size_t lane : lanes_) {
        const auto stored = std::span(stored_).subspan(cells_.size() * lane_size, lane_size);
        read_all_at(start + lane * lane_size, stored);
        const Digest digest = lane_digest(cells_.emplace_back(stored.first(rows_ * cell_size_)));
        const ByteView trailer = stored.last(trailer_size);
        const Place place{context_, lane, first_row_};
        check_and_keep_tag(digest, trailer, place.checksum(digest, trailer.first(sizeof(Digest))));
    }
    start += table_lanes_ * lane_size;
    next_group_ = start + text_size[0];
    if (has_text_ && text_ == Text::read) {
        sealed_text_.resize(text_size[0]);
        read_all_at(start, sealed_text_);
    }
}

void GroupReader::check_and_keep_tag(const Digest& digest, ByteView trailer,
                                     const Digest& checksum) {
    if (!std::ranges::equal(checksum, trailer.last(sizeof(Digest)))) {
        throw damaged("the table is damaged" + where() + ": the checksum does not match");
    }
    append(tags_, digest);
    append(tags_, trailer.first(sizeof(Digest)));
}

std::size_t GroupReader::read_at(std::uint64_t offset, MutableByteView out) {
    std::uint64_t gap = offset - std::exchange(position_, offset + out.size());
    if (RandomAccess* file = payload_.random_access()) return file->read_at(offset, out);
    for (Bytes skipped; gap != 0; gap -= skipped.size()) {
        skipped.resize(std::min<std::uint64_t>(gap, 64 * KiB));
        if (payload_.read(skipped) != skipped.size()) return 0;
    }
    return payload_.read(out);
}

void GroupReader::read_all_at(std::uint64_t offset, MutableByteView out) {
    if (read_at(offset, out) != out.size()) throw damaged("the table is cut short" + where());
}

void GroupReader::require_end() {
    std::array<std::uint8_t, 1> byte{};
    if (position_ != next_group_) read_all_at(next_group_ - 1, byte);
    if (read_at(next_group_, byte) != 0) {
        throw damaged("the table has extra bytes after its last row");
    }
}

std::string GroupReader::where() const {
    return in_rows(first_row_, rows_);
}

TagVerifier::TagVerifier(const TableHead& head, const FileKey& key,
                         std::span<const std::size_t> lanes)
    : context_(head.context()), key_(key.view()), storage_(head.storage),
      table_rows_(head.layout.rows), group_rows_(head.group_rows),
      lanes_(lanes.begin(), lanes.end()) {
    if (storage_ == Storage::whole_groups) lanes_ = {0};
}

void TagVerifier::verify(ByteView tags) {
    if (tags.size() % tag_size != 0 || tags.size() > bytes_due(table_rows_)) {
        throw damaged("the MACs are not as many as the table has");
    }
    for (ByteReader reader(tags, "the MACs"); reader.remaining() != 0; ++verified_) {
        const ByteView digest = reader.raw(sizeof(Digest));
        const Place place{context_, lanes_[verified_ % lanes_.size()], rows()};
        const Digest mac = storage_ == Storage::whole_groups
                               ? Hash("calc-group-mac").add(key_.view()).add(digest).digest()
                               : place.mac(key_, digest);
        // Whether a table is authentic is no secret.
        if (!ct::declassify(ct::equal(mac, reader.raw(sizeof(Digest))))) {
            throw altered(rows(), std::min<std::uint64_t>(group_rows_, table_rows_ - rows()));
        }
    }
}

std::uint64_t TagVerifier::rows() const {
    if (lanes_.empty()) return table_rows_;
    return std::min<std::uint64_t>(table_rows_, verified_ / lanes_.size() * group_rows_);
}

std::size_t TagVerifier::bytes_due(std::uint64_t rows) const {
    const std::uint64_t needed = divide_rounding_up(rows, group_rows_) * lanes_.size();
    return (needed - std::min(needed, verified_)) * tag_size;
}

void decrypt_table(const TableHead& head, Source& payload, const SecretKey& key,
                   const std::function<void(const Group&)>& out, Progress& progress) {
    key.scheme().require(Use::calc);
    const FileKey file_key = open_table(head, Decapsulator(key)).key;
    const CellOpener opener(key, file_key);
    const Aead cipher = text_cipher(file_key, head.context());
    std::vector<std::size_t> lanes(head.layout.lanes());
    std::iota(lanes.begin(), lanes.end(), 0);
    TagVerifier verifier(head, file_key, lanes);
    Group group{.lanes = Lanes(lanes.size())};
    progress.expect(head.layout.rows);
    for (GroupReader reader(head, payload, lanes, GroupReader::Text::read); reader.next();) {
        verifier.verify(reader.tags());
        group.first_row = reader.first_row();
        group.rows = reader.rows();
        for (const std::size_t lane : lanes) {
            opener.open(lane, group.first_row, reader.cells(lane), group.lanes[lane]);
        }
        if (const ByteView sealed = reader.sealed_text(); !sealed.empty()) {
            group.text.resize(sealed.size() - Aead::tag_size);
            if (!cipher.open(text_nonce(group.first_row), sealed, mutable_bytes_of(group.text))) {
                throw altered(group.first_row, group.rows);
            }
        }
        out(group);
        progress.advance(group.rows);
    }
}

} // namespace pkx::calc
