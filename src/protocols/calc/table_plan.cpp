#include "protocols/calc/table_plan.hpp"

#include "core/spelling.hpp"
#include "protocols/calc/row_compiler.hpp"

namespace pkx::calc {
namespace {

bool is_one_column(const Formula& formula) {
    return formula.size() == 1 && formula[0].kind == Term::Kind::column;
}

class Planner {
public:
    Planner(const Question& question, const NamedTable& table)
        : table_(table), rows_(table.head().layout.rows), builder_(rows_), algebra_(builder_),
          compiler_(table, builder_, algebra_) {
        for (const Condition& condition : question.where) {
            concerning(quote(condition.text),
                       [&] { filter_.insert(compiler_.condition(condition.formula)); });
        }
        for (const std::string& name : question.by) {
            const FoundColumn found = table.find_categories(name);
            Indicators& split = groups_.emplace_back(compiler_.indicators(found));
            for (const Wire present : compiler_.presence(found)) {
                split.push_back(builder_.opposite(present));
            }
        }
        if (!groups_.empty()) plan_.rows = sum(algebra_.indicator(filter_), groups_);
    }

    void add(const Expression& expression) {
        if (expression.is_new_column()) plan_.new_columns.push_back(new_column(expression.formula));
        for (const Measure& measure : expression.measures) {
            plan_.measures.push_back(measure.counts_values() ? counts(measure.arguments[0])
                                                             : moments(measure));
        }
    }

    std::pair<Circuit, TablePlan> finish() {
        Circuit circuit;
        std::tie(circuit, plan_.secrets) = builder_.finish();
        return {std::move(circuit), std::move(plan_)};
    }

private:
    Moments<OutletSum> moments(const Measure& measure) {
        const Statistic statistic = measure.statistic;
        const Formula& first = measure.arguments.front();
        const Formula& second = measure.arguments.back();
        const bool is_pair = measure.arguments.size() == 2;
        const bool is_linear = statistic <= Statistic::mean;
        algebra_.make_room(std::max(degree_of(first), degree_of(second)) * (is_linear ? 1 : 2),
                           rows_);

        Value x = statistic == Statistic::count ? counted(first) : compiler_.number(first);
        Value y = is_pair ? compiler_.number(second) : Value();
        const Masks masks = joined(joined(filter_, x.needs), y.needs);
        // Masking the factors takes fewer products for each row than masking their products.
        x = algebra_.masked(x, masks);
        y = algebra_.masked(y, masks);

        const auto products = [&](const Value& a, const Value& b) {
            return sum(algebra_.multiply(a, b), groups_);
        };
        Moments<OutletSum> sums;
        if (statistic != Statistic::sum) sums.n = sum(algebra_.indicator(masks), groups_);
        if (statistic != Statistic::count) sums.x = sum(x, groups_);
        if (is_pair) {
            sums.y = sum(y, groups_);
            sums.xy = products(x, y);
            if (statistic != Statistic::covariance) sums.yy = products(y, y);
        }
        if (is_pair ? statistic == Statistic::correlation : !is_linear) sums.xx = products(x, x);
        return sums;
    }

    /// Only its gaps matter, so it may be text.
    Value counted(const Formula& formula) {
        if (is_one_column(formula) && table_.find(formula[0].text).is_text()) {
            return {.needs = compiler_.presence(table_.find_categories(formula[0].text))};
        }
        return {.needs = compiler_.number(formula).needs};
    }

    Moments<OutletSum> counts(const Formula& formula) {
        if (!is_one_column(formula)) {
            throw Error(Fault::usage, "median, quantile, min and max take just a column",
                        "do the arithmetic on the result, as in '12 * median(age)'");
        }
        (void)compiler_.number(formula); // which refuses text
        std::vector<Indicators> splits = groups_;
        splits.push_back(compiler_.indicators(table_.find_categories(formula[0].text)));
        return {sum(algebra_.indicator(filter_), splits)};
    }

    OutletSum sum(const Value& value, const std::vector<Indicators>& splits) {
        OutletSum total;
        for (const auto& [wire, part] : (splits.empty() ? value : algebra_.packed(value)).parts) {
            if (splits.empty() && wire == builder_.constant(1)) {
                total.constant = part.weight * rows_;
            } else {
                total.multiples.push_back({part.weight, builder_.sums(wire, splits)});
            }
        }
        return total;
    }

    NewColumnPlan new_column(const Formula& formula) {
        algebra_.make_room(degree_of(formula), 1);
        const Value value = compiler_.number(formula);
        const Value stored = algebra_.packed(algebra_.masked(value, value.needs));
        NewColumnPlan column{emit(stored), emit(algebra_.indicator(value.needs))};
        for (const auto& [wire, part] : stored.parts) {
            column.magnitude += abs(part.weight) * builder_.bound(wire);
        }
        return column;
    }

    OutletSum emit(const Value& value) {
        OutletSum each_row;
        for (const auto& [wire, part] : value.parts) {
            if (wire == builder_.constant(1)) {
                each_row.constant = part.weight;
            } else {
                each_row.multiples.push_back({part.weight, builder_.emit(wire)});
            }
        }
        return each_row;
    }

    const NamedTable& table_;
    std::size_t rows_;
    CircuitBuilder builder_;
    RowAlgebra algebra_;
    RowCompiler compiler_;
    Masks filter_;
    std::vector<Indicators> groups_;
    TablePlan plan_;
};

} // namespace

std::pair<Circuit, TablePlan> plan_table(const Question& question, const NamedTable& table) {
    Planner planner(question, table);
    for (const Expression& expression : question.expressions) {
        concerning(quote(expression.text), [&] { planner.add(expression); });
    }
    return planner.finish();
}

} // namespace pkx::calc
