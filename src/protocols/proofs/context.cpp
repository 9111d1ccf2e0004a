#include "protocols/proofs/context.hpp"

#include "core/error.hpp"

namespace pkx::proofs {

Challenge challenge_of(const Hash& hash) {
    const Digest digest = hash.digest();
    Challenge challenge;
    copy_bytes(ByteView(digest).first(challenge.size()), challenge);
    return challenge;
}

Rng hedged_nonces(const Digest& statement, std::span<const Scalar> secrets, Rng& rng) {
    Hash hash("proof-nonces");
    hash.add(statement).add(rng.draw<Seed>().view());
    for (const Scalar& secret : secrets) hash.add(bytes_of(secret.limbs()));
    return hash.stream();
}

Scalar respond(const ScalarField& field, const Scalar& nonce, const Scalar& challenge,
               const Scalar& secret) {
    return field.subtract(nonce, field.multiply(challenge, secret));
}

void publish_scalar(ByteWriter& writer, const ScalarField& field, const Scalar& value) {
    const MutableByteView out = writer.extend(field.encoded_size());
    field.encode(value, out);
    ct::declassify(out); // a proof is sent
}

Scalar read_scalar(ByteReader& reader, const ScalarField& field) {
    std::optional<Scalar> value = field.decode(reader.raw(field.encoded_size()));
    if (!value) throw damaged("its proof holds a number that is not below the group's order");
    return std::move(*value);
}

} // namespace pkx::proofs
