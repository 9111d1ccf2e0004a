#include "protocols/vote/state.hpp"

#include "core/codec.hpp"
#include "core/topic.hpp"

namespace pkx::vote {
namespace {

constexpr std::array records{&State::ballot, &State::choice_tag, &State::opened, &State::kept};

Digest tag_of(const State& state, const SecretKey& key, std::uint64_t choice) {
    return Hash("vote-choice").add(key.bytes()).add(state.seed.view()).add(choice).digest();
}

} // namespace

Error wrong_state(const std::string& cause) {
    return {Fault::wrong_key, cause, "give the state from your first post on this board",
            Topic::voter_state};
}

State State::decode(ByteView body, std::string_view type) {
    ByteReader reader(body, "the state");
    State state{reader.array<sizeof(Digest)>(), reader.array<sizeof(Fingerprint)>()};
    state.is_bare = type == bare_state_type;
    const ByteView seed = state.is_bare ? reader.rest() : reader.blob();
    if (seed.size() != Seed::size) throw damaged("the state's seed has the wrong size");
    state.seed = Seed(seed.first<Seed::size>());
    if (state.is_bare) return state;
    for (const auto record : records) state.*record = to_bytes(reader.blob());
    reader.finish();
    return state;
}

SecretBytes State::encode() const {
    ByteWriter writer;
    writer.raw(election).raw(holder).blob(seed.view());
    for (const auto record : records) writer.blob(this->*record);
    return writer.take();
}

void State::require_for(const Election& held, const Fingerprint& key) const {
    if (election != held.id()) throw wrong_state("the state is of another election");
    if (holder != key) throw wrong_state("the state is of another voter or trustee");
}

std::optional<Post> State::recall_ballot(const Election& held, const SecretKey& key,
                                         std::uint64_t choice) const {
    if (ballot.empty()) return std::nullopt;
    // The voter is told, and the verdict is the same whichever vote was cast.
    if (!ct::declassify(ct::equal(choice_tag, tag_of(*this, key, choice)))) {
        throw Error(Fault::usage,
                    "you have cast a ballot for another choice, though it is not on the board",
                    "cast your first choice again, which posts the same ballot; a second ballot "
                    "would void or reveal your vote");
    }
    return Post::decode(held.has_trustees() ? Round::encrypted_ballot : Round::ballot,
                        held.scheme().name(), ballot);
}

void State::record_ballot(const Post& post, const SecretKey& key, std::uint64_t choice) {
    ballot = to_bytes(post.encode());
    choice_tag = to_bytes(tag_of(*this, key, choice));
}

State new_state(const Election& election, const SecretKey& key, Rng& rng) {
    return {election.id(), key.fingerprint(), rng.draw<Seed>()};
}

} // namespace pkx::vote
