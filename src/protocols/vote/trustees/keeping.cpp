#include "protocols/vote/trustees/keeping.hpp"

#include <set>

namespace pkx::vote {

void keep(State& state, const Election& election, std::span<const Entry* const> entries) {
    std::set<Digest> known;
    for (const Post& post : kept_posts(state, election)) known.insert(post.digest());
    for (const Entry* entry : entries) {
        const Round round = entry->post.round;
        if (round == Round::encrypted_ballot && state.kept.size() > most_kept_bytes) continue;
        if (!known.insert(entry->digest).second) continue;
        const SecretBytes body = entry->post.encode();
        const std::size_t size = state.kept.size() + body.size();
        if (round >= Round::closing && size > most_kept_bytes_in_opening) continue;
        append(state.kept, ByteWriter().text(type_of(round)).blob(body).view());
    }
}

std::vector<Post> kept_posts(const State& state, const Election& election) {
    std::vector<Post> posts;
    for (ByteReader reader(state.kept, "the state"); reader.remaining() > 0;) {
        const std::optional<Round> round = round_of(reader.text());
        if (!round) throw damaged("the state keeps something that is not a post");
        posts.push_back(Post::decode(*round, election.scheme().name(), reader.blob()));
    }
    return posts;
}

} // namespace pkx::vote
