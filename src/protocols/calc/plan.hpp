// A question, compiled for some tables. Whatever can be refused without the servers is refused
// here.
#pragma once

#include "protocols/calc/request.hpp"
#include "protocols/calc/table_plan.hpp"

namespace pkx::calc {

/// A usage Error if its parts do not go together, whatever the tables.
void require_coherent(const Question& question);

struct Plan {
    Plan(Question asked, std::vector<NamedTable> named_tables);

    Question question;
    std::vector<NamedTable> tables;
    std::vector<TablePlan> table_plans;
    Request request; ///< without its nonces
    Layout new_table;
    /// What looks like a slip, though it has an answer.
    std::vector<Error> doubts;
};

/// Takes what the outlets hold, once that is known to come from authentic rows.
class OutletSink {
public:
    virtual ~OutletSink() = default;
    /// With a lane for each outlet, which is empty for a sum.
    virtual void add_rows(std::size_t /*table*/, std::size_t /*rows*/, const Lanes& /*outlets*/) {}
    virtual void add_totals(std::size_t /*table*/, const Words& /*outlets*/) {}
};

} // namespace pkx::calc
