#include "protocols/calc/totals.hpp"

#include "core/spelling.hpp"

namespace pkx::calc {
namespace {

mpq_class in_cell(const OutletSum& sum, std::size_t cell, const Words& outlets) {
    mpq_class total = sum.constant;
    for (const auto& [weight, outlet] : sum.multiples) {
        total += weight * integer_of(outlets[outlet + cell]);
    }
    return total;
}

std::vector<GroupValue> values_of(const FoundColumn& found) {
    std::vector<GroupValue> values;
    for (const Category& each : found.categories) {
        values.push_back({each.label});
        if (!found.is_text()) values.back().number = found.number_of(each);
    }
    if (found.column.has_missing) values.emplace_back();
    return values;
}

std::vector<GroupValue> group_of(std::size_t cell,
                                 std::span<const std::vector<GroupValue>> splits) {
    std::vector<GroupValue> group(splits.size());
    for (std::size_t i = splits.size(); i-- > 0; cell /= splits[i].size()) {
        group[i] = splits[i][cell % splits[i].size()];
    }
    return group;
}

} // namespace

bool GroupValue::operator<(const GroupValue& other) const {
    if (!label || !other.label) return label.has_value() && !other.label;
    return number && other.number ? *number < *other.number : *label < *other.label;
}

Totals::Totals(const Plan& plan) : plan_(plan) {
    for (const Expression& expression : plan.question.expressions) {
        for (const Measure& measure : expression.measures) measures_.push_back(&measure);
    }
}

void Totals::add_totals(std::size_t table, const Words& outlets) {
    const TablePlan& plan = plan_.table_plans[table];
    std::vector<std::vector<GroupValue>> splits;
    std::size_t cells = 1;
    for (const std::string& name : plan_.question.by) {
        cells *= splits.emplace_back(values_of(plan_.tables[table].find(name))).size();
    }
    for (std::size_t cell = 0; cell < cells; ++cell) {
        if (!splits.empty() && in_cell(plan.rows, cell, outlets) == 0) continue;
        std::vector<MeasureTotals>& group = groups_[group_of(cell, splits)];
        group.resize(measures_.size());
        for (std::size_t i = 0; i < measures_.size(); ++i) {
            const Moments<OutletSum>& sums = plan.measures[i];
            if (!measures_[i]->counts_values()) {
                Moments<mpq_class>& totals = group[i].sums;
                totals.n += in_cell(sums.n, cell, outlets);
                totals.x += in_cell(sums.x, cell, outlets);
                totals.y += in_cell(sums.y, cell, outlets);
                totals.xx += in_cell(sums.xx, cell, outlets);
                totals.yy += in_cell(sums.yy, cell, outlets);
                totals.xy += in_cell(sums.xy, cell, outlets);
                continue;
            }
            const FoundColumn found = plan_.tables[table].find(measures_[i]->arguments[0][0].text);
            std::size_t finer_cell = cell * found.categories.size();
            for (const Category& each : found.categories) {
                group[i].counts[found.number_of(each)] += in_cell(sums.n, finer_cell++, outlets);
            }
        }
    }
}

std::vector<GroupAnswers> Totals::answers() const {
    std::vector<GroupAnswers> results;
    for (const auto& [group, totals] : groups_) {
        std::vector<Answer>& answers = results.emplace_back(GroupAnswers{group}).answers;
        auto next = totals.begin();
        for (const Expression& expression : plan_.question.expressions) {
            answers.push_back(concerning(quote(expression.text), [&] {
                std::vector<Real> values;
                for (const Measure& measure : expression.measures) {
                    const auto& [sums, counts] = *next++;
                    values.push_back(measure.counts_values()
                                         ? quantile_of(counts, measure.fraction)
                                         : statistic_of(measure.statistic, sums));
                }
                return result_of(expression.formula, values).answer();
            }));
        }
    }
    return results;
}

} // namespace pkx::calc
