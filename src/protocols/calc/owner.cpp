#include "protocols/calc/owner.hpp"

#include "core/topic.hpp"
#include "protocols/calc/protocol.hpp"

namespace pkx::calc {
namespace {

std::vector<NamedTable> open_tables(const SecretKey& key, std::span<const std::string> names,
                                    Channel& calculation) {
    key.scheme().require(Use::calc);
    if (names.size() > most_tables) {
        throw Error(Fault::usage, "the query is past the limit of 4,096 tables",
                    "join some of them first, by storing their columns as a new table");
    }
    ByteWriter list;
    list.count(names.size());
    for (const std::string& name : names) list.text(name);
    calculation.send(Message::open, list.view());

    const Decapsulator decapsulator(key);
    std::vector<NamedTable> tables;
    std::map<Bytes, std::string> seen;
    for (const std::string& name : names) {
        const ByteView reply = calculation.receive(Message::table);
        concerning(name, [&] {
            TableHead head = TableHead::decode(reply);
            (void)open_table(head, decapsulator);
            if (const auto [first, is_new] = seen.emplace(head.header, name); !is_new) {
                throw Error(Fault::usage, "it is the same table as " + first->second,
                            "name each table once, or its rows would count twice");
            }
            tables.push_back({name, std::move(head)});
        });
    }
    return tables;
}

} // namespace

Query::Query(const SecretKey& key, std::span<const std::string> tables,
             std::span<const Expression> expressions, Channel& calculation)
    : key_(key), calculation_(calculation),
      plan_(expressions, open_tables(key, tables, calculation)) {}

std::vector<Answer> Query::run(Rng& rng, RowSink* rows, Progress& progress) {
    Request& request = plan_.request;
    ByteReader greeting(
        calculation_.receive(Message::challenge, sizeof(Fingerprint) + sizeof(Nonce)),
        "the challenge");
    if (greeting.array<sizeof(Fingerprint)>() != key_.fingerprint()) {
        throw Error(Fault::wrong_key, "the transformation server holds another key",
                    "start it with a copy of the owner's key", Topic::secret_key);
    }
    request.challenge = greeting.array<sizeof(Nonce)>();
    rng.fill(request.nonce);
    // Fresh, not derived from the key, which the transformation server also has.
    auto seed = rng.draw<Seed>();
    const SecretBytes encoded = request.encode();
    ByteWriter message;
    message.raw(seed.view()).raw(request_mac(key_, encoded)).raw(encoded);
    calculation_.send(Message::request, message.view());

    calculation_.expect_rows(request.rows(), progress);
    const std::unique_ptr<Collector> party =
        protocol_of(key_.scheme())
            ->owner(plan_, key_, {std::move(seed), transformation_seed(key_, encoded)},
                    calculation_, rows);
    evaluate(key_.scheme(), request, *party, &calculation_);
    return plan_.answers(party->sums());
}

} // namespace pkx::calc
