#include "protocols/calc/plan.hpp"

#include "core/spelling.hpp"
#include "protocols/calc/ambiguity.hpp"
#include "protocols/calc/channel.hpp"

#include <set>

namespace pkx::calc {
namespace {

Error too_wide() {
    return {Fault::usage, "it is past the limit of 720 digits, with 360 decimal places",
            "lower its degree, or give its constants fewer digits"};
}

unsigned decimals_of(const mpq_class& number) {
    mpz_class rest = number.get_den();
    const auto remove = [&](int prime) {
        return mpz_remove(rest.get_mpz_t(), rest.get_mpz_t(), mpz_class(prime).get_mpz_t());
    };
    const auto places = static_cast<unsigned>(std::max(remove(2), remove(5)));
    if (rest == 1) return places;
    throw Error(Fault::usage, "its decimals would never end, and a table holds exact numbers",
                "multiply by a decimal such as 0.333, or divide when you query the table");
}

/// One that holds what any of the tables can give.
Column new_column(const std::string& name, std::size_t index, std::span<const TablePlan> plans) {
    unsigned decimals = 0;
    mpq_class magnitude;
    bool has_missing = false;
    for (const TablePlan& plan : plans) {
        const NewColumnPlan& column = plan.new_columns[index];
        decimals = std::max(decimals, decimals_of(column.value.constant));
        for (const OutletSum::Multiple& each : column.value.multiples) {
            decimals = std::max(decimals, decimals_of(each.weight));
        }
        magnitude = std::max(magnitude, column.magnitude);
        has_missing |= column.presence.constant != 1;
    }
    const mpz_class scaled(magnitude * power_of_ten(decimals));
    Column column = Column::holding(name, scaled, decimals, has_missing);
    if (decimals > most_column_decimals || column.limbs > most_limbs) throw too_wide();
    return column;
}

} // namespace

void require_coherent(const Question& question) {
    const bool makes_table = question.expressions.at(0).is_new_column();
    std::set<std::string> names;
    for (const Expression& expression : question.expressions) {
        concerning(quote(expression.text), [&] {
            if (expression.is_new_column() != makes_table) {
                throw Error(Fault::usage, "one run cannot make both statistics and new columns",
                            "store the new columns first, and then query the new table");
            }
            if (makes_table && !names.insert(expression.name).second) {
                throw Error(Fault::usage, "two new columns have this name", "rename one of them");
            }
        });
    }
    if (makes_table && (!question.by.empty() || !question.where.empty())) {
        throw Error(Fault::usage,
                    "a new table cannot be grouped or filtered: its size would show how many "
                    "rows match",
                    "keep every row, and store the condition as 1 or 0, as in 'adult = age >= 18'");
    }
    for (const std::string& name : question.by) {
        if (names.insert(name).second) continue;
        throw Error(Fault::usage, "the groups are made by " + quote(name) + " twice",
                    "name it once");
    }
}

Plan::Plan(Question asked, std::vector<NamedTable> named_tables)
    : question(std::move(asked)), tables(std::move(named_tables)) {
    require_coherent(question);
    doubts = settle(question, tables);
    ByteWriter encoded;
    for (const NamedTable& table : tables) {
        auto [circuit, plan] = plan_table(question, table);
        table_plans.push_back(std::move(plan));
        request.tables.push_back(
            {table.head().header, table.head().layout.rows, std::move(circuit)});
        request.tables.back().write(encoded);
        if (encoded.view().size() > most_message_bytes) {
            throw Error(Fault::usage, "the request would be past the limit of 32 MiB",
                        "query fewer tables or groups at a time");
        }
    }
    if (!question.expressions[0].is_new_column()) return;
    new_table.rows = request.rows();
    for (const Expression& expression : question.expressions) {
        new_table.columns.push_back(concerning(quote(expression.text), [&] {
            return new_column(expression.name, new_table.columns.size(), table_plans);
        }));
    }
    if (new_table.columns.size() > most_columns || new_table.lanes() > most_lanes) {
        throw Error(Fault::usage,
                    "the new table is past the limit of 16,384 columns or 65,536 lanes",
                    "make several tables");
    }
}

} // namespace pkx::calc
