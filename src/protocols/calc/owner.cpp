#include "protocols/calc/owner.hpp"

#include "core/topic.hpp"
#include "protocols/calc/new_rows.hpp"
#include "protocols/calc/protocol.hpp"

namespace pkx::calc {
namespace {

/// Naming another key is no remedy where that would only fail on another table.
TableSecrets open_one_of(std::size_t tables, const TableHead& head, const Decapsulator& key) {
    try {
        return open_table(head, key);
    } catch (const Error& error) {
        if (tables == 1 || error.fault() != Fault::wrong_key) throw;
        throw Error(Fault::wrong_key, error.cause(),
                    "a query's tables need one key, so if theirs differ, as after a rotation, "
                    "decrypt some and encrypt them to the key of the others",
                    Topic::secret_key);
    }
}

std::vector<NamedTable> open_tables(const SecretKey& key, std::span<const WantedTable> wanted,
                                    Channel& calculation) {
    key.scheme().require(Use::calc);
    if (wanted.size() > most_tables) {
        throw Error(Fault::usage, "the query is past the limit of 4,096 tables",
                    "join some of them first, by storing their columns as a new table");
    }
    ByteWriter list;
    list.count(wanted.size());
    for (const WantedTable& table : wanted) list.text(table.name);
    calculation.send(Message::open, list.view());

    const Decapsulator decapsulator(key);
    std::vector<NamedTable> tables;
    std::map<Bytes, std::string> seen;
    for (const WantedTable& table : wanted) {
        const std::string& name = table.name;
        const ByteView reply = calculation.receive(Message::table);
        concerning(name, [&] {
            TableHead head = TableHead::decode(reply);
            if (table.id && table.id != head.context()) {
                throw Error(Fault::bad_input, "it is not the table that is pinned",
                            "check the order of the pins; if they are right, the table was "
                            "replaced, so get it again from its source");
            }
            TableSecrets secrets = open_one_of(wanted.size(), head, decapsulator);
            if (const auto [first, is_new] = seen.emplace(head.header, name); !is_new) {
                throw Error(Fault::usage, "it is the same table as " + first->second,
                            "name each table once, or its rows would count twice");
            }
            tables.emplace_back(name, std::move(head), std::move(secrets));
        });
    }
    return tables;
}

} // namespace

Query::Query(const SecretKey& key, std::span<const WantedTable> tables, Question question,
             Channel& calculation)
    : key_(key), calculation_(calculation),
      plan_(std::move(question), open_tables(key, tables, calculation)) {}

std::vector<GroupAnswers> Query::answers(Rng& rng, Progress& progress) {
    Totals totals(plan_);
    run(rng, totals, progress);
    return totals.answers();
}

void Query::write_rows(Rng& rng, RowSink& rows, Progress& progress) {
    NewRows sink(plan_, rows);
    run(rng, sink, progress);
}

void Query::run(Rng& rng, OutletSink& sink, Progress& progress) {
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
    const FileKey result_key = receive_result_key(encoded);
    const std::unique_ptr<Collector> party =
        protocol_of(key_.scheme())
            ->owner({plan_, key_, result_key, calculation_, sink},
                    {std::move(seed), transformation_seed(key_, encoded)});
    evaluate(key_.scheme(), request, *party, &calculation_);
}

FileKey Query::receive_result_key(ByteView request) {
    ByteReader message(calculation_.receive(Message::result_header), "the results' header");
    const ByteView mac = message.raw(sizeof(Digest));
    const ByteView header = message.rest();
    // Whether it is authentic is no secret.
    if (!ct::declassify(ct::equal(mac, result_mac(key_, request, header)))) {
        throw calculation_.malformed("a header for the results that the other server did not make");
    }
    return open_header(header, Decapsulator(key_));
}

} // namespace pkx::calc
