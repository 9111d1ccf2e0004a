#include "protocols/calc/cells.hpp"

namespace pkx::calc {
namespace {

/// Adding it turns a signed word into an unsigned one, without a branch on the sign.
constexpr Word sign_offset = Word{1} << 127;

Natural widened(const Modulus& modulus, Word word) {
    Natural natural = to_natural(bytes_of(std::array{word}));
    natural.resize(modulus.size());
    return natural;
}

Word word_of_residue(const Modulus& modulus, const Natural& residue) {
    const Natural shifted = modulus.add(residue, widened(modulus, sign_offset));
    // Every honest value fits, so the verdict says nothing about one.
    if (!ct::declassify(is_equal(shifted, LimbView(shifted).first(limbs_for(128))))) {
        throw damaged("a number decrypts to a value that is out of range");
    }
    return word_at(bytes_of(shifted), 0) - sign_offset;
}

} // namespace

std::size_t cell_size(const Scheme& scheme) {
    const SafePrimeGroup* group = same_r_group(scheme);
    return group != nullptr ? 2 * group->encoded_size() : sizeof(Word);
}

Keystream pads_of(const FileKey& key) {
    return Keystream(Hash("calc-pads").add(key.view()).key<Seed>());
}

Natural residue_of(const Modulus& modulus, Word word) {
    return modulus.subtract(widened(modulus, word + sign_offset), widened(modulus, sign_offset));
}

std::vector<ElGamalPair> pairs_in(const SafePrimeGroup& group, ByteView cells) {
    auto pairs = decode_pairs(group, cells);
    if (!pairs) throw damaged("a cell is not an ElGamal ciphertext");
    return std::move(*pairs);
}

NewHeader::NewHeader(const PublicKey& recipient, Rng& rng) : key(rng.draw<FileKey>()) {
    recipient.scheme().require(Use::calc);
    const Encapsulator encapsulator(recipient);
    bytes = to_bytes(Header(key, {&encapsulator, 1}, rng).encode());
}

FileKey open_header(ByteView header, const Decapsulator& key) {
    std::optional<FileKey> file_key = Header::decode(header).unwrap(key);
    if (!file_key) {
        throw Error(Fault::wrong_key, "it is not encrypted to this key",
                    "give -i the secret half of the key that it was encrypted to");
    }
    return std::move(*file_key);
}

CellSealer::CellSealer(const PublicKey& recipient, const FileKey& key, Rng rng)
    : group_(same_r_group(recipient.scheme())), pads_(pads_of(key)), rng_(std::move(rng)) {
    if (group_ != nullptr) elgamal_.emplace(*group_, recipient.bytes());
}

void CellSealer::seal(std::size_t lane, std::uint64_t first_row, std::span<const Word> values,
                      MutableByteView cells) {
    if (elgamal_) {
        std::vector<Natural> messages;
        for (const Word value : values) messages.push_back(residue_of(group_->modulus(), value));
        return encode_pairs(*group_, elgamal_->encrypt(messages, rng_), cells);
    }
    padded_.resize(values.size());
    pads_.fill(lane, first_row, padded_);
    for (std::size_t i = 0; i < values.size(); ++i) padded_[i] += values[i];
    std::memcpy(cells.data(), padded_.data(), bytes_of(padded_).size());
}

CellOpener::CellOpener(const SecretKey& secret_key, const FileKey& key)
    : group_(same_r_group(secret_key.scheme())), pads_(pads_of(key)) {
    if (group_ != nullptr) elgamal_.emplace(*group_, secret_key.bytes());
}

void CellOpener::open(std::size_t lane, std::uint64_t first_row, ByteView cells,
                      Words& values) const {
    if (elgamal_) {
        values.clear();
        for (const Natural& message : elgamal_->decrypt(pairs_in(*group_, cells))) {
            values.push_back(word_of_residue(group_->modulus(), message));
        }
        return;
    }
    values.resize(cells.size() / sizeof(Word));
    pads_.fill(lane, first_row, values);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = word_at(cells, i) - values[i];
}

} // namespace pkx::calc
