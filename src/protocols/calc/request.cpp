#include "protocols/calc/request.hpp"

#include "core/error.hpp"
#include "protocols/calc/layout.hpp"

namespace pkx::calc {
namespace {

void require_valid(bool valid) {
    if (!valid) throw damaged("the request's list of tables is not valid");
}

RequestedTable read_table(ByteReader& reader) {
    RequestedTable table{to_bytes(reader.blob()), reader.u64(), Circuit::read(reader)};
    require_valid(table.rows != 0 && table.rows <= most_rows);
    return table;
}

} // namespace

void RequestedTable::write(ByteWriter& writer) const {
    circuit.write(writer.blob(header).u64(rows));
}

std::uint64_t Request::rows() const {
    std::uint64_t total = 0;
    for (const RequestedTable& table : tables) total += table.rows;
    return total;
}

SecretBytes Request::encode() const {
    ByteWriter writer;
    writer.raw(nonce).raw(challenge).count(tables.size());
    for (const RequestedTable& table : tables) table.write(writer);
    return writer.take();
}

Request Request::decode(ByteView bytes) {
    ByteReader reader(bytes, "the request");
    Request request{reader.array<sizeof(Nonce)>(), reader.array<sizeof(Nonce)>()};
    const std::size_t count = reader.u32();
    require_valid(count != 0 && count <= most_tables);
    for (std::size_t i = 0; i < count; ++i) request.tables.push_back(read_table(reader));
    reader.finish();
    return request;
}

Digest request_mac(const SecretKey& key, ByteView request) {
    return Hash("calc-request-mac").add(key.bytes()).add(request).digest();
}

Digest result_mac(const SecretKey& key, ByteView request, ByteView result_header) {
    return Hash("calc-result-mac").add(key.bytes()).add(request).add(result_header).digest();
}

Seed transformation_seed(const SecretKey& key, ByteView request) {
    return Hash("calc-request-seed").add(key.bytes()).add(request).key<Seed>();
}

} // namespace pkx::calc
