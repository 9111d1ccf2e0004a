#include "protocols/calc/cells.hpp"

#include "core/topic.hpp"
#include "protocols/calc/protocol.hpp"

namespace pkx::calc {

std::size_t cell_size(const Scheme& scheme) {
    return protocol_of(scheme)->cell_size();
}

NewHeader::NewHeader(const PublicKey& recipient, Rng& rng) : key(rng.draw<FileKey>()) {
    recipient.scheme().require(Use::calc);
    const Encapsulator encapsulator(recipient);
    bytes = to_bytes(Header{{make_stanza(encapsulator, key, rng)}}.encode());
}

FileKey open_header(ByteView header, const Decapsulator& key) {
    std::optional<FileKey> file_key = unwrap_file_key(Header::decode(header), key);
    if (!file_key) {
        throw Error(Fault::wrong_key, "it is not encrypted to this key",
                    "give the secret half of the key that it was encrypted to", Topic::secret_key);
    }
    return std::move(*file_key);
}

CellSealer::CellSealer(const PublicKey& recipient, const FileKey& key, Rng rng)
    : raw_(protocol_of(recipient.scheme())->sealer(recipient, key, std::move(rng))) {}

CellOpener::CellOpener(const SecretKey& secret_key, const FileKey& key)
    : raw_(protocol_of(secret_key.scheme())->opener(secret_key, key)) {}

} // namespace pkx::calc
