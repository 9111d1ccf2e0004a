// What the servers see, and what they refuse.
#include "parties.hpp"
#include "protocols/calc/residues.hpp"
#include "protocols/calc/sharing.hpp"

#include <set>

namespace pkx::test {
namespace {

using Integers = std::vector<mpz_class>;

/// Some repeat, which must not show.
const Words ages{39, 50, 38, 53, 28, 37, 49, 52, 31, 42, 37, 30, 23, 32, 40, 34, 25, 32, 38, 43};

StoredTable table_of(const KeyPair& keys, const Words& values = ages) {
    Rng rng = seeded(7);
    return encrypted(keys, {values.size(), {{"age"}}}, {values}, rng);
}

Integers integers_in(ByteView bytes, std::size_t size) {
    Integers integers(bytes.size() / size);
    for (std::size_t i = 0; i < integers.size(); ++i) {
        mpz_import(integers[i].get_mpz_t(), size, -1, 1, 0, 0, &bytes[i * size]);
    }
    return integers;
}

/// Zero if b has no inverse.
mpz_class divided(const mpz_class& a, mpz_class b, const mpz_class& modulus) {
    return mpz_invert(b.get_mpz_t(), b.get_mpz_t(), modulus.get_mpz_t()) != 0 ? a * b % modulus
                                                                              : mpz_class(0);
}

/// Finds small numbers, up to their greatest common divisor, from their multiples by one unknown
/// factor: a guess at the first is right if it makes every ratio small.
std::optional<Integers> ratio_attack(const Integers& seen, const mpz_class& modulus) {
    constexpr long small = 256;
    for (const mpz_class& pivot : seen) {
        if (gcd(pivot, modulus) != 1) continue;
        for (long guess = 1; guess < small; ++guess) {
            Integers values;
            for (const mpz_class& each : seen) {
                const mpz_class value = divided(each * guess, pivot, modulus);
                if (value >= small * small) break;
                values.push_back(value);
            }
            if (values.size() == seen.size()) return values;
        }
        break;
    }
    return std::nullopt;
}

Integers plain_ages() {
    return integers_in(bytes_of(ages), sizeof(Word));
}

Integers combined(Integers a, const Integers& b, int sign, const mpz_class& modulus) {
    for (std::size_t i = 0; i < a.size(); ++i) a[i] = (a[i] + sign * b[i] + modulus) % modulus;
    return a;
}

/// The cause for which the transformation server refuses a request.
std::string refusal_of(const SecretKey& key, ByteView request, std::uint64_t seed) {
    MemorySink sent;
    MemorySource nothing({});
    Channel(nothing, sent, "").send(Message::request, request);
    MemorySource in(sent.view());
    Pipe out;
    Channel channel(in, out, "the calculation server");
    Rng rng = seeded(seed);
    std::string cause = cause_of([&] { serve_transformation(key, channel, rng); });
    return out.messages(Message::openings).empty() ? cause : "accepted";
}

} // namespace

TEST_CASE("under same-r the calculation server recovers every value without a key") {
    const KeyPair keys = calc_keys("calc:same-r-1024");
    const StoredTable table = table_of(keys);
    Parties parties;
    parties.run(keys.secret_key, {table}, {"variance(age)"});

    const mpz_class p = integers_in(bytes_of(ffdhe_prime(1024)), 128)[0];
    const Integers stored = integers_in(table.payload, 128);
    const Integers blinded =
        integers_in(parties.to_transformation.messages(Message::to_arithmetic).at(0), 128);
    const Integers answers =
        integers_in(parties.from_transformation.messages(Message::converted).at(0), 128);
    Integers stored_form;
    Integers arithmetic_form;
    for (std::size_t i = 0; i < ages.size(); ++i) {
        const mpz_class alpha = divided(blinded[2 * i + 1], stored[2 * i + 1], p);
        stored_form.push_back(stored[2 * i + 1]);
        arithmetic_form.push_back(divided(answers[i], alpha, p));
    }
    CHECK((ratio_attack(arithmetic_form, p) == plain_ages()));
    // The stored form resists, and so does the blinded form, which the other server sees.
    CHECK_FALSE(ratio_attack(stored_form, p).has_value());
    CHECK_FALSE(ratio_attack(answers, p).has_value());
}

TEST_CASE("a c1 outside the group shows nothing of the same-r key") {
    for (std::uint64_t seed = 0; seed < 8; ++seed) {
        const KeyPair keys = calc_keys("calc:same-r-1024", seed);
        const SafePrimeGroup& group = *same_r_group(keys.public_key.scheme());
        const Natural one = residue_of(group.modulus(), 1);
        const ElGamalPair order_two{group.modulus().negate(one), one};
        CHECK(ElGamalDecryptor(group, keys.secret_key.bytes()).decrypt({&order_two, 1})[0] == one);
        CHECK_FALSE(decode_pairs(group, Bytes(256)).has_value());
    }
}

TEST_CASE("under the default the attack fails on everything that either server sees") {
    const mpz_class ring = mpz_class(1) << 128;
    Integers same_factor = plain_ages();
    for (mpz_class& each : same_factor) each = each * (ring / 3) % ring;
    REQUIRE((ratio_attack(same_factor, ring) == plain_ages())); // it does work in this ring

    const KeyPair keys = calc_keys();
    const StoredTable table = table_of(keys);
    const ByteView cells = ByteView(table.payload).first(bytes_of(ages).size());
    Words pads(ages.size());
    pads_of(open_table(table.head, Decapsulator(keys.secret_key)).key).fill(0, 0, pads);
    std::vector<Integers> calculation_sees{integers_in(cells, sizeof(Word))};
    std::vector<Integers> transformation_sees{integers_in(bytes_of(pads), sizeof(Word))};
    REQUIRE((combined(calculation_sees[0], transformation_sees[0], -1, ring) == plain_ages()));

    // Two runs, so that a mask or a pad that served twice would show in a difference.
    for (const std::uint64_t seed : {1, 2}) {
        Parties parties;
        parties.run(keys.secret_key, {table}, {"a = age", "b = age^3"}, seed);
        const auto see = [&](std::vector<Integers>& view, const Pipe& pipe) {
            for (const Message kind : {Message::openings, Message::corrections, Message::results}) {
                for (const Bytes& body : pipe.messages(kind)) {
                    if (body.size() == cells.size())
                        view.push_back(integers_in(body, sizeof(Word)));
                }
            }
        };
        for (const Pipe* pipe : {&parties.from_transformation, &parties.to_transformation}) {
            see(calculation_sees, *pipe);
            see(transformation_sees, *pipe);
        }
        see(calculation_sees, parties.from_owner);
        see(calculation_sees, parties.to_owner);
        for (const ByteView secret :
             {cells.first(sizeof(Word)), ByteView(table.payload).last(32)}) {
            CHECK_FALSE(mentions(text_of(parties.to_transformation.bytes), text_of(secret)));
        }
    }
    REQUIRE(calculation_sees.size() == 21);
    REQUIRE(transformation_sees.size() == 13);

    const auto resists = [&](const Integers& seen) {
        return !ratio_attack(seen, ring) &&
               std::set(seen.begin(), seen.end()).size() == seen.size();
    };
    for (const std::vector<Integers>& view : {calculation_sees, transformation_sees}) {
        for (std::size_t i = 0; i < view.size(); ++i) {
            CHECK(resists(view[i]));
            for (std::size_t j = 0; j < i; ++j) {
                CHECK(resists(combined(view[i], view[j], 1, ring)));
                CHECK(resists(combined(view[i], view[j], -1, ring)));
            }
        }
    }
}

TEST_CASE("a replayed or altered request is refused") {
    const KeyPair keys = calc_keys();
    Parties parties;
    parties.run(keys.secret_key, {table_of(keys)}, {"variance(age)"});
    const Bytes request = parties.to_transformation.messages(Message::request).at(0);

    // With the same randomness, and so the same challenge, it is a good request.
    REQUIRE(refusal_of(keys.secret_key, request, 1) == "accepted");
    CHECK(mentions(refusal_of(keys.secret_key, request, 99), "replay"));
    CHECK(mentions(refusal_of(calc_keys("calc", 5).secret_key, request, 1), "altered"));
    for (std::size_t i = 0; i < request.size(); i += 3) {
        Bytes altered = request;
        altered[i] ^= 1;
        CHECK(mentions(refusal_of(keys.secret_key, altered, 1), "altered"));
    }
}

TEST_CASE("a changed bit on any link is an error, never a number") {
    const KeyPair keys = calc_keys();
    const std::vector tables{table_of(keys)};
    const std::vector<std::string> texts{"sum(age^3)"};
    Parties intact;
    intact.run(keys.secret_key, tables, texts);
    for (Pipe Parties::*link : {&Parties::from_owner, &Parties::to_owner,
                                &Parties::from_transformation, &Parties::to_transformation}) {
        for (std::size_t at = 1; at < (intact.*link).bytes.size(); at += 23) {
            Parties parties;
            (parties.*link).flip_at = at;
            CHECK(fault_of([&] { parties.run(keys.secret_key, tables, texts); }) ==
                  Fault::bad_input);
        }
    }
}

TEST_CASE("results under a header that the transformation server did not make are refused") {
    const KeyPair keys = calc_keys(GENERATE("calc", "calc:same-r-1024"));
    Parties parties;
    parties.run(keys.secret_key, {table_of(keys, {1, 2})}, {"sum(age)"});
    const auto replay = [&](const Bytes& result_header) {
        Pipe in;
        Channel server(in, in, "");
        for (const Message kind : {Message::table, Message::challenge, Message::result_header,
                                   Message::tags, Message::results}) {
            server.send(kind, kind == Message::result_header
                                  ? result_header
                                  : parties.to_owner.messages(kind).at(0));
        }
        Pipe out;
        Channel channel(in, out, "the calculation server");
        Query query(keys.secret_key, std::array{WantedTable{"0"}}, {{parse_expression("sum(age)")}},
                    channel);
        Rng rng = seeded(3);
        return cause_of([&] { (void)query.answers(rng); });
    };
    Bytes message = parties.to_owner.messages(Message::result_header).at(0);
    REQUIRE(replay(message).empty());
    Rng rng = seeded(8);
    message.resize(sizeof(Digest));
    append(message, NewHeader(keys.public_key, rng).bytes);
    CHECK(mentions(replay(message), "did not make"));
}

TEST_CASE("the transformation server sees no tag") {
    const KeyPair keys = calc_keys();
    Parties parties;
    parties.run(keys.secret_key, {table_of(keys)}, {"variance(age)"});
    const Bytes tag = parties.to_owner.messages(Message::tags).at(0);
    for (const ByteView half : {ByteView(tag).first(32), ByteView(tag).last(32)}) {
        CHECK_FALSE(mentions(text_of(parties.to_transformation.bytes), text_of(half)));
    }
}

TEST_CASE("progress keeps a peer waiting, but only while it rises") {
    const auto fault_after = [](const std::vector<std::uint64_t>& reports) {
        Pipe pipe;
        Channel sender(pipe, pipe, "");
        for (const std::uint64_t rows : reports) {
            sender.send(Message::progress, ByteWriter().u64(rows).view());
        }
        sender.send(Message::done, {});
        Channel receiver(pipe, pipe, "");
        receiver.expect_rows(10);
        return fault_of([&] { (void)receiver.receive(Message::done); });
    };
    CHECK_FALSE(fault_after({3, 10}).has_value());
    CHECK(fault_after({3, 3}) == Fault::bad_input);
    CHECK(fault_after({11}) == Fault::bad_input);
}

TEST_CASE("only a peer that is allowed to may pause the work") {
    const auto fault_after_pause = [](bool allowed, ByteView body) {
        Pipe pipe;
        Channel sender(pipe, pipe, "");
        sender.send(Message::paused, body);
        sender.send(Message::done, {});
        Channel receiver(pipe, pipe, "");
        if (allowed) receiver.allow_pauses();
        return fault_of([&] { (void)receiver.receive(Message::done); });
    };
    CHECK_FALSE(fault_after_pause(true, {}).has_value());
    CHECK(fault_after_pause(false, {}) == Fault::bad_input);
    CHECK(fault_after_pause(true, Bytes(1)) == Fault::bad_input);
}

TEST_CASE("a server refuses a request that is cut short or out of range") {
    const KeyPair keys = calc_keys();
    Parties parties;
    parties.run(keys.secret_key, {table_of(keys)}, {"sum(age^3 + 2 * age)"});
    const Bytes message = parties.to_transformation.messages(Message::request).at(0);
    const ByteView encoded = ByteView(message).subspan(sizeof(Digest));
    for (std::size_t size = 0; size < encoded.size(); ++size) {
        CHECK(fault_of([&] { (void)Request::decode(encoded.first(size)); }) == Fault::bad_input);
    }
    const std::vector<std::function<void(Request&)>> changes{
        [](Request& r) { r.tables[0].circuit.gates[1].a = 1; },
        [](Request& r) { r.tables[0].circuit.outlets[0].b = 9; },
        [](Request& r) {
            r.tables[0].circuit.gates.push_back({Gate::Op::select, 1, 0});
        },
        [](Request& r) {
            r.tables[0].circuit.gates.push_back({Gate::Op::select, 0, 9});
        },
        [](Request& r) { r.tables[0].rows = 0; },
        [](Request& r) { r.tables.clear(); }};
    for (const auto& change : changes) {
        Request request = Request::decode(encoded);
        change(request);
        CHECK(fault_of([&] { (void)Request::decode(request.encode()); }) == Fault::bad_input);
    }
}

TEST_CASE("the owner's traffic grows only with products that are needed row by row") {
    const KeyPair keys = calc_keys();
    const auto corrections = [&](std::size_t rows, const std::string& text) {
        Parties parties;
        parties.run(keys.secret_key, {table_of(keys, Words(rows, 5))}, {text});
        std::size_t bytes = 0;
        for (const Bytes& body : parties.from_owner.messages(Message::corrections)) {
            bytes += body.size();
        }
        return bytes / sizeof(Word);
    };
    CHECK(corrections(10, "variance(age)") == 2);
    CHECK(corrections(20'000, "variance(age)") == 2);
    CHECK(corrections(20'000, "sum(3 * (age * (age + 1) + age^2))") == 2);
    CHECK(corrections(20'000, "sum(age^4)") == 20'000 + 1);
}

TEST_CASE("a damaged table is noticed by the server and by the owner") {
    const KeyPair keys = calc_keys(GENERATE("calc", "calc:same-r-1024"));
    const StoredTable intact = table_of(keys, {1, 2, 3});
    const auto is_noticed = [&](const StoredTable& table) {
        MemorySource payload(table.payload);
        CollectedRows rows;
        const auto keep = [&](const Group& group) { rows.write(group.lanes); };
        const auto decrypt = [&] { decrypt_table(table.head, payload, keys.secret_key, keep); };
        const auto query = [&] { Parties().run(keys.secret_key, {table}, {"sum(age)"}); };
        return fault_of(decrypt) == Fault::bad_input && fault_of(query) == Fault::bad_input &&
               rows.lanes.empty();
    };
    REQUIRE_FALSE(is_noticed(intact));
    for (std::size_t at = 0; at < intact.payload.size(); at += 31) {
        StoredTable table = intact;
        table.payload[at] ^= 1;
        CHECK(is_noticed(table));
        table.payload.resize(at);
        CHECK(is_noticed(table));
    }
    StoredTable table = intact;
    table.payload.push_back(0);
    CHECK(is_noticed(table));
    table = intact;
    table.head.layout.columns[0].decimals = 1;
    CHECK(is_noticed(table));
}

} // namespace pkx::test
