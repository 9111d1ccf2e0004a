#include "protocols/calc/request.hpp"

#include "core/error.hpp"
#include "protocols/calc/layout.hpp"

namespace pkx::calc {
namespace {

void require_valid(bool valid) {
    if (!valid) throw damaged("the request's list of tables is not valid");
}

RequestedTable read_table(ByteReader& reader, std::size_t inputs) {
    RequestedTable table{to_bytes(reader.blob()), reader.u64(), reader.u32()};
    require_valid(table.rows != 0 && table.rows <= most_rows && table.lanes <= most_lanes);
    for (std::size_t i = 0; i < inputs; ++i) {
        const Binding binding{reader.u32(), word_at(reader.raw(sizeof(Word)), 0)};
        require_valid(binding.lane < table.lanes || binding.lane == Binding::all_ones);
        table.inputs.push_back(binding);
    }
    return table;
}

} // namespace

std::uint64_t Request::rows() const {
    std::uint64_t total = 0;
    for (const RequestedTable& table : tables) total += table.rows;
    return total;
}

SecretBytes Request::encode() const {
    ByteWriter writer;
    circuit.write(writer.raw(nonce).raw(challenge));
    writer.count(tables.size());
    for (const RequestedTable& table : tables) {
        writer.blob(table.header).u64(table.rows).count(table.lanes);
        for (const Binding& binding : table.inputs) {
            writer.u32(binding.lane).raw(bytes_of(std::array{binding.factor}));
        }
    }
    return writer.take();
}

Request Request::decode(ByteView bytes) {
    ByteReader reader(bytes, "the request");
    Request request{reader.array<sizeof(Nonce)>(), reader.array<sizeof(Nonce)>(),
                    Circuit::read(reader)};
    const std::size_t count = reader.u32();
    require_valid(count != 0 && count <= most_tables);
    for (std::size_t i = 0; i < count; ++i) {
        request.tables.push_back(read_table(reader, request.circuit.inputs));
    }
    reader.finish();
    return request;
}

Digest request_mac(const SecretKey& key, ByteView request) {
    return Hash("calc-request-mac").add(key.bytes()).add(request).digest();
}

Seed transformation_seed(const SecretKey& key, ByteView request) {
    return Hash("calc-request-seed").add(key.bytes()).add(request).key<Seed>();
}

} // namespace pkx::calc
