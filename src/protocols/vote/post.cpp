#include "protocols/vote/post.hpp"

#include "core/codec.hpp"

namespace pkx::vote {

std::optional<Round> round_of(std::string_view type) {
    const auto found = std::ranges::find(post_types, type);
    if (found == post_types.end()) return std::nullopt;
    return static_cast<Round>(found - post_types.begin());
}

std::string name_of(Role role) {
    return role == Role::voter ? "voter" : "trustee";
}

std::string name_of(Round round) {
    const std::string_view type = type_of(round);
    return std::string(type.substr(type.rfind('-') + 1));
}

Post Post::decode(Round round, std::string_view scheme, ByteView body) {
    ByteReader reader(body, "the post");
    return {.round = round,
            .scheme = std::string(scheme),
            .election = reader.array<sizeof(Digest)>(),
            .author = std::size_t{reader.u32()} - 1, // zero wraps, to beyond any roster
            .basis = reader.array<sizeof(Digest)>(),
            .elements = to_bytes(reader.blob()),
            .proof = to_bytes(reader.blob()),
            .signature = to_bytes(reader.rest())};
}

SecretBytes Post::encode() const {
    ByteWriter writer;
    writer.raw(election).count(author + 1).raw(basis);
    return writer.blob(elements).blob(proof).raw(signature).take();
}

Hash Post::statement() const {
    return Hash("vote-post")
        .add(type_of(round))
        .add(election)
        .add(author + 1)
        .add(basis)
        .add(elements);
}

} // namespace pkx::vote
