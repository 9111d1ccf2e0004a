#include "protocols/calc/ambiguity.hpp"

#include "core/spelling.hpp"

#include <set>

namespace pkx::calc {
namespace {

constexpr std::size_t most_doubts = 10;

bool is_whole_number(std::string_view text) {
    return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

class Settler {
public:
    explicit Settler(std::span<const NamedTable> tables) : tables_(tables) {
        for (const NamedTable& table : tables) {
            for (const Column& column : table.head().layout.columns) names_.insert(column.name);
        }
        has_numbered_column_ = std::ranges::any_of(names_, is_whole_number);
    }

    /// Nobody asks for the mean of a constant, though some do count one.
    void settle_argument(Formula& formula, Statistic statistic) {
        Term& first = formula.front();
        if (formula.size() == 1 && first.kind == Term::Kind::number &&
            statistic != Statistic::count &&
            (names_.contains(first.text) ||
             (has_numbered_column_ && is_whole_number(first.text)))) {
            first.kind = Term::Kind::column;
        }
        settle(formula);
    }

    void settle(Formula& formula) {
        for (Term& term : formula) {
            if (term.kind == Term::Kind::comparison) settle(term.comparison);
            if (term.kind != Term::Kind::number || !names_.contains(term.text)) continue;
            throw Error(Fault::usage, term.text + " is both a number and the name of a column",
                        "write \"" + term.text + "\" in double quotes for the column, or 0" +
                            term.text + " for the number");
        }
    }

    /// As in a weighted mean, whose weights would count also where there is no value.
    void doubt_ratio(const Expression& expression) {
        const std::vector<Measure>& measures = expression.measures;
        const auto is_total = [](const Measure& each) { return each.statistic <= Statistic::sum; };
        if (std::ranges::count(expression.formula, Term::Kind::divide, &Term::kind) == 0 ||
            std::ranges::count(measures, Statistic::sum, &Measure::statistic) == 0 ||
            !std::ranges::all_of(measures, is_total)) {
            return;
        }
        const std::set<std::string> first = gapped_columns(measures[0]);
        const auto is_alike = [&](const Measure& each) { return gapped_columns(each) == first; };
        if (std::ranges::all_of(measures, is_alike)) return;
        doubt("the parts of " + quote(expression.text) +
                  " leave out different rows, for their gaps",
              "to use the same rows in each, add the condition 'x is not missing', or write as in "
              "'sum(x*w) / sum(w + 0*x)'");
    }

    /// Numbers and text are ordered differently, and are never equal.
    void require_one_kind(const std::string& name) const {
        const bool is_text = tables_[0].find(name).is_text();
        for (const NamedTable& table : tables_) {
            if (table.find(name).is_text() == is_text) continue;
            throw Error(Fault::usage,
                        quote(name) + " holds text in " + (is_text ? tables_[0] : table).name() +
                            " and numbers in " + (is_text ? table : tables_[0]).name(),
                        "query them apart, or encrypt them again with the column alike in both");
        }
    }

    std::vector<Error> doubts;

private:
    using Labels = std::map<std::string, mpq_class>;

    void settle(Comparison& comparison) {
        if (comparison.test == Comparison::Test::missing) return;
        if (number_in(comparison.column) && !names_.contains(comparison.column)) {
            throw Error(
                Fault::usage, "no column is named " + comparison.column,
                "put the column on the left of a comparison, and the constant on the right");
        }
        require_one_kind(comparison.column);
        for (const Literal& value : comparison.values) {
            if (value.in_single_quotes || !names_.contains(value.text)) continue;
            throw Error(Fault::usage,
                        quote(value.text) + " names a column, and two columns cannot be compared",
                        "if it is meant as a value, put it in single quotes");
        }
        const Labels& labels = labels_of(comparison.column);
        const bool is_text = tables_[0].find(comparison.column).is_text();
        for (Literal& value : comparison.values) {
            const auto label = labels.find(value.text);
            // A number may be named as the table writes it, as in 5% or '1.234,5'.
            if (label != labels.end() && (value.in_single_quotes || !value.number)) {
                value.number = label->second;
            }
            const bool is_ordered = comparison.test != Comparison::Test::among;
            if (is_text && is_ordered) {
                require_order(labels, value.text);
            } else if (is_text && label == labels.end()) {
                doubt_text(comparison.column, value.text, labels);
            } else if (!is_text && value.number) {
                if (value.text.ends_with('%')) require_percentages(comparison.column, value);
                doubt_number(comparison.column, value, labels, is_ordered);
            }
        }
    }

    /// In any other column, 10 may stand for 10% as well as 0.1 may.
    void require_percentages(const std::string& column, const Literal& value) const {
        for (const NamedTable& table : tables_) {
            const FoundColumn found = table.find_categories(column);
            const auto is_percentage = [](const Category& each) {
                return each.label.ends_with('%');
            };
            const auto is_zero = [](const Category& each) { return each.scaled == 0; };
            if (std::ranges::any_of(found.categories, is_percentage) ||
                std::ranges::all_of(found.categories, is_zero))
                continue;
            throw Error(Fault::usage,
                        quote(value.text) + " is a percentage, and " + quote(column) +
                            " holds none",
                        "write the number as the column does, without %");
        }
    }

    static void require_order(const Labels& labels, const std::string& text) {
        for (const auto& [label, number] : labels) {
            if (bytes_give_order(label, text)) continue;
            throw Error(Fault::usage,
                        "the column holds text, and " + quote(label) + " and " + quote(text) +
                            " may not be in the order of their letters",
                        "write dates as 2020-01-31, in the table and in the condition, or list "
                        "the values with 'in (...)'");
        }
    }

    const Labels& labels_of(const std::string& column) {
        const auto [labels, is_new] = labels_.try_emplace(column);
        if (!is_new) return labels->second;
        for (const NamedTable& table : tables_) {
            const FoundColumn found = table.find_categories(column);
            for (const Category& each : found.categories) {
                labels->second.emplace(each.label, found.number_of(each));
            }
        }
        return labels->second;
    }

    void doubt(const std::string& cause, const std::string& remedy) {
        if (doubts.size() < most_doubts) doubts.emplace_back(Fault::usage, cause, remedy);
    }

    void doubt_text(const std::string& column, const std::string& text, const Labels& labels) {
        if (doubts.size() == most_doubts) return;
        std::vector<std::string> known;
        for (const auto& [label, number] : labels) known.push_back(label);
        doubt("no row has " + quote(text) + " in " + quote(column),
              did_you_mean(text, known) + "text must match exactly, in letter case too");
    }

    void doubt_number(const std::string& column, const Literal& value, const Labels& labels,
                      bool is_ordered) {
        const auto is_equal = [&](const auto& label) { return label.second == value.number; };
        const auto is_lower = [&](const auto& label) { return label.second < value.number; };
        if (labels.begin()->first.ends_with('%') && !value.text.ends_with('%') &&
            std::ranges::all_of(labels, is_lower)) {
            doubt(value.text + " is above all the percentages in " + quote(column),
                  "write " + value.text + "% if that is meant");
        } else if (!is_ordered && std::ranges::none_of(labels, is_equal)) {
            doubt("no row has " + value.text + " in " + quote(column),
                  "group by the column to see its values");
        }
    }

    /// Those that the measure uses and that have gaps.
    [[nodiscard]] std::set<std::string> gapped_columns(const Measure& measure) const {
        std::set<std::string> names;
        for (const Term& term : measure.arguments[0]) {
            if (term.kind != Term::Kind::column) continue;
            for (const NamedTable& table : tables_) {
                if (table.find(term.text).column.has_missing) names.insert(folded(term.text));
            }
        }
        return names;
    }

    std::span<const NamedTable> tables_;
    std::set<std::string> names_;
    std::map<std::string, Labels> labels_;
    bool has_numbered_column_ = false;
};

} // namespace

std::vector<Error> settle(Question& question, std::span<const NamedTable> tables) {
    Settler settler(tables);
    for (const std::string& name : question.by) settler.require_one_kind(name);
    for (Condition& condition : question.where) {
        concerning(quote(condition.text), [&] { settler.settle(condition.formula); });
    }
    const auto is_about_gaps = [](const Term& term) {
        return term.kind == Term::Kind::comparison &&
               term.comparison.test == Comparison::Test::missing;
    };
    const bool asks_about_gaps = std::ranges::any_of(question.where, [&](const Condition& each) {
        return std::ranges::any_of(each.formula, is_about_gaps);
    });
    for (Expression& expression : question.expressions) {
        concerning(quote(expression.text), [&] {
            if (expression.is_new_column()) settler.settle(expression.formula);
            for (Measure& measure : expression.measures) {
                for (Formula& argument : measure.arguments) {
                    settler.settle_argument(argument, measure.statistic);
                }
            }
            if (!asks_about_gaps) settler.doubt_ratio(expression);
        });
    }
    return std::move(settler.doubts);
}

} // namespace pkx::calc
