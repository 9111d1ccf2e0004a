// The owner merges the tables' sums, group by group, and works out the answers.
#pragma once

#include "protocols/calc/plan.hpp"

namespace pkx::calc {

/// A group's value in one column.
struct GroupValue {
    std::optional<std::string> label; ///< empty for the gap
    std::optional<mpq_class> number;

    /// Numbers by size and text by bytes, with the gap last.
    bool operator<(const GroupValue& other) const;
};

struct GroupAnswers {
    std::vector<GroupValue> group; ///< for each column that is grouped by
    std::vector<Answer> answers;   ///< for each expression
};

class Totals final : public OutletSink {
public:
    explicit Totals(const Plan& plan);

    void add_totals(std::size_t table, const Words& outlets) override;

    /// For each group that has any row, in order; or, without groups, always just one.
    [[nodiscard]] std::vector<GroupAnswers> answers() const;

private:
    struct MeasureTotals {
        Moments<mpq_class> sums;
        Histogram counts;
    };

    const Plan& plan_;
    std::vector<const Measure*> measures_;
    std::map<std::vector<GroupValue>, std::vector<MeasureTotals>> groups_;
};

} // namespace pkx::calc
