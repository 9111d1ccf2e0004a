// The default protocol. A padded value and its negated pad are additive shares, and products use
// Beaver's triples, which the owner deals from one seed for each server.
#pragma once

#include "protocols/calc/protocol.hpp"

namespace pkx::calc {

/// A cell is its value plus word `row` of stream `lane`.
[[nodiscard]] Keystream pads_of(const FileKey& key);

[[nodiscard]] std::unique_ptr<Protocol> sharing_protocol();

} // namespace pkx::calc
