// The default protocol's two servers. A padded value and its negated pad are additive shares, and
// products use Beaver's triples, which the owner deals from one seed for each server.
#pragma once

#include "protocols/calc/table_cursor.hpp"

namespace pkx::calc {

/// One server's half of the triples, for any row.
class Triples {
public:
    explicit Triples(Seed seed) : stream_(std::move(seed)) {}

    /// Its share of a factor's mask. A wire has one mask and is opened once, however many products
    /// it enters.
    void masks(Wire wire, const Slice& slice, Words& out) const { fill(wire, slice, out); }
    /// The transformation server's share of the product of two masks. The calculation server's
    /// share is the owner's correction.
    void products(Wire wire, const Slice& slice, Words& out) const {
        fill(product_streams + wire, slice, out);
    }
    /// The same, for a whole sum of such products.
    [[nodiscard]] Word sum_of_products(std::size_t outlet) const {
        return stream_.at(2 * product_streams, outlet);
    }

private:
    static constexpr std::uint64_t product_streams = std::uint64_t{1} << 32;

    void fill(std::uint64_t stream, const Slice& slice, Words& out) const {
        out.resize(slice.rows);
        stream_.fill(stream, slice.position, out);
    }

    Keystream stream_;
};

[[nodiscard]] std::unique_ptr<Party> calculation_shares(const Circuit& circuit, Seed seed,
                                                        TableCursor& tables, Channel& owner,
                                                        Channel& transformation);

[[nodiscard]] std::unique_ptr<Party> transformation_shares(const Request& request, Seed seed,
                                                           const SecretKey& key,
                                                           const FileKey& result_key,
                                                           Channel& calculation);

} // namespace pkx::calc
