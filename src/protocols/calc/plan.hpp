// Compiles expressions for some tables: fixed point, missing values and overflow end here.
#pragma once

#include "protocols/calc/circuit_builder.hpp"
#include "protocols/calc/request.hpp"
#include "protocols/calc/statistics.hpp"
#include "protocols/calc/table.hpp"

namespace pkx::calc {

struct NamedTable {
    std::string name;
    TableHead head;
};

struct Plan {
    struct Sum {
        LinearSum scaled;
        unsigned decimals = 0;
    };
    struct Query {
        Statistic statistic;
        Moments<Sum> sums;
    };

    /// The expressions are all statistics or all new columns.
    Plan(std::span<const Expression> expressions, std::span<const NamedTable> tables);

    /// From the value of each outlet.
    [[nodiscard]] std::vector<Answer> answers(std::span<const Word> outlets) const;

    Request request; ///< without its nonces
    std::vector<mpz_class> outlet_bounds;
    std::vector<Query> queries;
    Layout new_table; ///< whose lanes are the outlets
};

} // namespace pkx::calc
