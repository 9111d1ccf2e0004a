#include "arith/tower/powers.hpp"

namespace pkx::tower {
namespace {

constexpr std::size_t table_window = 5;

/// A running product. It knows, publicly, when it is still 1, and then does no arithmetic.
class Accumulator {
public:
    explicit Accumulator(const Tower& tower)
        : tower_(tower), kernel_(tower.kernel()), value_(tower.one()) {}
    Accumulator(const Accumulator&) = delete;
    ~Accumulator() {
        wipe(mutable_bytes_of(entry_).first(value_bytes_));
        wipe(mutable_bytes_of(image_).first(value_bytes_));
    }

    void square(std::size_t times) {
        for (std::size_t i = 0; started_ && i < times; ++i) {
            kernel_.square(value_.data(), value_.data(), tower_.modulus());
        }
    }

    /// Multiplies by factor^(q^power).
    void multiply(const Word* factor, std::size_t power) {
        kernel_.apply(started_ ? image_ : value_.data(), factor, tower_.automorphism(power));
        if (started_) kernel_.multiply(value_.data(), value_.data(), image_, tower_.modulus());
        started_ = true;
    }

    /// Multiplies by x^(d q^digit), where `table` is fill_table's for x, and d is Booth's signed
    /// value of one window of that digit.
    void multiply(const Word* table, const Digits& digits, std::size_t digit, std::size_t position,
                  std::size_t window) {
        const auto bits = static_cast<Word>(digits.window(digit, position, window));
        const auto carry =
            static_cast<Word>(position == 0 ? 0 : digits.window(digit, position - 1, 1));
        const auto negative = static_cast<Word>(ct::Mask::from_bit(bits >> (window - 1)).bits());
        const Word value = bits + carry - (negative & (Word{1} << window));
        kernel_.look_up(entry_, table, table_entries(window), (value ^ negative) - negative,
                        negative);
        multiply(entry_, digit);
    }

    [[nodiscard]] Element take() { return std::move(value_); }

    static std::size_t table_entries(std::size_t window) {
        return (std::size_t{1} << (window - 1)) + 1;
    }

private:
    alignas(64) Word entry_[most_rows * row_words];
    alignas(64) Word image_[most_rows * row_words];
    const Tower& tower_;
    const ExtensionKernel& kernel_;
    Element value_;
    std::size_t value_bytes_ = value_.size() * sizeof(Word);
    bool started_ = false;
};

/// x^0 to x^(2^(window - 1)).
void fill_table(Word* table, const Tower& tower, const Word* x, std::size_t window) {
    const ExtensionKernel& kernel = tower.kernel();
    const std::size_t size = tower.element_words();
    std::copy_n(tower.one().data(), size, table);
    std::copy_n(x, size, table + size);
    for (std::size_t i = 2; i < Accumulator::table_entries(window); ++i) {
        if (i % 2 == 0) {
            kernel.square(table + i * size, table + i / 2 * size, tower.modulus());
        } else {
            kernel.multiply(table + i * size, table + (i - 1) * size, x, tower.modulus());
        }
    }
}

std::size_t total_bits(std::span<const Term> terms) {
    std::size_t bits = 0;
    for (const Term& term : terms) bits += term.exponent.count() * term.exponent.width();
    return bits;
}

std::size_t widest(std::span<const Term> terms) {
    std::size_t width = 0;
    for (const Term& term : terms) width = std::max(width, term.exponent.width());
    return width;
}

/// A wider window repays its table from about these many exponent bits for each base.
std::size_t window_for(std::span<const Term> terms) {
    const std::size_t bits = total_bits(terms) / std::max<std::size_t>(terms.size(), 1);
    return bits < 40 ? 3 : bits < 220 ? 4 : 5;
}

/// One digit as odd values below 2^(window - 1) in magnitude, at least `window` places apart.
/// Place p goes to out[p * step].
void non_adjacent_form(std::int8_t* out, std::size_t step, const Digits& digits, std::size_t digit,
                       std::size_t window) {
    Limb carry = 0;
    for (std::size_t position = 0; position < digits.width();) {
        const Limb bits = digits.window(digit, position, window) + carry;
        if (bits % 2 == 0) {
            ++position;
            continue;
        }
        carry = bits >> (window - 1);
        out[position * step] = static_cast<std::int8_t>(bits - (carry << window));
        position += window;
    }
}

} // namespace

Element product(const Tower& tower, std::span<const Term> terms) {
    const std::size_t window = window_for(terms);
    const std::size_t table_words = Accumulator::table_entries(window) * tower.element_words();
    SecretVector<Word> tables(terms.size() * table_words);
    for (std::size_t t = 0; t < terms.size(); ++t) {
        fill_table(&tables[t * table_words], tower, terms[t].base.data(), window);
    }
    Accumulator result(tower);
    for (std::size_t step = divide_rounding_up(widest(terms), window); step-- > 0;) {
        result.square(window);
        for (std::size_t t = 0; t < terms.size(); ++t) {
            const Digits& digits = terms[t].exponent;
            if (step * window >= digits.width()) continue;
            for (std::size_t digit = 0; digit < digits.count(); ++digit) {
                result.multiply(&tables[t * table_words], digits, digit, step * window, window);
            }
        }
    }
    return result.take();
}

Element product_vartime(const Tower& tower, std::span<const Term> terms) {
    const ExtensionKernel& kernel = tower.kernel();
    const std::size_t window = window_for(terms);
    const std::size_t size = tower.element_words();
    const std::size_t odd_powers = std::size_t{1} << (window - 2);
    const std::size_t table_words = odd_powers * size;
    std::size_t columns = 0;
    for (const Term& term : terms) columns += term.exponent.count();

    SecretVector<Word> tables(terms.size() * table_words + size);
    Word* square = &tables[terms.size() * table_words];
    std::vector<std::int8_t> forms(widest(terms) * columns);
    for (std::size_t t = 0, column = 0; t < terms.size(); ++t) {
        Word* table = &tables[t * table_words];
        std::copy_n(terms[t].base.data(), size, table);
        kernel.square(square, table, tower.modulus());
        for (std::size_t i = 1; i < odd_powers; ++i) {
            kernel.multiply(table + i * size, table + (i - 1) * size, square, tower.modulus());
        }
        for (std::size_t digit = 0; digit < terms[t].exponent.count(); ++digit) {
            non_adjacent_form(&forms[column++], columns, terms[t].exponent, digit, window);
        }
    }

    Accumulator result(tower);
    for (std::size_t position = widest(terms); position-- > 0;) {
        result.square(1);
        const std::int8_t* form = &forms[position * columns];
        for (std::size_t t = 0; t < terms.size(); ++t) {
            for (std::size_t digit = 0; digit < terms[t].exponent.count(); ++digit, ++form) {
                if (*form == 0) continue;
                result.multiply(&tables[t * table_words + std::abs(*form) / 2 * size],
                                digit + (*form < 0 ? tower.inversion() : 0));
            }
        }
    }
    return result.take();
}

PowerTable::PowerTable(const Tower& tower, const Element& base, std::size_t width) : tower_(tower) {
    const std::size_t size = tower.element_words();
    const std::size_t table_words = Accumulator::table_entries(table_window) * size;
    entries_.resize(divide_rounding_up(width, table_window) * table_words);
    Element x = base;
    for (std::size_t at = 0; at < entries_.size(); at += table_words) {
        fill_table(&entries_[at], tower, x.data(), table_window);
        tower.kernel().square(x.data(), &entries_[at + table_words - size], tower.modulus());
    }
}

Element PowerTable::power(const Digits& exponent) const {
    const std::size_t table_words =
        Accumulator::table_entries(table_window) * tower_.element_words();
    Accumulator result(tower_);
    for (std::size_t step = 0; step * table_window < exponent.width(); ++step) {
        for (std::size_t digit = 0; digit < exponent.count(); ++digit) {
            result.multiply(&entries_[step * table_words], exponent, digit, step * table_window,
                            table_window);
        }
    }
    return result.take();
}

} // namespace pkx::tower
