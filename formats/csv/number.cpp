#include "formats/csv/number.hpp"

#include <cmath>

namespace pkx::csv {
namespace {

using calc::Word;

constexpr int most_digits = 38;
constexpr int most_plain_zeros = 20;
constexpr int farthest_exponent = 1 << 28; // beyond any cell's length

constexpr std::array<Word, most_digits + 1> powers_of_ten = [] {
    std::array<Word, most_digits + 1> powers{1};
    for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = 10 * powers[i - 1];
    return powers;
}();

/// Dividing 128 bits is a library call, and most numbers do not need it.
Word quotient(Word number, std::uint64_t divisor) {
    return number <= UINT64_MAX ? static_cast<std::uint64_t>(number) / divisor : number / divisor;
}

int digit_count(Word number) {
    const auto high = static_cast<std::uint64_t>(number >> 64);
    const auto bits = static_cast<int>(
        high != 0 ? 64 + std::bit_width(high) : std::bit_width(static_cast<std::uint64_t>(number)));
    const int estimate = bits * 1233 / 4096; // the logarithm of 2
    return estimate + (number >= powers_of_ten[estimate] ? 1 : 0);
}

void drop_fraction_zeros(Decimal& number) {
    if (number.digits == 0) number.exponent = 0;
    for (; !number.inexact && number.exponent < 0; ++number.exponent) {
        const Word tenth = quotient(number.digits, 10);
        if (10 * tenth != number.digits) return;
        number.digits = tenth;
    }
}

class NumberParser {
public:
    NumberParser(std::string_view cell, Mark mark) : rest_(cell), mark_(static_cast<char>(mark)) {}

    std::optional<Decimal> parse() {
        number_.negative = sign();
        const bool starts_with_zero = rest_.starts_with('0');
        std::size_t count = digits(0);
        const bool may_be_grouped = count >= 1 && count <= 3 && !starts_with_zero;
        if (may_be_grouped && !rest_.empty() && rest_[0] != mark_ && !groups(count)) {
            return std::nullopt;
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

    [[nodiscard]] bool at_digit() const { return !rest_.empty() && is_digit(rest_[0]); }

    unsigned take_digit() {
        const unsigned digit = rest_[0] - '0';
        rest_.remove_prefix(1);
        return digit;
    }

    /// Whether it is a minus, which may be the typographic one.
    bool sign() {
        return !at_digit() && !accept("+") && (accept("-") || accept(typographic_minus));
    }

    /// The last four are a curly apostrophe, and the no-break, narrow and thin spaces.
    bool group_mark() {
        return accept(mark_ == '.' ? "," : ".") || accept(" ") || accept("'") ||
               accept("\xe2\x80\x99") || accept("\xc2\xa0") || accept("\xe2\x80\xaf") ||
               accept("\xe2\x80\x89");
    }

    /// Threes after the first digits, or pairs and then one three, as in India's 12,34,567.
    bool groups(std::size_t first_digits) {
        if (first_digits < 3 && mark_ == '.' && rest_.size() > 3 && rest_[0] == ',' &&
            rest_[3] == ',') {
            std::size_t count = 2;
            while (count == 2 && accept(",")) count = digits(0);
            return count == 3;
        }
        while (group_mark()) {
            if (digits(0) != 3) return false;
        }
        return true;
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

int Decimal::order() const {
    return digit_count(digits) + exponent;
}

bool Decimal::is_larger_in_magnitude(const Decimal& other) const {
    if (exponent == other.exponent || digits == 0 || other.digits == 0)
        return digits > other.digits;
    if (const int excess = order() - other.order(); excess != 0) return excess > 0;
    const int common = std::min(exponent, other.exponent);
    return digits * powers_of_ten[exponent - common] >
           other.digits * powers_of_ten[other.exponent - common];
}

Decimal Decimal::shifted(int power) const {
    Decimal result = *this;
    result.exponent += power;
    drop_fraction_zeros(result);
    return result;
}

double Decimal::approximately() const {
    const auto real = [](Word word) {
        return word <= INT64_MAX ? static_cast<double>(static_cast<std::int64_t>(word))
                                 : static_cast<double>(word);
    };
    const double magnitude = exponent <= 0 && places() <= most_digits
                                 ? real(digits) / real(powers_of_ten[places()])
                                 : real(digits) * std::pow(10.0, exponent);
    return negative ? -magnitude : magnitude;
}

mpz_class Decimal::scaled(unsigned wanted_places) const {
    return calc::integer_of(negative ? -digits : digits) *
           calc::power_of_ten(static_cast<int>(wanted_places) + exponent);
}

bool Decimal::store(const calc::Column& column, std::span<calc::Words> limbs,
                    std::size_t row) const {
    const int zeros = static_cast<int>(column.decimals) + exponent;
    const auto put = [&](std::size_t limb, Word part) {
        limbs[limb][row] = negative ? -part : part;
    };
    if (digits == 0) return true;
    if (zeros < 0) return false;
    if (column.limbs == 1) {
        if (zeros != 0 && digit_count(digits) + zeros > most_digits) return false;
        const Word magnitude = digits * powers_of_ten[zeros];
        put(0, magnitude);
        return magnitude <= Word{1} << (column.bits - 1);
    }
    // The lowest limb that is not all zeros ends in the rest of them.
    auto scale = static_cast<std::uint32_t>(powers_of_ten[zeros % calc::limb_digits]);
    Word rest = digits;
    for (std::size_t limb = zeros / calc::limb_digits; rest != 0; ++limb, scale = 1) {
        if (limb >= column.limbs) return false;
        const Word higher = quotient(rest, calc::limb_base / scale);
        put(limb, rest * scale - higher * calc::limb_base);
        rest = higher;
    }
    return true;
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
        const Word tenth = quotient(rest, 10);
        text += static_cast<char>('0' + (rest - 10 * tenth));
        rest = tenth;
    }
    if (negative) text += '-';
    std::reverse(text.begin() + start, text.end());
}

std::string shortest_text(const mpz_class& scaled, unsigned places) {
    if (scaled == 0) return "0";
    std::string digits = mpz_class(abs(scaled)).get_str();
    const int order = static_cast<int>(digits.size()) - static_cast<int>(places);
    digits.erase(digits.find_last_not_of('0') + 1);
    const int count = static_cast<int>(digits.size());
    if (-order > most_plain_zeros || order - count > most_plain_zeros) {
        if (count > 1) digits.insert(1, 1, '.');
        digits += 'e' + std::to_string(order - 1);
    } else if (order <= 0) {
        digits.insert(0, "0." + std::string(-order, '0'));
    } else if (order < count) {
        digits.insert(order, 1, '.');
    } else {
        digits.append(order - count, '0');
    }
    return scaled < 0 ? '-' + digits : digits;
}

} // namespace pkx::csv
