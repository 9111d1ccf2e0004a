#include "protocols/calc/expression.hpp"

#include "core/spelling.hpp"
#include "protocols/calc/layout.hpp"

namespace pkx::calc {
namespace {

using Kind = Term::Kind;

constexpr std::size_t most_nesting = 256;
constexpr std::size_t most_exponent_digits = 3;

/// In the order of Statistic.
const std::vector<std::string>& statistic_names() {
    static const std::vector<std::string> names{
        "count",           "sum",           "mean",       "variance",    "stddev",
        "sample_variance", "sample_stddev", "covariance", "correlation", "slope",
        "intercept",       "median",        "quantile",   "min",         "max"};
    return names;
}

Statistic statistic_named(const std::string& name) {
    const std::vector<std::string>& names = statistic_names();
    const auto found = std::ranges::find(names, folded(name));
    if (found != names.end()) return static_cast<Statistic>(found - names.begin());
    std::string remedy = did_you_mean(name, names) + "the statistics are";
    for (const std::string& known : names) remedy += (known == names[0] ? " " : ", ") + known;
    throw Error(Fault::usage, "unknown statistic " + quote(name), remedy);
}

Error neither_statistic_nor_column() {
    return {Fault::usage, "it is neither a statistic nor a new column",
            "write a statistic as 'mean(age)', and a column as 'months = 12 * age'"};
}

Error not_a_comparison() {
    return {Fault::usage, "a condition must compare a column, on the left, with constants",
            "write as in \"age >= 40 and sex = 'Female'\"; put a name that has spaces or "
            "punctuation in double quotes"};
}

/// Recursive descent. One grammar of arithmetic serves both between results and within a row.
class Parser {
public:
    explicit Parser(std::string_view text) : text_(text), scanner_(text) {}

    Expression expression() {
        Expression result{std::string(text_)};
        Scanner ahead = scanner_;
        if (!ahead.name().empty() && ahead.accept("=")) {
            result.name = name("a name");
            scanner_ = ahead;
            result.formula = row_formula(0);
        } else {
            if (scanner_.at_end()) throw unexpected("a statistic");
            sum(0);
            if (measures_.empty()) throw neither_statistic_nor_column();
            result.formula = std::move(terms_);
            result.measures = std::move(measures_);
        }
        if (!scanner_.at_end()) throw unexpected("an operator");
        return result;
    }

    Condition condition() {
        within_row_ = true;
        require_condition(disjunction(0));
        if (!scanner_.at_end()) throw unexpected("'and' or 'or'");
        return {std::string(text_), std::move(terms_)};
    }

private:
    enum class Type { number, condition };

    static void require_condition(Type type) {
        if (type != Type::condition) throw not_a_comparison();
    }

    static std::size_t deeper(std::size_t depth) {
        if (depth < most_nesting) return depth + 1;
        throw Error(Fault::usage, "it is past the limit of 256 nested parentheses",
                    "write it with fewer");
    }

    Formula row_formula(std::size_t depth) {
        Formula outer = std::exchange(terms_, {});
        within_row_ = true;
        as_number(disjunction(depth));
        within_row_ = false;
        return std::exchange(terms_, std::move(outer));
    }

    Type as_number(Type type) {
        if (type == Type::condition) terms_.push_back({Kind::indicator});
        return Type::number;
    }

    Type disjunction(std::size_t depth) {
        const Type type = conjunction(depth);
        while (scanner_.accept_keyword("or") || scanner_.accept("||") || scanner_.accept("|")) {
            require_condition(type);
            require_condition(conjunction(depth));
            terms_.push_back({Kind::either});
        }
        return type;
    }

    Type conjunction(std::size_t depth) {
        const Type type = negation(depth);
        while (scanner_.accept_keyword("and") || scanner_.accept("&&") || scanner_.accept("&")) {
            require_condition(type);
            require_condition(negation(depth));
            terms_.push_back({Kind::both});
        }
        return type;
    }

    Type negation(std::size_t depth) {
        if (std::optional<Comparison> found = scan_comparison(scanner_)) {
            terms_.push_back({.kind = Kind::comparison, .comparison = std::move(*found)});
            return Type::condition;
        }
        // Before an operator, "not" is a column.
        if (Scanner ahead = scanner_;
            ahead.accept_keyword("not") && (ahead.next() == '(' || !ahead.name().empty())) {
            scanner_.word();
            require_condition(negation(deeper(depth)));
            terms_.push_back({Kind::opposite});
            return Type::condition;
        }
        return sum(depth);
    }

    Type sum(std::size_t depth) {
        Type type = product(depth);
        // A minus stays for the next factor, which takes it as its sign.
        while (scanner_.accept("+") || scanner_.next() == '-') {
            type = as_number(type);
            as_number(product(depth));
            terms_.push_back({Kind::add});
        }
        return type;
    }

    Type product(std::size_t depth) {
        Type type = factor(depth);
        for (bool divides = false; scanner_.accept("*") || (divides = scanner_.accept("/"));) {
            type = as_number(type);
            as_number(factor(depth));
            terms_.push_back({std::exchange(divides, false) ? Kind::divide : Kind::multiply});
        }
        return type;
    }

    Type factor(std::size_t depth) {
        bool is_negative = false;
        while (scanner_.next() == '-' || scanner_.next() == '+') {
            is_negative ^= !scanner_.accept("+") && scanner_.accept("-");
        }
        Type type = operand(depth);
        if (scanner_.accept("^")) {
            type = as_number(type);
            terms_.push_back({.kind = Kind::power, .index = exponent()});
        }
        if (is_negative) {
            type = as_number(type);
            terms_.push_back({Kind::negate});
        }
        return type;
    }

    Type operand(std::size_t depth) {
        if (scanner_.accept("(")) {
            const Type type = within_row_ ? disjunction(deeper(depth)) : sum(deeper(depth));
            close();
            return type;
        }
        if (scanner_.at_number()) {
            terms_.push_back(number());
        } else if (within_row_) {
            column();
        } else {
            call(depth);
        }
        return Type::number;
    }

    void column() {
        terms_.push_back({Kind::column, name("a column, a number or '('")});
        if (scanner_.next() != '(') return;
        throw Error(Fault::usage, quote(terms_.back().text) + " is used as a function",
                    "within a row use only +, -, *, /, ^ and comparisons; put a name that has "
                    "parentheses in double quotes");
    }

    void call(std::size_t depth) {
        const std::string called = name("a statistic, a number or '('");
        if (!scanner_.accept("(")) {
            if (measures_.empty()) throw neither_statistic_nor_column();
            throw Error(Fault::usage, quote(called) + " is outside any statistic",
                        "combine statistics only with numbers and other statistics");
        }
        if (const bool is_root = folded(called) == "sqrt"; is_root || folded(called) == "abs") {
            sum(deeper(depth));
            terms_.push_back({is_root ? Kind::square_root : Kind::magnitude});
        } else {
            measures_.push_back(measure(statistic_named(called), depth));
            terms_.push_back({.kind = Kind::measure, .index = measures_.size() - 1});
        }
        close();
    }

    Measure measure(Statistic statistic, std::size_t depth) {
        Measure result{statistic};
        if (statistic == Statistic::count && (scanner_.accept("*") || scanner_.next() == ')')) {
            result.arguments = {{{.kind = Kind::number, .number = 1}}};
            return result;
        }
        result.arguments.push_back(row_formula(depth));
        if (statistic == Statistic::count && result.arguments[0].back().kind == Kind::indicator) {
            throw Error(Fault::usage, "count would count a row whether or not the condition holds",
                        "use sum, which counts the rows where it does");
        }
        if (result.counts_values()) {
            result.fraction = fraction_for(statistic);
        } else if (statistic >= Statistic::covariance) {
            if (!scanner_.accept(",")) throw unexpected("a comma and a second argument");
            result.arguments.push_back(row_formula(depth));
        }
        return result;
    }

    mpq_class fraction_for(Statistic statistic) {
        if (statistic == Statistic::median) return {1, 2};
        if (statistic != Statistic::quantile) return statistic == Statistic::max ? 1 : 0;
        if (scanner_.accept(",") && scanner_.at_number()) {
            if (const Term fraction = number(); fraction.number <= 1) return fraction.number;
        }
        throw Error(Fault::usage, "a quantile needs a second argument from 0 to 1",
                    "write the 90th percentile as 'quantile(age, 0.9)'");
    }

    std::size_t exponent() {
        const std::string digits(scanner_.word());
        if (digits.empty() || digits.size() > most_exponent_digits ||
            digits.find_first_not_of("0123456789") != std::string::npos || scanner_.next() == '^') {
            throw Error(Fault::usage, "an exponent is not a whole number from 0 to 999",
                        "write one as in 'age^2', and a power of a power as in '(age^2)^3'");
        }
        return std::stoul(digits);
    }

    Term number() {
        const std::string word(scanner_.number_word());
        if (const std::optional<mpq_class> value = number_in(word)) {
            return {Kind::number, word, *value};
        }
        throw Error(Fault::usage, quote(word) + " is not a number",
                    "write a number as in 1000 or 0.25, a product with '*', and a name that "
                    "starts with a digit in double quotes");
    }

    std::string name(std::string_view wanted) {
        std::string found = scanner_.name();
        if (found.empty()) throw unexpected(wanted);
        if (found.size() > most_name_bytes) {
            throw Error(Fault::usage, "a name is past the limit of 1,024 bytes", "shorten it");
        }
        return found;
    }

    void close() {
        if (!scanner_.accept(")")) throw unexpected("an operator or ')'");
    }

    [[nodiscard]] Error unexpected(std::string_view wanted) {
        if (std::string_view("<>=!").find(scanner_.next()) != std::string_view::npos) {
            return not_a_comparison();
        }
        return scanner_.unexpected(wanted,
                                   "use +, -, *, /, ^, numbers and columns; put a name or a value "
                                   "that has spaces or punctuation in quotes");
    }

    std::string_view text_;
    Scanner scanner_;
    bool within_row_ = false;
    Formula terms_;
    std::vector<Measure> measures_;
};

} // namespace

Expression parse_expression(std::string_view text) {
    return concerning(quote(text), [&] { return Parser(text).expression(); });
}

Condition parse_condition(std::string_view text) {
    return concerning(quote(text), [&] { return Parser(text).condition(); });
}

} // namespace pkx::calc
