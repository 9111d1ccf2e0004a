#include "protocols/calc/servers.hpp"

#include "protocols/calc/protocol.hpp"

namespace pkx::calc {
namespace {

/// Describes the tables that the owner names, and returns their scheme.
const Scheme& describe_tables(TableCursor& tables, Channel& owner) {
    ByteReader names(owner.receive(Message::open), "the list of tables");
    const std::size_t count = names.u32();
    if (count == 0 || count > most_tables) throw owner.malformed();
    const Scheme* scheme = nullptr;
    for (std::size_t i = 0; i < count; ++i) {
        const std::string name(names.text());
        const TableHead head = tables.add(name);
        if (scheme != nullptr && scheme != head.scheme) {
            throw Error(Fault::wrong_key, name + " has another scheme than the tables before it",
                        "query together only tables that are encrypted to one key");
        }
        scheme = head.scheme;
        owner.send(Message::table, head.encode());
    }
    names.finish();
    return *scheme;
}

void calculate(const TableStore& store, Channel& owner, Channel& transformation, Rng& rng) {
    owner.allow_pauses();
    const Channel::PauseRelay relay(owner, transformation);
    TableCursor tables(store);
    const Scheme& scheme = describe_tables(tables, owner);
    owner.send(Message::challenge, transformation.receive(Message::challenge));

    ByteReader message(owner.receive(Message::request), "the request");
    Seed seed(message.raw(Seed::size).first<Seed::size>());
    const ByteView authenticated = message.rest();
    ByteReader parts(authenticated, "the request");
    (void)parts.raw(sizeof(Digest)); // the MAC, which only the transformation server can check
    const Request request = Request::decode(parts.rest());
    if (!tables.accept(request)) throw owner.malformed("a request for other tables");
    transformation.send(Message::request, authenticated);
    owner.send(Message::result_header, transformation.receive(Message::result_header));

    owner.expect_rows(request.rows());
    const std::unique_ptr<Party> party =
        protocol_of(scheme)->calculation(std::move(seed), rng, tables, owner, transformation);
    evaluate(scheme, request, *party, &owner);
}

} // namespace

void serve_calculation(const TableStore& store, Channel& owner, Channel& transformation, Rng& rng) {
    try {
        calculate(store, owner, transformation, rng);
    } catch (...) {
        // The real cause may name a table, which the other server must not learn.
        transformation.send_failure(
            {Fault::system, "the query was given up", "the owner's pkx says why"});
        throw;
    }
}

void serve_transformation(const SecretKey& key, Channel& calculation, Rng& rng) {
    key.scheme().require(Use::calc);
    calculation.allow_pauses();
    Nonce challenge{};
    rng.fill(challenge);
    calculation.send(Message::challenge, ByteWriter().raw(key.fingerprint()).raw(challenge).view());
    const NewHeader results(key.public_key(), rng);

    ByteReader message(calculation.receive(Message::request), "the request");
    const ByteView mac = message.raw(sizeof(Digest));
    const ByteView encoded = message.rest();
    const auto refusal = [](const std::string& cause) {
        return Error(Fault::bad_input, cause,
                     "run the query again, and check who else can reach "
                     "the servers if this was not an accident");
    };
    // Whether a request is refused is no secret.
    if (!ct::declassify(ct::equal(mac, request_mac(key, encoded)))) {
        throw refusal("the request was altered, or is not from the key's owner");
    }
    const Request request = Request::decode(encoded);
    if (request.challenge != challenge) throw refusal("the request is a replay of an earlier one");
    calculation.send(
        Message::result_header,
        ByteWriter().raw(result_mac(key, encoded, results.bytes)).raw(results.bytes).view());
    calculation.expect_rows(request.rows());
    protocol_of(key.scheme())
        ->transform(request, key, transformation_seed(key, encoded), results.key, rng, calculation);
}

} // namespace pkx::calc
