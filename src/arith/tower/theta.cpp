#include "arith/tower/theta.hpp"

#include "core/parallel.hpp"

#include <atomic>

namespace pkx::tower {
namespace {

constexpr Microseconds cost_of_one(3);

Digits one_fifth(const mpz_class& q) {
    const mpz_class order = q * q - q + 1;
    mpz_class inverse = 5;
    mpz_invert(inverse.get_mpz_t(), inverse.get_mpz_t(), order.get_mpz_t());
    return Digits::of_vartime(digits_of(inverse, q));
}

/// Element i writes pairs 5i to 5i + 4 of one long string, and reads one of its parent's. The pairs
/// that nobody reads are sent.
class Layout {
public:
    Layout(std::size_t count, Chaining chaining)
        : count_(count), fan_(static_cast<std::size_t>(chaining)) {}

    /// The first symbol of the pair that element i reads. The root's is the seed, after the rest.
    [[nodiscard]] std::size_t input(std::size_t i) const {
        return i == 0 ? 10 * count_ : 10 * ((i - 1) / fan_) + 8 - 2 * ((i - 1) % fan_);
    }

    /// The first element of each level, then the count.
    [[nodiscard]] std::vector<std::size_t> levels() const {
        std::vector<std::size_t> starts{0};
        while (starts.back() < count_) starts.push_back(std::min(count_, starts.back() * fan_ + 1));
        return starts;
    }

    /// Calls run(start in the long string, start in what is sent, length) for each element.
    template <class Run>
    void for_each_sent(const Run& run) const {
        for (std::size_t i = 0, sent = 0; i < count_; ++i) {
            const std::size_t children = std::min(fan_, count_ - std::min(count_, i * fan_ + 1));
            if (children < 5) run(10 * i, sent, 10 - 2 * children);
            sent += 10 - 2 * children;
        }
    }

private:
    std::size_t count_;
    std::size_t fan_;
};

} // namespace

Theta::Theta(const Tower& tower)
    : tower_(tower), small_(tower.q(), {tower.modulus().limbs, 1}), fifth_(one_fifth(tower.q())) {}

/// Down to F_q^6. It is 1 on T30, and the fifth power on T6(F_q).
Element Theta::norm(const Element& z) const {
    const ExtensionKernel& kernel = tower_.kernel();
    alignas(64) Word u[most_rows * row_words];
    alignas(64) Word image[most_rows * row_words];
    const auto multiply = [&](const Word* a, const Word* b, std::size_t power) {
        kernel.apply(image, b, tower_.automorphism(power));
        kernel.multiply(u, a, image, tower_.modulus());
    };
    multiply(z.data(), z.data(), 6);
    multiply(u, u, 12);
    multiply(u, z.data(), 24);
    // In the normal basis, every coordinate of a number of F_q is its negative.
    Element result(small_.element_words());
    std::transform(u, u + result.size(), result.begin(), std::negate());
    return result;
}

Element Theta::embed(const Element& y) const {
    Element result(tower_.element_words());
    for (auto at = result.begin(); at != result.end();) {
        at = std::transform(y.begin(), y.end(), at, std::negate());
    }
    return result;
}

bool Theta::is_in_t30(const Element& z) const {
    return small_.equal(norm(z), small_.one()).bits() != 0;
}

/// The step of psi' that leads off V(f), or back.
Symbols Theta::shifted(const Word* v, int direction) const {
    Symbols pair(small_.modulus(), 2);
    std::copy_n(v, 2 * small_.modulus().limbs, pair.at(0));
    const int step = pair.get_vartime(1) == 0 ? direction : 2 * direction;
    pair.set_vartime(0, (pair.get_vartime(0) + small_.q() + step) % small_.q());
    return pair;
}

bool Theta::compress(Word* out, const Element& x, const Word* v) const {
    std::optional<Element> y = small_.psi(v);
    const bool flag = !y;
    if (flag) y = small_.psi(shifted(v, 1).at(0));
    tower_.rho(out, tower_.multiply(x, embed(y.value()))); // y is not 1 or w^6, so neither is xy
    return flag;
}

std::optional<Element> Theta::decompress(Word* v, const Word* symbols, bool flag) const {
    const std::optional<Element> z = tower_.psi(symbols);
    if (!z) return std::nullopt;
    // The paper finds y by an exponentiation in the large field; here it is a root in the small.
    const Element fifth_power = norm(*z);
    const Element y = product_vartime(small_, std::array{Term{fifth_power, fifth_}});
    if (small_.rho(v, y).bits() == 0) return std::nullopt;
    if (flag) {
        std::copy_n(shifted(v, -1).at(0), 2 * small_.modulus().limbs, v);
        if (small_.psi(v)) return std::nullopt;
    }
    return tower_.multiply(*z, embed(small_.invert(y)));
}

Chain Theta::chain(std::span<const Element> elements, Chaining chaining) const {
    const Modulus& modulus = tower_.modulus();
    const Layout layout(elements.size(), chaining);
    Symbols all(modulus, 10 * elements.size() + 2);
    std::vector<std::uint8_t> flags(elements.size());
    const std::vector<std::size_t> levels = layout.levels();
    for (std::size_t level = 1; level < levels.size(); ++level) {
        parallel_for(levels[level] - levels[level - 1], cost_of_one, [&](std::size_t place) {
            const std::size_t i = levels[level - 1] + place;
            flags[i] = compress(all.at(10 * i), elements[i], all.at(layout.input(i))) ? 1 : 0;
        });
    }
    Chain result{Symbols(modulus, chain_symbols(elements.size())), {}};
    layout.for_each_sent([&](std::size_t from, std::size_t to, std::size_t length) {
        std::copy_n(all.at(from), length * modulus.limbs, result.symbols.at(to));
    });
    for (std::uint32_t i = 0; i < flags.size(); ++i) {
        if (flags[i] != 0) result.flagged.push_back(i);
    }
    return result;
}

std::optional<std::vector<Element>> Theta::unchain(const Chain& chain, Chaining chaining) const {
    const std::vector<std::uint32_t>& flagged = chain.flagged;
    const std::size_t count = chain.symbols.size() / 8;
    if (chain.symbols.size() != chain_symbols(count) ||
        std::adjacent_find(flagged.begin(), flagged.end(), std::greater_equal()) != flagged.end() ||
        (!flagged.empty() && flagged.back() >= count)) {
        return std::nullopt;
    }
    const Modulus& modulus = tower_.modulus();
    const Layout layout(count, chaining);
    Symbols all(modulus, 10 * count + 2);
    layout.for_each_sent([&](std::size_t to, std::size_t from, std::size_t length) {
        std::copy_n(chain.symbols.at(from), length * modulus.limbs, all.at(to));
    });
    std::vector<Element> elements(count);
    std::atomic<bool> valid = true;
    const std::vector<std::size_t> levels = layout.levels();
    for (std::size_t level = levels.size() - 1; level > 0; --level) {
        parallel_for(levels[level] - levels[level - 1], cost_of_one, [&](std::size_t place) {
            if (!valid) return;
            const std::size_t i = levels[level - 1] + place;
            const bool flag = std::binary_search(flagged.begin(), flagged.end(), i);
            if (auto x = decompress(all.at(layout.input(i)), all.at(10 * i), flag)) {
                elements[i] = std::move(*x);
            } else {
                valid = false;
            }
        });
    }
    const std::size_t seed = layout.input(0);
    if (!valid || all.get_vartime(seed) != 0 || all.get_vartime(seed + 1) != 0) return std::nullopt;
    return elements;
}

} // namespace pkx::tower
