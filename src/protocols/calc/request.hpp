// What the owner asks of the servers. It holds no column name and nothing derived from a cell.
#pragma once

#include "protocols/calc/circuit.hpp"
#include "schemes/keys.hpp"

namespace pkx::calc {

constexpr std::size_t most_tables = 4 * KiB;

using Nonce = std::array<std::uint8_t, 32>;

/// Each table has a circuit of its own, so nothing shows which values two tables have in common.
struct RequestedTable {
    Bytes header;
    std::uint64_t rows = 0;
    Circuit circuit;

    void write(ByteWriter& writer) const;
};

struct Request {
    Nonce nonce{};     ///< the owner's
    Nonce challenge{}; ///< the transformation server's
    std::vector<RequestedTable> tables;

    [[nodiscard]] std::uint64_t rows() const;
    [[nodiscard]] SecretBytes encode() const;
    [[nodiscard]] static Request decode(ByteView bytes);
};

[[nodiscard]] Digest request_mac(const SecretKey& key, ByteView request);
/// Without it, anyone with the public key could pass off results of their own.
[[nodiscard]] Digest result_mac(const SecretKey& key, ByteView request, ByteView result_header);
/// The seed of the transformation server's masks. Both nonces are in the request, so neither side
/// can be made to use a mask twice.
[[nodiscard]] Seed transformation_seed(const SecretKey& key, ByteView request);

} // namespace pkx::calc
