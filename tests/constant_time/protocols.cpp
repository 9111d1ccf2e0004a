// Runs the protocols with their keys, randomness, values and votes marked undefined, so that
// Valgrind reports any branch or address that depends on them.
//
//   check_protocols SCHEME BACKEND     under Valgrind, for an elgamal scheme
#include "core/cpu.hpp"
#include "core/library.hpp"
#include "protocols/agree/agree.hpp"
#include "protocols/proofs/sigma.hpp"
#include "protocols/tally/tally.hpp"
#include "protocols/vote/vote.hpp"
#include "schemes/elgamal/keys.hpp"
#include "schemes/registry.hpp"

namespace pkx {
namespace {

/// Past the number of uses at which a torus builds its tables, so that both methods run.
constexpr std::size_t list_length = 14;

KeyPair secret_keys(const Scheme& scheme) {
    Rng rng = Rng::system();
    KeyPair keys = generate_keys(scheme, rng);
    ct::classify(keys.secret_key.bytes());
    return keys;
}

bool check_tally(const Scheme& scheme, Rng& rng) {
    Rng open = Rng::system();
    const KeyPair keys = generate_keys(scheme, open); // decryption's search is variable-time
    const tally::Values values(list_length, 3);
    ct::classify(bytes_of(values));
    constexpr auto alone = tally::Unproved::only_alone;
    const auto few = tally::encrypt(keys.public_key, std::span(values).first(3), {}, rng);
    const std::vector many{tally::encrypt(keys.public_key, values, {}, rng)};
    const std::vector lists{tally::mix(keys.public_key, {few}, alone, nullptr, rng),
                            tally::mix_unproved(keys.public_key, many, alone, rng)};
    const auto sum = tally::add(lists, tally::Unproved::allowed);
    return tally::decrypt_vartime(keys.secret_key, sum, 99)[0] == 3 * (3 + list_length);
}

/// Both the secret and which of two relations it makes true are hidden.
template <ProtocolGroup G>
bool check_statement(const G& group, Rng& rng) {
    const std::array witness{proofs::Witness{{group.scalars().random(rng)}, rng.u64() & 1}};
    const auto y = power(group, group.generator(), witness[0].secrets[0]);
    const ct::Mask is_first = ct::is_zero(witness[0].branch);
    Elements<G> values{group.select(is_first, y, group.generator()),
                       group.select(is_first, group.generator(), y)};
    (void)publish_list(group, values);
    proofs::Statement<G> statement(group);
    const proofs::Term g_x{statement.add(group.generator()), 0};
    statement.require_one_of(
        {{{statement.add(values[0]), {g_x}}}, {{statement.add(values[1]), {g_x}}}});
    return statement.verify_vartime(Hash("check"), statement.prove(Hash("check"), witness, rng));
}

bool check_agree(const Scheme& scheme, Rng& rng) {
    const KeyPair keys = secret_keys(scheme);
    const agree::Offer offer = agree::send(keys.public_key, list_length, rng);
    const agree::Keys received = agree::receive(keys.secret_key, offer.message);
    return ct::declassify(ct::equal(received.back().view(), offer.keys.back().view()));
}

bool check_vote(const Scheme& scheme, Rng& rng) {
    const Scheme& signing = find_scheme("ed25519");
    const std::array keys{secret_keys(signing), secret_keys(signing)};
    const std::vector<vote::Voter> roster{{"", keys[0].public_key}, {"", keys[1].public_key}};
    Rng open = Rng::system();
    const auto election = vote::Election::create(scheme, "", roster, open);
    const std::array states{new_state(election, keys[0].secret_key, rng),
                            new_state(election, keys[1].secret_key, rng)};
    const std::array choices{ct::Mask::yes(), ct::Mask::no()};
    ct::classify(bytes_of(choices));

    std::vector<vote::NamedPost> posts;
    const auto board = [&] { return vote::Board(election, posts, [](const Error&) {}); };
    for (const std::size_t i : {0, 1}) {
        posts.push_back({"", register_voter(board(), keys[i].secret_key, states[i], rng)});
    }
    for (const KeyPair& pair : keys) posts.push_back({"", prepare(board(), pair.secret_key, rng)});
    for (const std::size_t i : {0, 1}) {
        posts.push_back({"", cast(board(), keys[i].secret_key, states[i], choices[i], rng)});
    }
    return count(board()) == 1;
}

bool run(std::string_view scheme_name, std::string_view backend_name) {
    initialise_libraries();
    const std::vector<Backend> backends = available_backends();
    const auto chosen = std::ranges::find_if(
        backends, [&](Backend candidate) { return name_of(candidate) == backend_name; });
    if (chosen == backends.end()) return false;
    set_backend(*chosen);
    set_thread_count(1);

    auto seed = Rng::system().draw<Seed>();
    ct::classify(seed.view());
    Rng rng(std::move(seed));
    const Scheme& scheme = find_scheme(scheme_name);
    const auto statement = [&](const auto& group) { return check_statement(group, rng); };
    return elgamal::visit_group(scheme, statement) && check_tally(scheme, rng) &&
           check_agree(scheme, rng) && check_vote(scheme, rng);
}

} // namespace
} // namespace pkx

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape): a crash fails the check
    return argc == 3 && pkx::run(argv[1], argv[2]) ? 0 : 1;
}
