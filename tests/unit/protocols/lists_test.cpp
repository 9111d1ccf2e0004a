// Tallies and key sequences.
#include "protocols/agree/agree.hpp"
#include "protocols/tally/logarithms.hpp"
#include "protocols/tally/tally.hpp"
#include "support.hpp"

#include <numeric>
#include <set>

namespace pkx::test {
namespace {

using tally::Values;

using Transcripts = std::vector<tally::Transcript>;
constexpr auto only_alone = tally::Unproved::only_alone;

tally::Transcript alone(const KeyedList& list) {
    return tally::Transcript::decode(tally::list_type, *list.scheme, list.encode(), "list");
}

tally::Transcript sum_of(const KeyedList& list) {
    return tally::add({alone(list)}, only_alone);
}

tally::Transcript encrypted(const KeyPair& keys, const Values& values, Rng& rng) {
    return tally::encrypt(keys.public_key, values, {}, rng);
}

TEST_CASE("values survive encryption, mixing and addition") {
    const std::string scheme = GENERATE(from_range(protocol_schemes));
    CAPTURE(scheme);
    const KeyPair keys = keys_of(scheme);
    const auto decrypt = [&](const tally::Transcript& list) {
        return tally::decrypt_vartime(keys.secret_key, list, tally::default_search_limit);
    };
    Rng rng = seeded(1);
    Values values(70);
    std::iota(values.begin(), values.end(), 0);
    values.back() = 0x12345;
    const Transcripts lists{encrypted(keys, {0x54321}, rng), encrypted(keys, values, rng)};
    CHECK(decrypt(lists[1]) == values);

    values.push_back(0x54321);
    CHECK(decrypt(tally::add(lists, only_alone)) ==
          Values{std::accumulate(values.begin(), values.end(), std::uint64_t{0})});
    for (const auto& result : {tally::mix(keys.public_key, lists, only_alone, nullptr, rng),
                               tally::mix_unproved(keys.public_key, lists, only_alone, rng)}) {
        Values mixed = decrypt(result);
        CHECK(mixed != values);
        std::ranges::sort(mixed);
        CHECK(mixed == values);
    }
}

TEST_CASE("a ciphertext is the paper's, up to the largest value") {
    const KeyPair keys = keys_of(GENERATE(from_range(protocol_schemes)));
    const Values values{tally::largest_value, 0x0102'0304'0506};
    Rng rng = seeded(2);
    const KeyedList list = encrypted(keys, values, rng).result();
    elgamal::visit_group(*list.scheme, [&](const auto& group) {
        const auto a = elgamal::secret_exponent(group, keys.secret_key, Use::tally);
        const auto elements = read_list(group, list.elements, 4);
        for (const std::size_t i : {0, 1}) {
            const auto g_m = power(group, group.generator(), group.scalars().from_u64(values[i]));
            CHECK(equal_vartime(group, elements[2 * i + 1],
                                group.multiply(g_m, group.power(elements[2 * i], a))));
        }
    });
    CHECK(fault_of([&] { (void)encrypted(keys, {tally::largest_value + 1}, rng); }) ==
          Fault::bad_input);
}

TEST_CASE("a mixer passes on no element that it was given") {
    const KeyPair keys = keys_of("elgamal:ristretto255");
    Rng rng = seeded(3);
    const Transcripts lists{encrypted(keys, Values(20), rng)};
    std::set<Bytes> elements;
    for (const auto& list : {lists[0], tally::mix(keys.public_key, lists, only_alone, nullptr, rng),
                             tally::mix_unproved(keys.public_key, lists, only_alone, rng)}) {
        const Bytes& bytes = list.result().elements;
        for (auto at = bytes.begin(); at != bytes.end(); at += 32) elements.emplace(at, at + 32);
    }
    CHECK(elements.size() == 120);
}

TEST_CASE("lists do not depend on the number of threads") {
    const KeyPair keys = keys_of("elgamal:t30-q32");
    const auto run = [&](std::size_t threads) {
        const ScopedSettings settings(backend(), threads);
        Rng rng = seeded(4);
        const Transcripts lists{encrypted(keys, Values(1100, 7), rng)};
        const Transcripts few{encrypted(keys, Values(50, 7), rng)};
        return std::array{
            tally::mix_unproved(keys.public_key, lists, only_alone, rng).result().elements,
            tally::mix(keys.public_key, few, only_alone, nullptr, rng).last().proof,
            tally::add(lists, only_alone).result().elements,
            agree::send(keys.public_key, 2000, rng).message.list.elements};
    };
    CHECK((run(1) == run(3)));
}

TEST_CASE("a search reports its progress in small steps, out of a total that only falls") {
    struct Log final : Progress {
        void expect(std::uint64_t total) override { totals.push_back(total); }
        void advance(std::uint64_t units) override { advances.push_back(units); }
        Values totals, advances;
    } log;
    const ScopedSettings scope(backend(), 1);
    const Torus& group = small_torus();
    constexpr std::uint64_t limit = 1 << 28;
    Elements<Torus> targets;
    for (const std::uint64_t m : Values{7, 100'000, limit + (1 << 20)}) {
        targets.push_back(power(group, group.generator(), group.scalars().from_u64(m)));
    }
    (void)tally::LogarithmSearch(group, targets).run_vartime(limit, log);
    CHECK(std::is_sorted(log.totals.rbegin(), log.totals.rend()));
    CHECK(log.totals.front() > log.totals.back());
    CHECK(std::accumulate(log.advances.begin(), log.advances.end(), std::uint64_t{0}) ==
          log.totals.back());
    CHECK(std::ranges::max(log.advances) < log.totals.back() / 20);
}

TEST_CASE("the search finds every value up to its limit, and reports none that is false") {
    const Torus& group = small_torus();
    const auto search = [&](const Values& values, std::uint64_t limit) {
        Elements<Torus> targets;
        for (const std::uint64_t m : values) {
            targets.push_back(power(group, group.generator(), group.scalars().from_u64(m)));
        }
        return tally::LogarithmSearch(group, targets).run_vartime(limit, Progress::ignored());
    };
    Values all(5000);
    std::iota(all.begin(), all.end(), 0);
    CHECK(search(all, all.back()) == all);
    for (const std::uint64_t limit : {0UL, 1UL, 2UL, 63UL, 64UL, 4095UL, 4096UL, 1UL << 32}) {
        CAPTURE(limit);
        CHECK(search({limit}, limit) == Values{limit});
        CHECK(search({limit + 1}, limit).front() > limit);
    }
    Rng rng = seeded(5);
    Values scattered;
    for (std::size_t bits = 1; bits <= 34; ++bits) scattered.push_back(rng.u64() >> (64 - bits));
    CHECK(search(scattered, tally::largest_value) == scattered);
}

TEST_CASE("baby steps whose keys collide are all offered") {
    tally::BabySteps table;
    table.grow(9, Microseconds(0), [](std::size_t j, std::span<std::uint64_t> keys) {
        for (std::uint64_t& key : keys) key = j++ % 4;
    });
    std::set<std::uint32_t> found;
    table.find(1, [&](std::uint32_t j) { found.insert(j); });
    CHECK(found == std::set<std::uint32_t>{1, 5});
}

TEST_CASE("a sum may be the identity") {
    const KeyPair keys = keys_of(GENERATE(from_range(protocol_schemes)));
    Rng rng = seeded(6);
    KeyedList list = encrypted(keys, {9}, rng).result();
    elgamal::visit_group(*list.scheme, [&](const auto& group) {
        auto elements = read_list(group, list.elements, 2);
        for (const std::size_t i : {0, 1}) elements.push_back(group.invert(elements[i]));
        list = {list.scheme, list.recipient, 2, group.encode_list(elements)};
    });
    CHECK(tally::decrypt_vartime(keys.secret_key, sum_of(list), 5) == Values{0});
}

TEST_CASE("an element of the torus that is outside the subgroup is refused") {
    const Torus& group = small_torus();
    const mpz_class& q = group.parameters().q;
    const tower::Tower field(q, tower::shape_for(q, 5));
    tower::Symbols point(field.modulus(), field.point_symbols());
    point.set_vartime(0, 1);
    const tower::Element z = field.psi(point.at(0)).value();
    const tower::Element outsider = field.multiply(field.multiply(z, field.frobenius(z, 2)),
                                                   field.invert(field.frobenius(z, 1)));
    REQUIRE(tower::Theta(field).is_in_t30(outsider));

    const KeyPair keys = keys_of("elgamal:t30-q32");
    const std::size_t count = GENERATE(1, 3000);
    Elements<Torus> elements(2 * count, group.generator());
    elements[count] = outsider;
    KeyedList list{&keys.public_key.scheme(), keys.public_key.fingerprint(), count,
                   group.encode_list(elements)};
    const std::string refusal = "it holds a value that is not an element of its group";
    Rng rng = seeded(7);
    CHECK(cause_of([&] { return sum_of(list); }) == "list: " + refusal);
    CHECK(cause_of([&] {
              return tally::mix(keys.public_key, {alone(list)}, only_alone, nullptr, rng);
          }) == "list: " + refusal);
    CHECK(cause_of([&] { return tally::decrypt_vartime(keys.secret_key, alone(list), 9); }) ==
          "list: " + refusal);
    list.count *= 2;
    CHECK(cause_of([&] { return agree::receive_unconfirmed(keys.secret_key, list); }) == refusal);
}

TEST_CASE("both sides get the same keys, and all differ") {
    const KeyPair keys = keys_of(GENERATE(from_range(protocol_schemes)));
    Rng rng = seeded(8);
    const agree::Offer offer = agree::send(keys.public_key, 40, rng);
    const agree::Keys received = agree::receive(keys.secret_key, offer.message);
    REQUIRE(received.size() == 40);
    std::set<Bytes> distinct;
    for (std::size_t i = 0; i < received.size(); ++i) {
        CHECK(to_bytes(received[i].view()) == to_bytes(offer.keys[i].view()));
        distinct.insert(to_bytes(received[i].view()));
    }
    CHECK(distinct.size() == 40);
}

} // namespace
} // namespace pkx::test
