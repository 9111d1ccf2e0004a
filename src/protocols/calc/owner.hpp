// One query, as the owner of the key sees it.
#pragma once

#include "protocols/calc/channel.hpp"
#include "protocols/calc/totals.hpp"

namespace pkx::calc {

struct WantedTable {
    std::string name;
    /// If given, the table's context must be this. Anyone can make a table for a public key.
    std::optional<Digest> id;
};

/// It runs once.
class Query {
public:
    /// Learns the tables' layouts from the calculation server, and compiles the question.
    /// Whatever is refused is refused here, before a server has done any work.
    Query(const SecretKey& key, std::span<const WantedTable> tables, Question question,
          Channel& calculation);

    [[nodiscard]] const std::vector<Error>& doubts() const { return plan_.doubts; }

    /// For statistics.
    [[nodiscard]] std::vector<GroupAnswers> answers(Rng& rng,
                                                    Progress& progress = Progress::ignored());

    // For new columns.
    [[nodiscard]] const Layout& new_table() const { return plan_.new_table; }
    void write_rows(Rng& rng, RowSink& rows, Progress& progress = Progress::ignored());

private:
    void run(Rng& rng, OutletSink& sink, Progress& progress);
    [[nodiscard]] FileKey receive_result_key(ByteView request);

    const SecretKey& key_;
    Channel& calculation_;
    Plan plan_;
};

} // namespace pkx::calc
