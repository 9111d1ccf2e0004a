// The stored form: one encrypted number of a table or of a result, under any protocol.
#pragma once

#include "protocols/calc/word.hpp"
#include "stream/key_wrap.hpp"

namespace pkx::calc {

/// The bytes of one stored number.
[[nodiscard]] std::size_t cell_size(const Scheme& scheme);

/// A fresh file key, and the header that gives it to one recipient.
struct NewHeader {
    NewHeader(const PublicKey& recipient, Rng& rng);

    FileKey key;
    Bytes bytes;
};

/// A wrong-key Error if the header is not for this key.
[[nodiscard]] FileKey open_header(ByteView header, const Decapsulator& key);

/// What a Protocol supplies to encrypt cells, and to decrypt them.
class RawCellSealer {
public:
    virtual ~RawCellSealer() = default;
    virtual void seal(std::size_t lane, std::uint64_t first_row, std::span<const Word> values,
                      MutableByteView cells) = 0;
};

class RawCellOpener {
public:
    virtual ~RawCellOpener() = default;
    virtual void open(std::size_t lane, std::uint64_t first_row, ByteView cells,
                      Words& values) const = 0;
};

class CellSealer {
public:
    CellSealer(const PublicKey& recipient, const FileKey& key, Rng rng);

    void seal(std::size_t lane, std::uint64_t first_row, std::span<const Word> values,
              MutableByteView cells) {
        raw_->seal(lane, first_row, values, cells);
    }

private:
    std::unique_ptr<RawCellSealer> raw_;
};

class CellOpener {
public:
    CellOpener(const SecretKey& secret_key, const FileKey& key);

    void open(std::size_t lane, std::uint64_t first_row, ByteView cells, Words& values) const {
        raw_->open(lane, first_row, cells, values);
    }

private:
    std::unique_ptr<RawCellOpener> raw_;
};

} // namespace pkx::calc
