#include "protocols/calc/plan.hpp"

#include "core/spelling.hpp"
#include "core/topic.hpp"

#include <set>

namespace pkx::calc {
namespace {

using Presences = std::set<Wire>;

/// A row-wise number, times 10^decimals.
struct Value {
    Wire wire = 0;
    unsigned decimals = 0;
    Presences needs;  ///< it is missing where any of these is 0
    Presences zeroed; ///< those of them that already make the wire 0
};

Presences either(Presences a, const Presences& b) {
    a.insert(b.begin(), b.end());
    return a;
}

/// Finds a table's columns by name: exactly, or else in the only other letter case that it has.
class ColumnIndex {
public:
    struct Entry {
        const Column* column;
        std::uint32_t lane;
    };

    explicit ColumnIndex(const NamedTable& table) : table_(table) {
        std::uint32_t lane = 0;
        for (const Column& column : table.head.layout.columns) {
            entries_.emplace(folded(column.name), Entry{&column, lane});
            lane += column.has_missing ? 2 : 1;
        }
    }

    [[nodiscard]] Entry find(const std::string& name) const {
        const auto [first, last] = entries_.equal_range(folded(name));
        for (auto each = first; each != last; ++each) {
            if (each->second.column->name == name || std::next(first) == last) return each->second;
        }
        throw unknown(name);
    }

private:
    [[nodiscard]] Error unknown(const std::string& name) const {
        const std::string cause = table_.name + " has no column " + quote(name);
        std::vector<std::string> known;
        for (const Column& column : table_.head.layout.columns) {
            if (column.name.starts_with(name + '-')) {
                return {Fault::usage, cause,
                        "a bare '-' subtracts, so write \"" + column.name + "\" in double quotes"};
            }
            known.push_back(column.name);
        }
        return {Fault::usage, cause, did_you_mean(name, known) + "check the name against the table",
                Topic::table_columns};
    }

    const NamedTable& table_;
    std::multimap<std::string, Entry> entries_;
};

class Compiler {
public:
    Compiler(std::span<const NamedTable> tables, Request& request)
        : request_(request), builder_(std::size_t{request.rows()}),
          indices_(tables.begin(), tables.end()) {}

    [[nodiscard]] const CircuitBuilder& builder() const { return builder_; }

    Plan::Query query(Statistic statistic, std::span<const Polynomial> arguments) {
        const Value x = evaluate(arguments.front());
        const Value y = evaluate(arguments.back());
        const Presences needs = either(x.needs, y.needs);
        const auto sum = [&](const Value& value) {
            return Plan::Sum{builder_.sum(masked(value, needs)), value.decimals};
        };
        const bool is_pair = arguments.size() == 2;
        const bool is_linear = statistic <= Statistic::mean;
        Plan::Query result{statistic};
        if (statistic != Statistic::sum) result.sums.n = sum(number(1));
        if (statistic != Statistic::count) result.sums.x = sum(x);
        if (!is_linear && statistic != Statistic::covariance) result.sums.xx = sum(multiply(x, x));
        if (statistic == Statistic::correlation) result.sums.yy = sum(multiply(y, y));
        if (is_pair) {
            result.sums.y = sum(y);
            result.sums.xy = sum(multiply(x, y));
        }
        return result;
    }

    Column new_column(const std::string& name, const Polynomial& polynomial) {
        const Value value = evaluate(polynomial);
        builder_.emit(masked(value, value.needs));
        if (!value.needs.empty()) builder_.emit(masked(number(1), value.needs));
        return {name, width_for(builder_.bound(value.wire)), value.decimals, !value.needs.empty()};
    }

private:
    Value evaluate(const Polynomial& polynomial) {
        std::vector<Value> stack;
        const auto pop = [&] {
            Value top = std::move(stack.back());
            stack.pop_back();
            return top;
        };
        for (const Term& term : polynomial) {
            if (term.kind == Term::Kind::column) {
                stack.push_back(column(term.column));
            } else if (term.kind == Term::Kind::number) {
                stack.push_back(number(term.digits, term.scale));
            } else if (term.kind == Term::Kind::negate) {
                stack.back() = multiply(stack.back(), number(-1));
            } else if (term.kind == Term::Kind::power) {
                stack.back() = power(stack.back(), term.scale);
            } else {
                const Value b = pop();
                Value& a = stack.back();
                a = term.kind == Term::Kind::add ? add(a, b) : multiply(a, b);
            }
        }
        return pop();
    }

    /// The tables may differ in a column's lane, width and decimals, and in whether it has gaps.
    Value column(const std::string& name) {
        if (const auto known = columns_.find(name); known != columns_.end()) return known->second;
        std::vector<ColumnIndex::Entry> found;
        Value value;
        bool has_missing = false;
        for (const ColumnIndex& index : indices_) {
            const Column& each = *found.emplace_back(index.find(name)).column;
            value.decimals = std::max(value.decimals, each.decimals);
            has_missing |= each.has_missing;
        }
        mpz_class bound;
        for (std::size_t i = 0; i < found.size(); ++i) {
            const auto& [each, lane] = found[i];
            const mpz_class factor = power_of_ten(value.decimals - each->decimals);
            bound = std::max<mpz_class>(bound, each->bound() * factor);
            std::vector<Binding>& inputs = request_.tables[i].inputs;
            inputs.push_back({lane, word_of(factor)});
            if (has_missing) inputs.push_back({each->has_missing ? lane + 1 : Binding::all_ones});
        }
        value.wire = builder_.input(bound);
        if (has_missing) value.needs = value.zeroed = {builder_.input(1)};
        return columns_[name] = value;
    }

    static unsigned checked(unsigned decimals) {
        if (decimals <= most_decimals) return decimals;
        throw Error(Fault::usage, "it is past the limit of 72 decimal places",
                    "lower its degree, or give its constants fewer decimals");
    }

    Value number(const mpz_class& digits, unsigned decimals = 0) {
        return {builder_.constant(digits), checked(decimals)};
    }

    Value add(const Value& a, const Value& b) {
        const unsigned decimals = std::max(a.decimals, b.decimals);
        const auto aligned = [&](const Value& value) {
            return builder_.multiply(value.wire,
                                     builder_.constant(power_of_ten(decimals - value.decimals)));
        };
        const Wire left = aligned(a);
        Value sum{builder_.add(left, aligned(b)), decimals, either(a.needs, b.needs)};
        std::ranges::set_intersection(a.zeroed, b.zeroed,
                                      std::inserter(sum.zeroed, sum.zeroed.end()));
        return sum;
    }

    Value multiply(const Value& a, const Value& b) {
        return {builder_.multiply(a.wire, b.wire), checked(a.decimals + b.decimals),
                either(a.needs, b.needs), either(a.zeroed, b.zeroed)};
    }

    Value power(const Value& base, unsigned exponent) {
        Value result = number(1);
        result.needs = base.needs;
        for (unsigned bit = std::bit_floor(exponent); bit != 0; bit /= 2) {
            result = multiply(result, result);
            if ((exponent & bit) != 0) result = multiply(result, base);
        }
        return result;
    }

    /// The value where all of `needs` are present, and 0 elsewhere.
    Wire masked(const Value& value, const Presences& needs) {
        Wire mask = builder_.constant(1);
        for (const Wire presence : needs) {
            if (!value.zeroed.contains(presence)) mask = builder_.multiply(mask, presence);
        }
        return builder_.multiply(value.wire, mask);
    }

    Request& request_;
    CircuitBuilder builder_;
    std::vector<ColumnIndex> indices_;
    std::map<std::string, Value> columns_;
};

} // namespace

Plan::Plan(std::span<const Expression> expressions, std::span<const NamedTable> tables) {
    for (const NamedTable& table : tables) {
        const Layout& layout = table.head.layout;
        request.tables.push_back({table.head.header, layout.rows, layout.lanes()});
    }
    new_table.rows = std::size_t{request.rows()};
    Compiler compiler(tables, request);
    std::set<std::string> names;
    for (const Expression& expression : expressions) {
        concerning(quote(expression.text), [&] {
            if (expression.statistic.has_value() != expressions[0].statistic.has_value()) {
                throw Error(Fault::usage, "one run cannot make both statistics and new columns",
                            "store the new columns first, and then query the new table");
            }
            if (expression.statistic) {
                queries.push_back(compiler.query(*expression.statistic, expression.arguments));
            } else if (names.insert(expression.name).second) {
                new_table.columns.push_back(
                    compiler.new_column(expression.name, expression.arguments.front()));
            } else {
                throw Error(Fault::usage, "two new columns have this name", "rename one of them");
            }
        });
    }
    request.circuit = compiler.builder().circuit();
    outlet_bounds = compiler.builder().outlet_bounds();
}

std::vector<Answer> Plan::answers(std::span<const Word> outlets) const {
    const mpz_class rows = std::size_t{request.rows()};
    const auto total = [&](const Sum& sum) -> mpq_class {
        mpz_class scaled = sum.scaled.each_row * rows;
        for (const auto& [outlet, factor] : sum.scaled.outlets) {
            scaled += factor * integer_of(outlets[outlet]);
        }
        return mpq_class(scaled) / power_of_ten(sum.decimals);
    };
    std::vector<Answer> results;
    for (const auto& [statistic, sums] : queries) {
        results.push_back(answer_of(statistic, {total(sums.n), total(sums.x), total(sums.y),
                                                total(sums.xx), total(sums.yy), total(sums.xy)}));
    }
    return results;
}

} // namespace pkx::calc
