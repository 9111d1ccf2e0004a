// What the owner asks of the servers. It holds no column name and nothing derived from a cell.
#pragma once

#include "protocols/calc/circuit.hpp"
#include "schemes/keys.hpp"

namespace pkx::calc {

constexpr std::size_t most_tables = 4 * KiB;

using Nonce = std::array<std::uint8_t, 32>;

/// Where one table holds one of the circuit's inputs.
struct Binding {
    /// For the presence of a column in which this table lacks nothing.
    static constexpr std::uint32_t all_ones = UINT32_MAX;

    std::uint32_t lane = all_ones;
    Word factor = 1; ///< the power of ten that brings it to the decimals of the other tables
};

struct RequestedTable {
    Bytes header;
    std::uint64_t rows = 0;
    std::size_t lanes = 0;
    std::vector<Binding> inputs;
};

struct Request {
    Nonce nonce{};     ///< the owner's
    Nonce challenge{}; ///< the transformation server's
    Circuit circuit;
    std::vector<RequestedTable> tables;

    [[nodiscard]] std::uint64_t rows() const;
    [[nodiscard]] SecretBytes encode() const;
    [[nodiscard]] static Request decode(ByteView bytes);
};

[[nodiscard]] Digest request_mac(const SecretKey& key, ByteView request);
/// The seed of the transformation server's masks. Both nonces are in the request, so neither side
/// can be made to use a mask twice.
[[nodiscard]] Seed transformation_seed(const SecretKey& key, ByteView request);

} // namespace pkx::calc
