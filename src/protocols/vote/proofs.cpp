#include "protocols/vote/proofs.hpp"

#include "core/codec.hpp"

namespace pkx::vote {

Scalar negated_sum(const ScalarField& field, std::span<const Scalar> terms) {
    Scalar result = field.from_u64(0);
    for (const Scalar& term : terms) result = field.subtract(result, term);
    return result;
}

std::vector<Scalar> shares_of_zero(const ScalarField& field, std::size_t count, Rng& rng) {
    std::vector<Scalar> shares;
    while (shares.size() + 1 < count) shares.push_back(field.random(rng));
    shares.push_back(negated_sum(field, shares));
    return shares;
}

Challenge exclusive_or(std::span<const std::uint8_t, sizeof(Challenge)> a, const Challenge& b) {
    Challenge result;
    std::ranges::transform(a, b, result.begin(), std::bit_xor<std::uint8_t>());
    return result;
}

Proof Proof::decode(const ScalarField& field, ByteView bytes, std::size_t challenges,
                    std::size_t responses) {
    ByteReader reader(bytes, "its proof");
    Proof proof;
    while (proof.challenges.size() < challenges) {
        proof.challenges.push_back(reader.array<sizeof(Challenge)>());
    }
    while (proof.responses.size() < responses) {
        std::optional<Scalar> response = field.decode(reader.raw(field.encoded_size()));
        if (!response)
            throw damaged("its proof holds a number that is not below the group's order");
        proof.responses.push_back(std::move(*response));
    }
    reader.finish();
    return proof;
}

Bytes Proof::publish(const ScalarField& field) const {
    ByteWriter writer;
    for (const Challenge& challenge : challenges) writer.raw(challenge);
    for (const Scalar& response : responses) {
        field.encode(response, writer.extend(field.encoded_size()));
    }
    ct::declassify(writer.view()); // a proof is posted
    return to_bytes(writer.view());
}

} // namespace pkx::vote
