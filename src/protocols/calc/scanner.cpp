#include "protocols/calc/scanner.hpp"

#include "core/spelling.hpp"
#include "protocols/calc/layout.hpp"

namespace pkx::calc {
namespace {

constexpr std::string_view digits = "0123456789";
constexpr std::size_t most_exponent_digits = 3;

bool is_word_character(char c) {
    return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' ||
           c == '.' || static_cast<std::uint8_t>(c) >= 0x80;
}

/// Takes the longest run of `characters` off the front.
std::string_view take(std::string_view& text, std::string_view characters,
                      std::size_t most = SIZE_MAX) {
    const std::string_view run = text.substr(0, std::min(text.find_first_not_of(characters), most));
    text.remove_prefix(run.size());
    return run;
}

} // namespace

std::optional<mpq_class> number_in(std::string_view text) {
    const bool is_negative = take(text, "+-", 1) == "-";
    std::string mantissa(take(text, digits));
    const std::string_view fraction = take(text, ".", 1).empty() ? "" : take(text, digits);
    mantissa += fraction;
    if (mantissa.empty()) return std::nullopt;
    mpq_class number = mpq_class(mpz_class(mantissa, 10)) / power_of_ten(fraction.size());
    if (!take(text, "eE", 1).empty()) {
        const bool shrinks = take(text, "+-", 1) == "-";
        const std::string exponent(take(text, digits, most_exponent_digits));
        if (exponent.empty()) return std::nullopt;
        const mpq_class power = power_of_ten(std::stoul(exponent));
        number *= shrinks ? 1 / power : power;
    }
    if (!text.empty()) return std::nullopt;
    return is_negative ? -number : number;
}

bool Scanner::at_end() {
    take(rest_, " \t\r\n");
    return rest_.empty();
}

char Scanner::next() {
    return at_end() ? '\0' : rest_[0];
}

bool Scanner::at_number() {
    return is_digit(next()) || next() == '.';
}

bool Scanner::accept(std::string_view mark) {
    if (at_end() || !rest_.starts_with(mark)) return false;
    rest_.remove_prefix(mark.size());
    return true;
}

bool Scanner::accept_keyword(std::string_view keyword) {
    Scanner ahead = *this;
    if (folded(ahead.word()) != keyword) return false;
    *this = ahead;
    return true;
}

std::string_view Scanner::word(std::string_view extra) {
    if (at_end()) return rest_;
    const auto belongs = [&](char c) {
        return is_word_character(c) || extra.find(c) != std::string_view::npos;
    };
    const std::string_view taken(rest_.begin(), std::ranges::find_if_not(rest_, belongs));
    rest_.remove_prefix(taken.size());
    return taken;
}

std::string_view Scanner::number_word() {
    const std::string_view start = word();
    if (folded(start).ends_with('e') && !take(rest_, "+-", 1).empty()) take(rest_, digits);
    return {start.begin(), rest_.begin()};
}

std::string Scanner::name(std::string_view extra) {
    std::string found(at_quote() ? "" : word(extra));
    const char mark = found.empty() && at_quote() ? next() : '\0';
    for (bool first = true; mark != '\0' && rest_.starts_with(mark); first = false) {
        const std::size_t end = rest_.find(mark, 1);
        if (end == std::string_view::npos) {
            throw Error(Fault::usage, "a quote is not closed", "add the closing quote");
        }
        found += first ? rest_.substr(1, end - 1) : rest_.substr(0, end);
        rest_.remove_prefix(end + 1);
    }
    return found;
}

Error Scanner::unexpected(std::string_view wanted, const std::string& remedy) {
    const std::string place = at_end() ? "the end" : quote(rest_);
    return {Fault::usage, "expected " + std::string(wanted) + " at " + place, remedy};
}

} // namespace pkx::calc
