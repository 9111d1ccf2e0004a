#include "formats/csv/number.hpp"

namespace pkx::csv {
namespace {

using calc::Word;

constexpr int most_digits = 38;
constexpr int most_whole_digits = 19;
constexpr int farthest_exponent = 1 << 28; // beyond any cell's length

constexpr std::array<Word, most_digits + 1> powers_of_ten = [] {
    std::array<Word, most_digits + 1> powers{1};
    for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = 10 * powers[i - 1];
    return powers;
}();

void drop_fraction_zeros(Decimal& number) {
    if (number.digits == 0) number.exponent = 0;
    for (; !number.inexact && number.exponent < 0 && number.digits % 10 == 0; ++number.exponent) {
        number.digits /= 10;
    }
}

class NumberParser {
public:
    NumberParser(std::string_view cell, Mark mark) : rest_(cell), mark_(static_cast<char>(mark)) {}

    std::optional<Decimal> parse() {
        number_.negative = sign();
        const bool starts_with_zero = rest_.starts_with('0');
        std::size_t count = digits(0);
        if (!rest_.empty() && count >= 1 && count <= 3 && !starts_with_zero) {
            while (group_mark()) {
                if (digits(0) != 3) return std::nullopt;
            }
        }
        if (accept({&mark_, 1})) count += digits(-1);
        if (count == 0 || ((accept("e") || accept("E")) && !exponent()) || !rest_.empty()) {
            return std::nullopt;
        }
        drop_fraction_zeros(number_);
        return number_;
    }

private:
    bool accept(std::string_view text) {
        if (!rest_.starts_with(text)) return false;
        rest_.remove_prefix(text.size());
        return true;
    }

    [[nodiscard]] bool at_digit() const {
        return !rest_.empty() && rest_[0] >= '0' && rest_[0] <= '9';
    }

    unsigned take_digit() {
        const unsigned digit = rest_[0] - '0';
        rest_.remove_prefix(1);
        return digit;
    }

    /// Whether it is a minus, which may be the typographic one.
    bool sign() { return !at_digit() && !accept("+") && (accept("-") || accept("\xe2\x88\x92")); }

    /// The last two are the no-break space and the narrow one.
    bool group_mark() {
        return accept(mark_ == '.' ? "," : ".") || accept(" ") || accept("'") ||
               accept("\xc2\xa0") || accept("\xe2\x80\xaf");
    }

    /// Each digit moves the exponent by `step`. Returns how many there were.
    std::size_t digits(int step) {
        std::size_t count = 0;
        for (; at_digit(); ++count) {
            const unsigned digit = take_digit();
            number_.exponent += step;
            if (number_.digits < powers_of_ten[most_digits - 1]) {
                number_.digits = 10 * number_.digits + digit;
            } else {
                ++number_.exponent;
                number_.inexact |= digit != 0;
            }
        }
        return count;
    }

    bool exponent() {
        const bool negative = sign();
        if (!at_digit()) return false;
        long value = 0;
        while (at_digit()) value = std::min<long>(10 * value + take_digit(), farthest_exponent);
        number_.exponent += static_cast<int>(negative ? -value : value);
        return true;
    }

    std::string_view rest_;
    char mark_;
    Decimal number_;
};

} // namespace

Decimal Decimal::rounded(unsigned wanted_places) const {
    if (places() <= wanted_places) return *this;
    const unsigned dropped = places() - wanted_places;
    if (dropped > most_digits) return {};
    const Word unit = powers_of_ten[dropped];
    Decimal result{digits / unit, -static_cast<int>(wanted_places), negative};
    const Word rest = digits % unit;
    if (rest > unit / 2 || (rest == unit / 2 && (inexact || result.digits % 2 == 1))) {
        ++result.digits;
    }
    drop_fraction_zeros(result);
    return result;
}

std::optional<Word> Decimal::magnitude(unsigned wanted_places) const {
    if (inexact || places() > wanted_places || exponent > most_whole_digits ||
        digits >= powers_of_ten[most_whole_digits - exponent]) {
        return std::nullopt;
    }
    return digits * powers_of_ten[static_cast<int>(wanted_places) + exponent];
}

bool is_missing(std::string_view cell) {
    return cell.empty() || cell == "NA" || cell == "?";
}

std::optional<Decimal> parse_number(std::string_view cell, Mark mark) {
    return NumberParser(cell, mark).parse();
}

bool is_number(std::string_view cell) {
    return parse_number(cell, Mark::point) || parse_number(cell, Mark::comma);
}

void append_number(std::string& text, Word scaled, unsigned places) {
    const bool negative = static_cast<calc::SignedWord>(scaled) < 0;
    const auto start = static_cast<std::ptrdiff_t>(text.size());
    Word rest = negative ? -scaled : scaled;
    for (unsigned place = 0; rest != 0 || place <= places; ++place) {
        if (place == places && place != 0) text += '.';
        // Dividing 128 bits is a library call, and most numbers do not need it.
        const Word tenth = rest <= UINT64_MAX ? static_cast<std::uint64_t>(rest) / 10 : rest / 10;
        text += static_cast<char>('0' + (rest - 10 * tenth));
        rest = tenth;
    }
    if (negative) text += '-';
    std::reverse(text.begin() + start, text.end());
}

} // namespace pkx::csv
