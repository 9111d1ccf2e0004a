// The stored form: how each scheme encrypts one number of a table or of a result.
#pragma once

#include "arith/modulus.hpp"
#include "protocols/calc/word.hpp"
#include "schemes/calc/same_r.hpp"
#include "stream/header.hpp"

namespace pkx::calc {

/// The bytes of one stored number.
[[nodiscard]] std::size_t cell_size(const Scheme& scheme);

/// The pads of the default scheme: a cell is its value plus word `row` of stream `lane`.
[[nodiscard]] Keystream pads_of(const FileKey& key);

/// A signed word modulo p, for same-r.
[[nodiscard]] Natural residue_of(const Modulus& modulus, Word word);
/// A bad-input Error unless they are valid cells of same-r.
[[nodiscard]] std::vector<ElGamalPair> pairs_in(const SafePrimeGroup& group, ByteView cells);

/// A fresh file key, and the header that gives it to one recipient.
struct NewHeader {
    NewHeader(const PublicKey& recipient, Rng& rng);

    FileKey key;
    Bytes bytes;
};

/// A wrong-key Error if the header is not for this key.
[[nodiscard]] FileKey open_header(ByteView header, const Decapsulator& key);

class CellSealer {
public:
    CellSealer(const PublicKey& recipient, const FileKey& key, Rng rng);

    void seal(std::size_t lane, std::uint64_t first_row, std::span<const Word> values,
              MutableByteView cells);

private:
    const SafePrimeGroup* group_;
    std::optional<ElGamalEncryptor> elgamal_;
    Keystream pads_;
    Rng rng_;
    Words padded_;
};

class CellOpener {
public:
    CellOpener(const SecretKey& secret_key, const FileKey& key);

    void open(std::size_t lane, std::uint64_t first_row, ByteView cells, Words& values) const;

private:
    const SafePrimeGroup* group_;
    std::optional<ElGamalDecryptor> elgamal_;
    Keystream pads_;
};

} // namespace pkx::calc
