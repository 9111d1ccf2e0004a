// Tally lists and transcripts, key agreements, elections and posts; and numbers and rosters in
// text.
#include "formats/lines.hpp"
#include "fuzz/bodies.hpp"
#include "fuzz/fuzzer.hpp"
#include "protocols/vote/vote.hpp"
#include "schemes/registry.hpp"

#include <map>

namespace pkx::fuzz {
namespace {

void ignore(const Error& /*error*/) {}

/// A key, and a whole election between two voters, in one group.
struct Scene {
    explicit Scene(const Scheme& group, Rng rng = fixed_rng())
        : keys(generate_keys(group, rng)), voters{generate_keys(find_scheme("ed25519"), rng),
                                                  generate_keys(find_scheme("ed25519"), rng)},
          election(vote::Election::create(
              group, "?",
              std::vector<vote::Voter>{{"a", voters[0].public_key}, {"b", voters[1].public_key}},
              rng)) {
        const std::array states{vote::new_state(election, voters[0].secret_key, rng),
                                vote::new_state(election, voters[1].secret_key, rng)};
        for (std::size_t n = 0; n < 6; ++n) {
            const vote::Board board(election, posts, ignore);
            const SecretKey& key = voters.at(n % 2).secret_key;
            const vote::State& state = states.at(n % 2);
            posts.push_back({"post", n < 2 ? vote::register_voter(board, key, state, rng)
                                     : n < 4
                                         ? vote::prepare(board, key, rng)
                                         : vote::cast(board, key, state, ct::Mask::yes(), rng)});
        }
    }

    KeyPair keys;
    std::array<KeyPair, 2> voters;
    vote::Election election;
    std::vector<vote::NamedPost> posts;
};

const Scene* scene_of(const std::string& name) {
    static const auto scenes = [] {
        std::map<std::string, Scene> made;
        for (const char* each :
             {"elgamal:ristretto255", "elgamal:t30-q32", "elgamal:t30-q128", "elgamal:t6-q176"}) {
            made.emplace(each, find_scheme(each));
        }
        return made;
    }();
    return scenes.contains(name) ? &scenes.at(name) : nullptr;
}

void consume_list(const Scene& scene, std::string_view type, ByteView body) {
    KeyedList list = KeyedList::decode(scene.election.scheme(), body);
    require(std::ranges::equal(list.encode(), body));
    list.recipient = scene.keys.public_key.fingerprint();
    if (type == agree::unconfirmed_type)
        return (void)agree::receive_unconfirmed(scene.keys.secret_key, list);
    const auto alone = tally::Transcript::decode(type, *list.scheme, list.encode(), "list");
    (void)tally::decrypt_vartime(scene.keys.secret_key,
                                 tally::add({alone}, tally::Unproved::only_alone), 10);
}

void consume_transcript(const Scene& scene, std::string_view type, ByteView body) {
    const auto file = tally::Transcript::decode(type, scene.election.scheme(), body, "file");
    require(std::ranges::equal(file.encode(type), body));
    (void)tally::mixed_subtotal(tally::link({file, file}), true);
    const auto sum = tally::add({file}, tally::Unproved::only_alone);
    tally::require_mixers(tally::verify({file, sum}), {});
}

void consume_agreement(const Scene& scene, std::string_view type, ByteView body) {
    auto message = agree::Message::decode(type, scene.keys.public_key.scheme(), body);
    require(std::ranges::equal(message.encode(), body));
    message.list.recipient = scene.keys.public_key.fingerprint();
    (void)agree::receive(scene.keys.secret_key, message);
    require(false); // nothing that the fuzzer has was made for this key
}

/// A voter signs whatever the fuzzer made, so that it reaches the proofs. It can never count.
void consume_post(const Scene& scene, vote::Round round, ByteView body) {
    const vote::Post given = vote::Post::decode(round, scene.election.scheme().name(), body);
    require(std::ranges::equal(given.encode(), body));
    std::vector<vote::NamedPost> posts = scene.posts;
    vote::Post& post = posts.at(2 * index_of(round)).post;
    post.elements = given.elements;
    post.proof = given.proof;
    Rng rng = fixed_rng();
    post.signature = Signer(scene.voters[0].secret_key).sign(post.digest(), rng);
    (void)vote::count({scene.election, posts, ignore});
    require(post.digest() == scene.posts.at(2 * index_of(round)).post.digest());
}

} // namespace

void consume(ByteView input) {
    MemorySource source(input);
    if (text_of(input).starts_with('#')) return (void)read_roster(source);
    if (frame_type(input) == nullptr) return (void)read_numbers_vartime(source);

    const StoredObject object = unchecked_frame(source);
    const std::string_view type = object.type->name;
    const ByteView body = object.body.view();
    const Scene* scene = scene_of(object.scheme);
    if (scene == nullptr) return;
    if (type == tally::list_type || type == agree::unconfirmed_type)
        consume_list(*scene, type, body);
    if (type == agree::confirmed_type || type == agree::signed_type)
        consume_agreement(*scene, type, body);
    if (type == tally::contribution_type || type == tally::transcript_type) {
        consume_transcript(*scene, type, body);
    }
    if (type == vote::election_type) (void)vote::Election(scene->election.scheme(), body);
    if (type == vote::state_type)
        require(std::ranges::equal(vote::State::decode(body).encode(), body));
    for (const vote::Round round : vote::rounds) {
        if (type == type_of(round)) consume_post(*scene, round, body);
    }
}

} // namespace pkx::fuzz
