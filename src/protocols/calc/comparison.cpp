#include "protocols/calc/comparison.hpp"

#include "core/spelling.hpp"
#include "protocols/calc/layout.hpp"

namespace pkx::calc {
namespace {

using Test = Comparison::Test;

struct Operator {
    std::string_view mark;
    Test test;
    bool is_negated;
};

/// None comes after another that it starts with.
constexpr std::array<Operator, 8> operators{{{"<=", Test::above, true},
                                             {">=", Test::below, true},
                                             {"<>", Test::among, true},
                                             {"!=", Test::among, true},
                                             {"==", Test::among, false},
                                             {"=", Test::among, false},
                                             {"<", Test::below, false},
                                             {">", Test::above, false}}};

void require(bool is_there, Scanner& scanner, std::string_view wanted) {
    if (is_there) return;
    throw scanner.unexpected(wanted, "write as in \"age between 30 and 39\", \"income = '>50K'\", "
                                     "\"team in ('a', 'b')\" or \"age is missing\"");
}

Literal scan_literal(Scanner& scanner) {
    const bool is_quoted = scanner.at_quote();
    Literal literal{.in_single_quotes = scanner.next() == '\''};
    literal.text = scanner.name("+-:/%$");
    require(is_quoted || !literal.text.empty(), scanner, "a value");
    const std::string lower = folded(literal.text);
    const bool is_percentage = lower.ends_with('%');
    literal.number = number_in(lower.substr(0, lower.size() - (is_percentage ? 1 : 0)));
    if (literal.number && is_percentage) *literal.number /= 100;
    if (lower == "true" || lower == "yes") literal.number = 1;
    if (lower == "false" || lower == "no") literal.number = 0;
    return literal;
}

std::vector<Literal> scan_list(Scanner& scanner) {
    const bool is_square = scanner.accept("[");
    require(is_square || scanner.accept("("), scanner, "a list in parentheses");
    std::vector<Literal> values{scan_literal(scanner)};
    bool has_spaces = false;
    bool may_be_thousands = false;
    bool has_leading_zero = false;
    while (scanner.next() == ',') {
        const bool is_spaced = scanner.accept(", ");
        if (!is_spaced) scanner.accept(",");
        has_spaces |= is_spaced;
        const bool is_bare = !is_spaced && scanner.at_number() && values.back().number;
        const std::string& text = values.emplace_back(scan_literal(scanner)).text;
        if (!is_bare || std::min(text.find('.'), text.size()) != 3) continue;
        may_be_thousands = true;
        has_leading_zero |= text.starts_with('0');
    }
    if (may_be_thousands && (has_spaces || has_leading_zero)) {
        throw Error(Fault::usage, "a comma in the list may be part of a number",
                    "write 1000 for 1,000, and a space after each comma between values");
    }
    require(scanner.accept(is_square ? "]" : ")"), scanner, "a comma or the end of the list");
    return values;
}

/// All that follows the column's name.
bool scan_test(Scanner& scanner, Comparison& comparison) {
    for (const auto& [mark, test, is_negated] : operators) {
        if (!scanner.accept(mark)) continue;
        comparison.test = test;
        comparison.is_negated = is_negated;
        comparison.values.push_back(scan_literal(scanner));
        return true;
    }
    const bool asks_for_gap = scanner.accept_keyword("is");
    comparison.is_negated = scanner.accept_keyword("not");
    if (asks_for_gap) {
        comparison.test = Test::missing;
        require(scanner.accept_keyword("missing") || scanner.accept_keyword("null"), scanner,
                "'missing'");
    } else if (scanner.accept_keyword("in")) {
        comparison.values = scan_list(scanner);
    } else if (scanner.accept_keyword("between")) {
        comparison.test = Test::between;
        comparison.values.push_back(scan_literal(scanner));
        require(scanner.accept_keyword("and"), scanner, "'and'");
        comparison.values.push_back(scan_literal(scanner));
    } else {
        return false;
    }
    return true;
}

/// `order` is negative, zero or positive as the cell is below, at or above a value.
bool holds(const Comparison& comparison, const auto& order) {
    const std::vector<Literal>& values = comparison.values;
    const auto is_equal = [&](const Literal& value) { return order(value) == 0; };
    bool passes = false;
    switch (comparison.test) {
    case Test::among:
        passes = std::ranges::count_if(values, is_equal) != 0;
        break;
    case Test::below:
        passes = order(values[0]) < 0;
        break;
    case Test::above:
        passes = order(values[0]) > 0;
        break;
    case Test::between:
        passes = order(values[1]) <= 0;
        passes &= order(values[0]) >= 0;
        break;
    case Test::missing:
        break;
    }
    return passes != comparison.is_negated;
}

/// With every digit as 0.
std::string shape_of(std::string_view text) {
    std::string shape(text);
    std::ranges::replace_if(
        shape, [](char c) { return c >= '1' && c <= '9'; }, '0');
    return shape;
}

/// As in "00:00 pm" or "00 A.M.", where 12 comes before 1.
bool is_twelve_hour_shape(std::string_view shape) {
    std::string letters = folded(shape);
    std::erase_if(letters, [](char c) { return c == ' ' || c == '.'; });
    return letters.find("0am") != std::string::npos || letters.find("0pm") != std::string::npos;
}

/// In full, or cut short to three letters or more.
bool names_month_or_weekday(std::string_view text) {
    constexpr std::string_view names =
        " january february march april may june july august september october november december"
        " monday tuesday wednesday thursday friday saturday sunday"
        " januar februar märz mrz mai juni juli oktober dezember"
        " montag dienstag mittwoch donnerstag freitag samstag sonntag"
        " janvier février mars avril juin juillet août septembre octobre novembre décembre"
        " lundi mardi mercredi jeudi vendredi samedi dimanche"
        " enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre"
        " lunes martes miércoles jueves viernes sábado domingo";
    if (text.ends_with('.')) text.remove_suffix(1);
    return text.size() >= 3 && names.find(' ' + folded(text)) != std::string_view::npos;
}

} // namespace

bool bytes_give_order(std::string_view cell, std::string_view value) {
    constexpr std::size_t none = std::string::npos;
    const std::string cell_shape = shape_of(cell);
    const std::string shape = shape_of(value);
    const std::size_t digits = shape.find('0');
    if (digits == none) {
        return cell_shape.find('0') == none &&
               !(names_month_or_weekday(value) && names_month_or_weekday(cell));
    }
    if (shape == "0000-00-00") return cell_shape.starts_with(shape); // a time may follow
    const bool has_one_number = shape.find('0', shape.find_first_not_of('0', digits)) == none;
    return cell_shape == shape && !shape.starts_with('-') && !is_twelve_hour_shape(shape) &&
           (has_one_number || shape.starts_with("0000"));
}

bool Comparison::holds_for(std::string_view text) const {
    if (test == Test::between && values[0].text > values[1].text) {
        throw Error(Fault::usage,
                    "text is ordered by its letters, so nothing is between " +
                        quote(values[0].text) + " and " + quote(values[1].text),
                    "list the values with 'in (...)'");
    }
    return holds(*this, [&](const Literal& value) { return text.compare(value.text); });
}

bool Comparison::holds_for(const mpq_class& number) const {
    return holds(*this, [&](const Literal& value) {
        if (value.number) return cmp(number, *value.number);
        throw Error(Fault::usage,
                    quote(column) + " holds numbers, and " + quote(value.text) + " is not one",
                    "write a number as in 1000 or 0.25, and ask for gaps with 'is missing'");
    });
}

std::optional<Comparison> scan_comparison(Scanner& scanner) {
    Scanner ahead = scanner;
    // Nothing is subtracted in a comparison, so a hyphen belongs to the name.
    Comparison comparison{ahead.name("-")};
    if (comparison.column.empty() || !scan_test(ahead, comparison)) return std::nullopt;
    scanner = ahead;
    return comparison;
}

} // namespace pkx::calc
