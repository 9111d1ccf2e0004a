// From formulas over one table's rows to wires.
#pragma once

#include "protocols/calc/expression.hpp"
#include "protocols/calc/named_table.hpp"
#include "protocols/calc/row_algebra.hpp"

namespace pkx::calc {

/// The most columns' numbers that are multiplied together in it, or some number past any use.
[[nodiscard]] std::size_t degree_of(const Formula& formula);

class RowCompiler {
public:
    RowCompiler(const NamedTable& table, CircuitBuilder& builder, RowAlgebra& algebra)
        : table_(table), builder_(builder), algebra_(algebra) {}

    Value number(const Formula& formula);
    /// 1 where it holds, and 0 where it fails or a gap leaves it open.
    Wire condition(const Formula& formula);

    /// Nothing if the column has no gaps.
    Masks presence(const FoundColumn& found);
    /// One for each value. A gap is 0 in all.
    Indicators indicators(const FoundColumn& found);

private:
    /// As in SQL, a condition on a gap neither holds nor fails.
    struct Truth {
        Wire holds = 0;
        Wire fails = 0;
        Masks needs; ///< it does one or the other where these are 1
    };
    /// The values of one column for which a condition holds. Conditions on one column stay in this
    /// form while they are combined, which costs the servers nothing.
    struct Selection {
        FoundColumn found;
        std::vector<bool> chosen;
    };
    struct Verdict {
        std::optional<Selection> selection;
        Truth truth; ///< if there is no selection
    };

    void run(const Formula& formula);
    void run_arithmetic(const Term& term);
    Value column(const std::string& name);
    Verdict compare(const Comparison& comparison);
    Verdict combine(Verdict a, const Verdict& b, bool needs_both);
    Truth truth_of(const Verdict& verdict);

    const NamedTable& table_;
    CircuitBuilder& builder_;
    RowAlgebra& algebra_;
    std::vector<Value> values_;
    std::vector<Verdict> verdicts_;
};

} // namespace pkx::calc
