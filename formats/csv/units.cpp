#include "formats/csv/units.hpp"

#include "formats/csv/records.hpp"

#include <set>

namespace pkx::csv {
namespace {

constexpr std::string_view narrow_space = "\xe2\x80\xaf";
constexpr std::size_t longest_unit = 8;

bool is_currency_name(std::string_view text) {
    static const std::set<std::string_view> names{
        "$",   "€",   "£",   "¥",    "￥",  "₹",   "₩",   "₽", "₺",   "₪",   "₫",   "₴",
        "₦",   "₱",   "฿",   "円",   "元",  "원",  "US$", "A$",  "AU$", "C$",  "CA$", "HK$",
        "NZ$", "NT$", "S$",  "R$",   "MX$", "kr",  "kr.", "zł",  "Kč",  "Ft",  "lei", "Fr.",
        "Rs",  "Rs.", "Rp",  "руб.", "грн", "USD", "EUR", "GBP", "JPY", "CHF", "CAD", "AUD",
        "NZD", "CNY", "HKD", "SGD",  "INR", "KRW", "SEK", "NOK", "DKK", "PLN", "CZK", "HUF",
        "RON", "RUB", "UAH", "TRY",  "BRL", "MXN", "ZAR", "AED", "ILS"};
    return names.contains(text);
}

/// None may also be a multiplier, as k, M and m are.
bool is_unit_name(std::string_view text) {
    static const std::set<std::string_view> names{
        "%",  "kg",  "g",    "mg",  "lb",  "lbs",   "oz",   "km",     "cm",    "mm", "mi", "ft",
        "ml", "mL",  "ms",   "sec", "min", "hours", "days", "months", "years", "°",  "°C", "°F",
        "kW", "kWh", "km/h", "mph", "m²",  "KB",    "kB",   "MB",     "GB",    "TB"};
    return names.contains(text);
}

std::string_view bare(std::string_view unit) {
    if (unit.starts_with(narrow_space)) unit.remove_prefix(narrow_space.size());
    return without_spaces(unit);
}

bool remove_parentheses(std::string_view& text) {
    if (!text.starts_with('(') || !text.ends_with(')')) return false;
    text = text.substr(1, text.size() - 2);
    return true;
}

std::optional<Quantity> with_unit_after(std::string_view cell) {
    const std::size_t end = cell.rend() - std::find_if(cell.rbegin(), cell.rend(), is_digit);
    const std::string_view unit = bare(cell.substr(end));
    if (end == 0 || unit.size() > longest_unit) return std::nullopt;
    const bool is_currency = is_currency_name(unit);
    if (!is_currency && !is_unit_name(unit)) return std::nullopt;
    return Quantity{cell.substr(0, end), unit, is_currency};
}

std::optional<Quantity> with_currency_before(std::string_view cell) {
    const bool has_minus = cell.starts_with('-') || cell.starts_with(typographic_minus);
    if (has_minus) cell.remove_prefix(cell[0] == '-' ? 1 : typographic_minus.size());
    std::size_t start = cell.substr(0, 2 * longest_unit).find_first_of("0123456789-(");
    if (start == std::string_view::npos || start == 0) return std::nullopt;
    if (cell[start - 1] == '.' && !is_currency_name(cell.substr(0, start))) --start; // as in $.50
    Quantity quantity{cell.substr(start), bare(cell.substr(0, start)), true, has_minus};
    if (!is_currency_name(quantity.unit)) return std::nullopt;
    // With a space before them, three letters are no licence plate or flight.
    if (start == 3 &&
        std::ranges::all_of(quantity.unit, [](char c) { return c >= 'A' && c <= 'Z'; })) {
        return std::nullopt;
    }
    if (!has_minus) quantity.is_negated = remove_parentheses(quantity.figure);
    return quantity;
}

} // namespace

Quantity Quantity::in(std::string_view cell) {
    std::string_view inside = cell;
    const bool is_in_parentheses = remove_parentheses(inside);
    if (inside.empty()) return {cell};
    const bool ends_with_figure = is_digit(inside.back()) || inside.back() == ')';
    if (ends_with_figure && is_digit(inside.front())) return {cell};
    // Before the figure and its unit there is at most a sign or a decimal mark.
    if (!ends_with_figure && inside[0] > '9' && !inside.starts_with(typographic_minus))
        return {cell};
    std::optional<Quantity> found =
        ends_with_figure ? with_currency_before(inside) : with_unit_after(inside);
    // Only accounts write a negative number in parentheses.
    if (!found || (is_in_parentheses && (!found->is_currency || found->is_negated))) return {cell};
    found->is_negated |= is_in_parentheses;
    return *found;
}

std::optional<Decimal> Quantity::value(Mark mark) const {
    std::optional<Decimal> number = parse_number(figure, mark);
    if (!number || (is_negated && number->negative)) return std::nullopt;
    number->negative |= is_negated;
    return unit == "%" ? number->shifted(-2) : number;
}

} // namespace pkx::csv
