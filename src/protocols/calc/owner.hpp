// One query, as the owner of the key sees it.
#pragma once

#include "protocols/calc/channel.hpp"
#include "protocols/calc/plan.hpp"

namespace pkx::calc {

class Query {
public:
    /// Learns the tables' layouts from the calculation server, and compiles the expressions.
    /// Whatever is refused is refused here, before a server has done any work.
    Query(const SecretKey& key, std::span<const std::string> tables,
          std::span<const Expression> expressions, Channel& calculation);

    /// For new columns.
    [[nodiscard]] const Layout& new_table() const { return plan_.new_table; }

    /// Runs it, once. Returns an answer for each statistic, or writes the new columns to `rows`.
    std::vector<Answer> run(Rng& rng, RowSink* rows = nullptr,
                            Progress& progress = Progress::ignored());

private:
    const SecretKey& key_;
    Channel& calculation_;
    Plan plan_;
};

} // namespace pkx::calc
