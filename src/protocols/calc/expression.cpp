#include "protocols/calc/expression.hpp"

#include "core/error.hpp"
#include "core/spelling.hpp"
#include "protocols/calc/layout.hpp"

namespace pkx::calc {
namespace {

using Kind = Term::Kind;

constexpr std::size_t most_nesting = 256;
constexpr std::size_t most_exponent_digits = 3;

/// In the order of Statistic.
const std::vector<std::string>& statistic_names() {
    static const std::vector<std::string> names{"count",         "sum",        "mean",
                                                "variance",      "stddev",     "sample_variance",
                                                "sample_stddev", "covariance", "correlation"};
    return names;
}

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

bool is_name_character(char c) {
    return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' ||
           c == '.' || static_cast<std::uint8_t>(c) >= 0x80;
}

bool is_space(char c) {
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

class Parser {
public:
    explicit Parser(std::string_view text) : text_(text), rest_(text) {}

    Expression expression() {
        Expression result{std::string(text_)};
        std::string head = name("a statistic");
        if (accept('=')) {
            result.name = std::move(head);
            result.arguments.push_back(polynomial());
        } else if (accept('(')) {
            result.statistic = statistic_named(head);
            result.arguments = arguments(*result.statistic);
        } else {
            throw Error(Fault::usage, "it is neither a statistic nor a new column",
                        "write a statistic as 'mean(age)', and a column as 'months = 12 * age'");
        }
        take_while(is_space);
        if (rest_.empty()) return result;
        if (!result.statistic) throw unexpected("an operator");
        throw Error(Fault::usage, "the statistic is followed by " + quote(rest_),
                    "give each statistic as an argument of its own, with nothing around it");
    }

private:
    static Statistic statistic_named(const std::string& name) {
        const std::vector<std::string>& names = statistic_names();
        const auto found = std::ranges::find(names, folded(name));
        if (found != names.end()) return static_cast<Statistic>(found - names.begin());
        std::string remedy = did_you_mean(name, names) + "the statistics are";
        for (const std::string& known : names) remedy += (known == names[0] ? " " : ", ") + known;
        throw Error(Fault::usage, "unknown statistic " + quote(name), remedy);
    }

    std::vector<Polynomial> arguments(Statistic statistic) {
        std::vector<Polynomial> found;
        if (statistic == Statistic::count && (accept('*') || next() == ')')) {
            found.push_back({{.kind = Kind::number, .digits = 1}});
        } else {
            found.push_back(polynomial());
        }
        if (statistic == Statistic::covariance || statistic == Statistic::correlation) {
            if (!accept(',')) throw unexpected("a comma and a second argument");
            found.push_back(polynomial());
        }
        close();
        return found;
    }

    Polynomial polynomial() {
        sum(0);
        return std::exchange(terms_, {});
    }

    void sum(std::size_t depth) {
        if (depth > most_nesting) {
            throw Error(Fault::usage, "it is past the limit of 256 nested parentheses",
                        "write it with fewer");
        }
        product(depth);
        // A minus stays for the next factor, which takes it as its sign.
        while (accept('+') || next() == '-') {
            product(depth);
            terms_.push_back({Kind::add});
        }
    }

    void product(std::size_t depth) {
        factor(depth);
        while (accept('*')) {
            factor(depth);
            terms_.push_back({Kind::multiply});
        }
    }

    void factor(std::size_t depth) {
        bool negative = false;
        while (next() == '-' || next() == '+') negative ^= !accept('+') && accept('-');
        if (accept('(')) {
            sum(depth + 1);
            close();
        } else if (is_digit(next()) || next() == '.') {
            number();
        } else {
            terms_.push_back({Kind::column, name("a column, a number or '('")});
            if (next() == '(') {
                throw Error(Fault::usage, quote(terms_.back().column) + " is used as a function",
                            "inside a statistic or a new column use only +, -, * and ^; put a "
                            "name that has parentheses in double quotes");
            }
        }
        if (accept('^')) exponent();
        if (negative) terms_.push_back({Kind::negate});
    }

    void exponent() {
        take_while(is_space);
        const std::string_view digits = take_while(is_digit);
        if (digits.empty() || digits.size() > most_exponent_digits || next() == '.' ||
            next() == '^') {
            throw Error(Fault::usage, "an exponent is not a whole number from 0 to 999",
                        "write one as in 'age^2', and a power of a power as in '(age^2)^3'");
        }
        const auto value = static_cast<unsigned>(std::stoul(std::string(digits)));
        terms_.push_back({.kind = Kind::power, .scale = value});
    }

    void number() {
        const std::string_view word = take_while(is_name_character);
        const std::size_t point = std::min(word.find('.'), word.size());
        std::string fraction(word.substr(std::min(point + 1, word.size())));
        if (word == "." || !std::ranges::all_of(word.substr(0, point), is_digit) ||
            !std::ranges::all_of(fraction, is_digit)) {
            throw Error(Fault::usage, quote(word) + " is not a number",
                        "write a number as in 1000 or 0.25, a product with '*', and a name that "
                        "starts with a digit in double quotes");
        }
        fraction.erase(fraction.find_last_not_of('0') + 1);
        const std::string digits = '0' + std::string(word.substr(0, point)) + fraction;
        terms_.push_back({.kind = Kind::number,
                          .digits = mpz_class(digits, 10),
                          .scale = static_cast<unsigned>(fraction.size())});
    }

    /// Bare, or in quotes, where two quotes stand for one.
    std::string name(std::string_view wanted) {
        const char mark = next();
        std::string found;
        if (mark != '"' && mark != '\'') {
            found = take_while(is_name_character);
        } else {
            for (bool first = true; rest_.starts_with(mark); first = false) {
                const std::size_t end = rest_.find(mark, 1);
                if (end == std::string_view::npos) {
                    throw Error(Fault::usage, "a quote is not closed", "add the closing quote");
                }
                found += first ? rest_.substr(1, end - 1) : rest_.substr(0, end);
                rest_.remove_prefix(end + 1);
            }
        }
        if (found.empty()) throw unexpected(wanted);
        if (found.size() > most_name_bytes) {
            throw Error(Fault::usage, "a name is past the limit of 1,024 bytes", "shorten it");
        }
        return found;
    }

    void close() {
        if (!accept(')')) throw unexpected("an operator or ')'");
    }

    /// The next character that is not a space, or zero at the end.
    char next() {
        take_while(is_space);
        return rest_.empty() ? '\0' : rest_[0];
    }

    bool accept(char c) {
        if (next() != c) return false;
        rest_.remove_prefix(1);
        return true;
    }

    std::string_view take_while(bool (*belongs)(char)) {
        const std::string_view taken(rest_.begin(), std::ranges::find_if_not(rest_, belongs));
        rest_.remove_prefix(taken.size());
        return taken;
    }

    [[nodiscard]] Error unexpected(std::string_view wanted) const {
        if (rest_.starts_with('/')) {
            return {Fault::usage, "the servers cannot divide",
                    "multiply by a decimal such as 0.25, or divide the result yourself"};
        }
        return {Fault::usage,
                "expected " + std::string(wanted) + " at " +
                    (rest_.empty() ? "the end" : quote(rest_)),
                "use +, -, *, ^, numbers and columns; put a name that has spaces or punctuation "
                "in double quotes"};
    }

    std::string_view text_;
    std::string_view rest_;
    Polynomial terms_;
};

} // namespace

Expression parse_expression(std::string_view text) {
    return concerning(quote(text), [&] { return Parser(text).expression(); });
}

} // namespace pkx::calc
