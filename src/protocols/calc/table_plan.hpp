// Compiles a question for one table: its circuit, and how the owner reads the outlets.
#pragma once

#include "protocols/calc/circuit_builder.hpp"
#include "protocols/calc/named_table.hpp"
#include "protocols/calc/statistics.hpp"

namespace pkx::calc {

/// A number that the owner puts together: a constant, plus multiples of outlets.
struct OutletSum {
    struct Multiple {
        mpq_class weight;
        std::size_t outlet; ///< of the first cell, where there are groups
    };

    mpq_class constant;
    std::vector<Multiple> multiples;
};

struct NewColumnPlan {
    OutletSum value;
    OutletSum presence;
    mpq_class magnitude; ///< which no value passes
};

/// A cell is one value, or else the gap, of each column that the question groups by. The last of
/// those columns changes fastest.
struct TablePlan {
    CircuitSecrets secrets;
    /// In each cell, where there are groups.
    OutletSum rows;
    /// Of all the expressions in turn. One that counts values has only `n`, with each cell split
    /// further by the values of its column.
    std::vector<Moments<OutletSum>> measures;
    std::vector<NewColumnPlan> new_columns;
};

[[nodiscard]] std::pair<Circuit, TablePlan> plan_table(const Question& question,
                                                       const NamedTable& table);

} // namespace pkx::calc
