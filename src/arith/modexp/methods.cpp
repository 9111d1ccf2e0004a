#include "arith/modexp/methods.hpp"

namespace pkx::modexp {
namespace {

constexpr std::size_t widest_window = 6;
/// More would push a fixed base's tables out of the cache, to save a few squarings.
constexpr std::size_t most_fixed_digits = 32;

/// Lanes past the end repeat the last item, and their results are dropped.
template <class Item>
const Item& in_lane(std::span<const Item> items, std::size_t lane) {
    return items[std::min(lane, items.size() - 1)];
}

void square(Kernel& kernel, Words& a, std::size_t times) {
    for (std::size_t i = 0; i < times; ++i) kernel.multiply(a.data(), a.data(), a.data());
}

/// The powers of each lane's base, from 0 to 2^window - 1.
void tabulate(Limb* table, Kernel& kernel, std::span<const LimbView> bases, std::size_t window) {
    std::array<LimbView, max_lanes> padded;
    for (std::size_t lane = 0; lane < max_lanes; ++lane) padded[lane] = in_lane(bases, lane);
    const auto entry = [&](std::size_t i) { return &table[i * kernel.width()]; };
    std::ranges::copy(kernel.one(), entry(0));
    std::ranges::copy(kernel.enter(padded), entry(1));
    for (std::size_t i = 2; i < std::size_t{1} << window; ++i) {
        kernel.multiply(entry(i), entry(i / 2), entry(i - i / 2));
    }
}

Tables tabulate_shared(Kernel& kernel, std::span<const LimbView> bases) {
    Words table(kernel.width() << shared_window);
    Tables shared(bases.size(), table.size() / kernel.lanes());
    for (std::size_t first = 0; first < bases.size(); first += kernel.lanes()) {
        const auto some = bases.subspan(first, std::min(kernel.lanes(), bases.size() - first));
        tabulate(table.data(), kernel, some, shared_window);
        for (std::size_t lane = 0; lane < some.size(); ++lane) {
            kernel.share(shared.start_of(first + lane), table, lane);
        }
    }
    return shared;
}

/// A running product that spends no work on the 1 that it starts from.
class Accumulator {
public:
    explicit Accumulator(Kernel& kernel)
        : kernel_(kernel), value_(kernel.one()), factor_(kernel.width()) {}

    /// Multiplies by the bundle that `write` puts in its argument.
    template <class Write>
    void multiply(const Write& write) {
        write(started_ ? factor_ : value_);
        if (started_) kernel_.multiply(value_.data(), value_.data(), factor_.data());
        started_ = true;
    }
    void square(std::size_t times) { modexp::square(kernel_, value_, started_ ? times : 0); }
    /// At least one multiplication must follow.
    void restart() { started_ = false; }
    [[nodiscard]] const Words& value() const { return value_; }

private:
    Kernel& kernel_;
    Words value_;
    Words factor_;
    bool started_ = false;
};

/// Multiplies by an entry of every table. `index(table, lane)` says which.
template <class Index>
void multiply_entries(Accumulator& product, const Kernel& kernel, const Tables& tables,
                      decltype(&Kernel::look_up) look_up, const Index& index) {
    Indices indices{};
    for (std::size_t table = 0; table < tables.count(); ++table) {
        for (std::size_t lane = 0; lane < kernel.lanes(); ++lane)
            indices[lane] = index(table, lane);
        product.multiply(
            [&](Words& out) { (kernel.*look_up)(out.data(), tables[table], indices); });
    }
    wipe(mutable_bytes_of(indices));
}

/// The product of each table's base to the power `exponent(table, lane)`, by Horner's rule.
template <class ExponentOf>
Words raise_tables(Kernel& kernel, const Tables& tables, decltype(&Kernel::look_up) look_up,
                   std::size_t window, std::size_t bits, const ExponentOf& exponent) {
    Accumulator result(kernel);
    for (std::size_t position = divide_rounding_up(bits, window); position-- > 0;) {
        result.square(window);
        multiply_entries(result, kernel, tables, look_up, [&](std::size_t table, std::size_t lane) {
            return exponent(table, lane).window(position * window, window);
        });
    }
    return result.value();
}

/// What one power costs in multiplications, apart from squarings. A look-up reads every entry.
double window_cost(const Modulus& modulus, std::size_t bits, std::size_t window) {
    const auto entries = static_cast<double>(std::size_t{1} << window);
    const double look_up = entries / (3 * static_cast<double>(modulus.size()));
    return entries + static_cast<double>(divide_rounding_up(bits, window)) * (1 + look_up);
}

std::size_t best_window(const Modulus& modulus, std::size_t bits) {
    std::size_t window = 1;
    while (window < widest_window &&
           window_cost(modulus, bits, window + 1) < window_cost(modulus, bits, window)) {
        ++window;
    }
    return window;
}

double time_of(Layout layout, const Modulus& modulus, std::size_t squarings, double products) {
    constexpr double cycles_in_microsecond = 3500;
    const Cycles cycles = cycles_of(layout, modulus);
    return (cycles.square * static_cast<double>(squarings) + cycles.product * products) /
           cycles_in_microsecond;
}

std::size_t fixed_digit_bits(std::size_t bits) {
    return limb_bits * divide_rounding_up(limbs_for(bits), most_fixed_digits);
}

} // namespace

Shape shape_of(const ModularProduct& product) {
    Shape shape{product.powers.size(), 0};
    for (const ModularPower& power : product.powers) {
        shape.bits = std::max(shape.bits, power.exponent.bits);
    }
    return shape;
}

std::vector<Natural> interleave(Layout layout, Bundle products) {
    std::vector<const Modulus*> moduli;
    for (const ModularProduct* product : products) moduli.push_back(product->modulus);
    const auto kernel = make_kernel(layout, moduli);
    const Shape shape = shape_of(*products[0]);
    const std::size_t window = best_window(*moduli[0], shape.bits);
    Tables tables(shape.powers, kernel->width() << window);
    for (std::size_t i = 0; i < shape.powers; ++i) {
        std::vector<LimbView> bases;
        for (const ModularProduct* product : products) bases.push_back(product->powers[i].base);
        tabulate(tables.start_of(i), *kernel, bases, window);
    }
    const auto exponent = [&](std::size_t power, std::size_t lane) {
        return in_lane(products, lane)->powers[power].exponent;
    };
    return kernel->leave(
        raise_tables(*kernel, tables, &Kernel::look_up, window, shape.bits, exponent),
        products.size());
}

double interleave_time(Layout layout, const Modulus& modulus, Shape shape) {
    const double each = window_cost(modulus, shape.bits, best_window(modulus, shape.bits));
    return time_of(layout, modulus, shape.bits, static_cast<double>(shape.powers) * each);
}

Natural spread_windows(const ModularProduct& product) {
    const auto lanes = make_kernel(Layout::lanes, *product.modulus);
    const auto wide = make_kernel(Layout::wide, *product.modulus);
    std::vector<LimbView> bases;
    for (const ModularPower& power : product.powers) bases.push_back(power.base);
    const Tables tables = tabulate_shared(*lanes, bases);

    Accumulator result(*wide);
    Accumulator windows(*lanes);
    for (std::size_t left = divide_rounding_up(shape_of(product).bits, shared_window); left > 0;) {
        const std::size_t count = std::min(left, lanes->lanes());
        left -= count;
        windows.restart();
        multiply_entries(windows, *lanes, tables, &Kernel::look_up_shared,
                         [&](std::size_t power, std::size_t lane) {
                             return product.powers[power].exponent.window(
                                 (left + lane) * shared_window, shared_window);
                         });
        for (std::size_t lane = count; lane-- > 0;) {
            result.square(shared_window);
            result.multiply([&](Words& out) { lanes->extract_lane(out, windows.value(), lane); });
        }
    }
    return std::move(wide->leave(result.value(), 1)[0]);
}

double spread_windows_time(const Modulus& modulus, Shape shape) {
    const std::size_t positions = divide_rounding_up(shape.bits, shared_window);
    const std::size_t lanes = lanes_of(Layout::lanes, modulus);
    const std::size_t in_lanes = (divide_rounding_up(shape.powers, lanes) << shared_window) +
                                 divide_rounding_up(positions, lanes) * shape.powers;
    return time_of(Layout::lanes, modulus, 0, static_cast<double>(in_lanes)) +
           time_of(Layout::wide, modulus, shape.bits, static_cast<double>(positions));
}

FixedBase::FixedBase(Layout layout, const Modulus& modulus, LimbView base, std::size_t bits)
    : layout_(layout), modulus_(modulus), digit_bits_(fixed_digit_bits(bits)) {
    const std::vector<Natural> squares =
        repeated_squares(modulus, base, digit_bits_, divide_rounding_up(bits, digit_bits_));
    const std::vector<LimbView> bases(squares.begin(), squares.end());
    tables_ = tabulate_shared(*make_kernel(layout, modulus), bases);
}

std::vector<Natural> FixedBase::raise(Bundle products) const {
    const auto kernel = make_kernel(layout_, modulus_);
    const auto digit = [&](std::size_t i, std::size_t lane) {
        return in_lane(products, lane)->powers[0].exponent.slice(i * digit_bits_, digit_bits_);
    };
    return kernel->leave(
        raise_tables(*kernel, tables_, &Kernel::look_up_shared, shared_window, digit_bits_, digit),
        products.size());
}

double FixedBase::making_time(Layout layout, const Modulus& modulus, std::size_t bits) {
    const std::size_t digits = divide_rounding_up(bits, fixed_digit_bits(bits));
    const std::size_t tables = divide_rounding_up(digits, lanes_of(layout, modulus));
    return time_of(single_layout(modulus), modulus, bits, 0) +
           time_of(layout, modulus, 0, static_cast<double>(tables << shared_window));
}

double FixedBase::raise_time(Layout layout, const Modulus& modulus, std::size_t bits) {
    return time_of(layout, modulus, fixed_digit_bits(bits),
                   static_cast<double>(bits) / shared_window);
}

} // namespace pkx::modexp

namespace pkx {

std::vector<Natural> repeated_squares(const Modulus& modulus, LimbView base, std::size_t step,
                                      std::size_t count) {
    const auto kernel = modexp::make_kernel(modexp::single_layout(modulus), modulus);
    modexp::Words value = kernel->enter({&base, 1});
    std::vector<Natural> squares;
    for (std::size_t i = 0; i < count; ++i) {
        modexp::square(*kernel, value, i == 0 ? 0 : step);
        squares.push_back(std::move(kernel->leave(value, 1)[0]));
    }
    return squares;
}

} // namespace pkx
