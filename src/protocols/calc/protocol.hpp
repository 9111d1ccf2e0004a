// All that differs between the calculator's two protocols: additive shares, and the paper's same-r.
#pragma once

#include "protocols/calc/collector.hpp"
#include "protocols/calc/table_cursor.hpp"

namespace pkx::calc {

/// Nothing that it makes refers back to it.
class Protocol {
public:
    virtual ~Protocol() = default;

    /// The bytes of one stored number.
    [[nodiscard]] virtual std::size_t cell_size() const = 0;
    /// The most numbers in one slice, over all its wires.
    [[nodiscard]] virtual std::size_t slice_budget() const = 0;

    [[nodiscard]] virtual std::unique_ptr<RawCellSealer>
    sealer(const PublicKey& recipient, const FileKey& key, Rng rng) const = 0;
    [[nodiscard]] virtual std::unique_ptr<RawCellOpener> opener(const SecretKey& secret_key,
                                                                const FileKey& key) const = 0;

    /// The seeds that the request gives to the two servers.
    struct Seeds {
        Seed calculation;
        Seed transformation;
    };
    [[nodiscard]] virtual std::unique_ptr<Collector> owner(const Collector::Setting& setting,
                                                           Seeds seeds) const = 0;
    [[nodiscard]] virtual std::unique_ptr<Party> calculation(Seed seed, Rng& rng,
                                                             TableCursor& tables, Channel& owner,
                                                             Channel& transformation) const = 0;
    /// The transformation server's whole part in an authenticated request.
    virtual void transform(const Request& request, const SecretKey& key, Seed seed,
                           const FileKey& result_key, Rng& rng, Channel& calculation) const = 0;
};

[[nodiscard]] std::unique_ptr<Protocol> protocol_of(const Scheme& scheme);

/// What the owner deals the calculation server of a circuit's choices.
[[nodiscard]] Words receive_choices(const Circuit& circuit, Channel& owner);

} // namespace pkx::calc
