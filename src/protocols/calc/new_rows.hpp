// The owner puts the outlets together into the rows of a new table.
#pragma once

#include "protocols/calc/plan.hpp"

namespace pkx::calc {

class NewRows final : public OutletSink {
public:
    NewRows(const Plan& plan, RowSink& out)
        : plan_(plan), out_(out), lanes_(plan.new_table.lanes()) {}

    void add_rows(std::size_t table, std::size_t rows, const Lanes& outlets) override;

private:
    const Plan& plan_;
    RowSink& out_;
    Lanes lanes_;
};

} // namespace pkx::calc
