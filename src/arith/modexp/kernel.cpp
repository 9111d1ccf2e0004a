#include "arith/modexp/kernel.hpp"

#include "arith/modexp/montgomery_ifma.hpp"
#include "core/cpu.hpp"

#include <gmp.h>

namespace pkx::modexp {
namespace {

class LimbKernel final : public Kernel {
public:
    explicit LimbKernel(const Modulus& modulus)
        : Kernel(1, modulus.size()), modulus_(modulus), scratch_(modulus.scratch_size()) {}

    [[nodiscard]] const Words& one() const override { return modulus_.r1(); }

    Words enter(std::span<const LimbView> values) override {
        Words bundle = modulus_.reduce(values[0]);
        multiply(bundle.data(), bundle.data(), modulus_.r2().data());
        return bundle;
    }

    std::vector<Natural> leave(Words bundle, std::size_t /*count*/) override {
        Natural plain(width());
        bundle.resize(2 * width());
        modulus_.montgomery_reduce(plain.data(), bundle.data());
        return {modulus_.reduce(plain)};
    }

    void multiply(Limb* out, const Limb* a, const Limb* b) override {
        modulus_.montgomery_multiply(out, a, b, scratch_.data());
    }

    void look_up(Limb* out, const Words& table, const Indices& indices) const override {
        mpn_sec_tabselect(out, table.data(), static_cast<mp_size_t>(width()),
                          static_cast<mp_size_t>(table.size() / width()),
                          static_cast<mp_size_t>(indices[0]));
    }

private:
    const Modulus& modulus_;
    Words scratch_;
};

#if defined(__x86_64__)

static_assert(max_lanes == ifma::lanes);
using ifma::digit_bits;

/// What the two IFMA layouts share. In both, digit i of lane l is word i lanes() + l.
class DigitKernel : public Kernel {
public:
    DigitKernel(std::size_t lanes, std::size_t width, std::span<const Modulus* const> moduli)
        : Kernel(lanes, width), moduli_(moduli.begin(), moduli.end()) {
        moduli_.resize(lanes, moduli.back());
        one_ = gather(&Modulus::Radix52::r1);
    }

    [[nodiscard]] const Words& one() const override { return one_; }

    /// (low + high R) R is low R^2 / R + high R^3 / R, so long values need no division.
    Words enter(std::span<const LimbView> values) override {
        Words low = scaled(values, 0, &Modulus::Radix52::r2);
        const auto fits = [&](LimbView a) { return a.size() * limb_bits <= digits() * digit_bits; };
        if (std::all_of(values.begin(), values.end(), fits)) return low;
        const Words high = scaled(values, digits(), &Modulus::Radix52::r3);
        for (std::size_t lane = 0; lane < lanes(); ++lane) {
            Limb sum = 0;
            for (std::size_t i = lane; i < width(); i += lanes()) {
                sum = (sum >> digit_bits) + low[i] + high[i];
                low[i] = sum & ifma::digit_mask;
            }
        }
        return low;
    }

    std::vector<Natural> leave(Words bundle, std::size_t count) override {
        Words unit(width());
        std::fill_n(unit.begin(), lanes(), 1);
        multiply(bundle.data(), bundle.data(), unit.data());
        std::vector<Natural> results;
        for (std::size_t lane = 0; lane < count; ++lane) {
            Natural joined(limbs_for(digits() * digit_bits));
            for (std::size_t i = 0; i < digits(); ++i) {
                const Limb digit = bundle[i * lanes() + lane];
                const std::size_t limb = i * digit_bits / limb_bits;
                const std::size_t shift = i * digit_bits % limb_bits;
                joined[limb] |= digit << shift;
                if (shift + digit_bits > limb_bits) joined[limb + 1] = digit >> (limb_bits - shift);
            }
            results.push_back(modulus(lane).reduce(joined));
        }
        return results;
    }

protected:
    using Constant = Natural Modulus::Radix52::*;

    [[nodiscard]] const Modulus& modulus(std::size_t lane) const { return *moduli_[lane]; }
    [[nodiscard]] std::size_t digits() const { return modulus(0).radix52().digits; }

    [[nodiscard]] Words gather(Constant constant) const {
        return interleave([&](std::size_t lane, std::size_t i) {
            return (modulus(lane).radix52().*constant)[i];
        });
    }

    void scan(Limb* out, const Words& table, const Indices& indices) const {
        ifma::scan_table(out, table.data(), table.size() / width(), width() / max_lanes,
                         indices.data());
    }

private:
    template <class Digit>
    [[nodiscard]] Words interleave(const Digit& digit) const {
        Words bundle(width());
        const std::size_t stride = lanes();
        const std::size_t count = digits();
        for (std::size_t lane = 0; lane < stride; ++lane) {
            for (std::size_t i = 0; i < count; ++i) bundle[i * stride + lane] = digit(lane, i);
        }
        return bundle;
    }

    Words scaled(std::span<const LimbView> values, std::size_t first_digit, Constant factor) {
        Words bundle = interleave([&](std::size_t lane, std::size_t i) {
            return bit_field(values[lane], (first_digit + i) * digit_bits, digit_bits);
        });
        multiply(bundle.data(), bundle.data(), gather(factor).data());
        return bundle;
    }

    std::vector<const Modulus*> moduli_;
    Words one_;
};

class WideKernel final : public DigitKernel {
public:
    explicit WideKernel(std::span<const Modulus* const> moduli)
        : DigitKernel(1, moduli[0]->radix52().modulus.size(), moduli),
          constants_{digits(), modulus(0).radix52().modulus.data(),
                     modulus(0).radix52().digit_inverse.data(), modulus(0).negated_inverse()} {}

    void multiply(Limb* out, const Limb* a, const Limb* b) override {
        ifma::multiply_wide(out, a, b, constants_);
    }

    void look_up(Limb* out, const Words& table, const Indices& indices) const override {
        Indices everywhere;
        everywhere.fill(indices[0]);
        scan(out, table, everywhere);
    }

private:
    ifma::WideModulus constants_;
};

class LaneKernel final : public DigitKernel {
public:
    explicit LaneKernel(std::span<const Modulus* const> moduli)
        : DigitKernel(max_lanes, max_lanes * moduli[0]->radix52().digits, moduli),
          values_(gather(&Modulus::Radix52::modulus)), scratch_(width()) {
        for (std::size_t lane = 0; lane < max_lanes; ++lane) {
            inverses_.push_back(modulus(lane).negated_inverse());
        }
    }

    void multiply(Limb* out, const Limb* a, const Limb* b) override {
        ifma::multiply_lanes(out, a, b,
                             {digits(), values_.data(), inverses_.data(), scratch_.data()});
    }

    void look_up(Limb* out, const Words& table, const Indices& indices) const override {
        scan(out, table, indices);
    }

    [[nodiscard]] Words share(const Words& table, std::size_t lane) const override {
        constexpr std::size_t entries = 1U << shared_window;
        static_assert(entries == 2 * max_lanes); // what one permutation can choose from
        const std::size_t count = digits();
        Words shared(entries * count);
        for (std::size_t entry = 0; entry < entries; ++entry) {
            const Limb* from = &table[entry * width() + lane];
            for (std::size_t i = 0; i < count; ++i)
                shared[i * entries + entry] = from[i * max_lanes];
        }
        return shared;
    }

    void look_up_shared(Limb* out, const Words& table, const Indices& indices) const override {
        ifma::permute_table(out, table.data(), digits(), indices.data());
    }

private:
    Words values_;
    Words inverses_;
    Words scratch_;
};

#endif

} // namespace

Layout single_layout(const Modulus& modulus) {
    return use_ifma() && modulus.radix52().digits <= ifma::max_digits ? Layout::wide
                                                                      : Layout::limbs;
}

std::unique_ptr<Kernel> make_kernel([[maybe_unused]] Layout layout,
                                    std::span<const Modulus* const> moduli) {
#if defined(__x86_64__)
    if (layout == Layout::lanes) return std::make_unique<LaneKernel>(moduli);
    if (layout == Layout::wide) return std::make_unique<WideKernel>(moduli);
#endif
    return std::make_unique<LimbKernel>(*moduli[0]);
}

std::unique_ptr<Kernel> make_kernel(Layout layout, const Modulus& modulus) {
    return make_kernel(layout, std::array{&modulus});
}

double multiplication_time(Layout layout, const Modulus& modulus) {
    constexpr double cycles_in_microsecond = 3500;
    const auto limbs = static_cast<double>(modulus.size());
    const auto digits = static_cast<double>(modulus.radix52().digits);
    double cycles = 3.5 * limbs * limbs + 100;
    if (layout == Layout::wide) cycles = digits * std::max(11.0, digits / 3) + 70;
    if (layout == Layout::lanes) cycles = 2 * digits * digits + 8 * digits;
    return cycles / cycles_in_microsecond;
}

void extract_lane(Words& wide, const Words& bundle, std::size_t lane) {
    for (std::size_t i = 0; i < bundle.size() / max_lanes; ++i) {
        wide[i] = bundle[i * max_lanes + lane];
    }
}

} // namespace pkx::modexp
