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
            if (label == labels.end() && is_text && comparison.test == Comparison::Test::among) {
                doubt(comparison.column, value.text, labels);
            }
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

    void doubt(const std::string& column, const std::string& text, const Labels& labels) {
        if (doubts.size() == most_doubts) return;
        std::vector<std::string> known;
        for (const auto& [label, number] : labels) known.push_back(label);
        doubts.emplace_back(Fault::usage, "no row has " + quote(text) + " in " + quote(column),
                            did_you_mean(text, known) +
                                "text must match exactly, in letter case too");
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
    for (Expression& expression : question.expressions) {
        concerning(quote(expression.text), [&] {
            if (expression.is_new_column()) settler.settle(expression.formula);
            for (Measure& measure : expression.measures) {
                for (Formula& argument : measure.arguments) {
                    settler.settle_argument(argument, measure.statistic);
                }
            }
        });
    }
    return std::move(settler.doubts);
}

} // namespace pkx::calc
