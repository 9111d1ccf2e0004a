#include "arith/modexp/kernel.hpp"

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

    void look_up(Limb* out, LimbView table, const Indices& indices) const override {
        mpn_sec_tabselect(out, table.data(), static_cast<mp_size_t>(width()),
                          static_cast<mp_size_t>(table.size() / width()),
                          static_cast<mp_size_t>(indices[0]));
    }

private:
    const Modulus& modulus_;
    Words scratch_;
};

/// What the two vector layouts share. In both, digit i of lane l is word i lanes() + l.
class DigitKernel : public Kernel {
public:
    DigitKernel(const VectorUnit& unit, std::size_t lanes, std::span<const Modulus* const> moduli)
        : DigitKernel(unit, unit.rules.radix_for(moduli[0]->bits()), lanes, moduli) {}

    [[nodiscard]] const Words& one() const override { return one_; }

    /// (low + high R) R is low R^2 / R + high R^3 / R, so long values need no division.
    Words enter(std::span<const LimbView> values) override {
        const auto [digit_bits, digits] = radix_;
        const std::size_t capacity = digits * digit_bits;
        Words low = scaled(values, 0, &Modulus::InDigits::r2);
        const auto fits = [&](LimbView a) { return a.size() * limb_bits <= capacity; };
        if (std::all_of(values.begin(), values.end(), fits)) return low;
        const Words high = scaled(values, digits, &Modulus::InDigits::r3);
        for (std::size_t lane = 0; lane < lanes(); ++lane) {
            Limb sum = 0;
            for (std::size_t i = lane; i < width(); i += lanes()) {
                sum = (sum >> digit_bits) + low[i] + high[i];
                low[i] = sum & ((Limb{1} << digit_bits) - 1);
            }
        }
        return low;
    }

    std::vector<Natural> leave(Words bundle, std::size_t count) override {
        const auto [digit_bits, digits] = radix_;
        Words unit(width());
        std::fill_n(unit.begin(), lanes(), 1);
        multiply(bundle.data(), bundle.data(), unit.data());
        std::vector<Natural> results;
        for (std::size_t lane = 0; lane < count; ++lane) {
            Natural joined(limbs_for(digits * digit_bits));
            for (std::size_t i = 0; i < digits; ++i) {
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
    using Constant = Natural Modulus::InDigits::*;

    [[nodiscard]] const VectorUnit& unit() const { return unit_; }
    [[nodiscard]] Radix radix() const { return radix_; }
    [[nodiscard]] const Modulus& modulus(std::size_t lane) const { return *moduli_[lane]; }

    [[nodiscard]] Words gather(Constant constant) const {
        return interleave(
            [&](std::size_t lane, std::size_t i) { return (constants_[lane]->*constant)[i]; });
    }

    void scan(Limb* out, LimbView table, const Indices& indices) const {
        unit_.scan_table(out, table.data(), table.size() / width(), width() / unit_.lanes,
                         indices.data());
    }

private:
    DigitKernel(const VectorUnit& unit, Radix radix, std::size_t lanes,
                std::span<const Modulus* const> moduli)
        : Kernel(lanes, unit.lanes * divide_rounding_up(lanes * radix.digits, unit.lanes)),
          unit_(unit), radix_(radix) {
        for (std::size_t lane = 0; lane < lanes; ++lane) {
            moduli_[lane] = moduli[std::min(lane, moduli.size() - 1)];
            constants_[lane] = &moduli_[lane]->in_digits(radix.digit_bits, radix.digits);
        }
        one_ = gather(&Modulus::InDigits::r1);
    }

    template <class Digit>
    [[nodiscard]] Words interleave(const Digit& digit) const {
        Words bundle(width());
        const std::size_t stride = lanes();
        const std::size_t count = radix_.digits;
        for (std::size_t lane = 0; lane < stride; ++lane) {
            for (std::size_t i = 0; i < count; ++i) bundle[i * stride + lane] = digit(lane, i);
        }
        return bundle;
    }

    Words scaled(std::span<const LimbView> values, std::size_t first_digit, Constant factor) {
        const std::size_t digit_bits = radix_.digit_bits;
        Words bundle = interleave([&](std::size_t lane, std::size_t i) {
            return bit_field(values[lane], (first_digit + i) * digit_bits, digit_bits);
        });
        multiply(bundle.data(), bundle.data(), gather(factor).data());
        return bundle;
    }

    const VectorUnit& unit_;
    Radix radix_;
    std::array<const Modulus*, max_lanes> moduli_{};
    std::array<const Modulus::InDigits*, max_lanes> constants_{};
    Words one_;
};

class WideKernel final : public DigitKernel {
public:
    WideKernel(const VectorUnit& unit, std::span<const Modulus* const> moduli)
        : DigitKernel(unit, 1, moduli), value_(gather(&Modulus::InDigits::modulus)),
          digit_inverse_(gather(&Modulus::InDigits::digit_inverse)),
          workspace_(unit.workspace_size(radix().digits)), wide_{radix(), value_.data(),
                                                                 digit_inverse_.data(),
                                                                 modulus(0).negated_inverse(),
                                                                 workspace_.data()} {
        unit.prepare_wide(wide_);
    }

    void multiply(Limb* out, const Limb* a, const Limb* b) override {
        unit().multiply_wide(out, a, b, wide_);
    }

    void look_up(Limb* out, LimbView table, const Indices& indices) const override {
        Indices everywhere;
        everywhere.fill(indices[0]);
        scan(out, table, everywhere);
    }

private:
    Words value_;
    Words digit_inverse_;
    Words workspace_;
    WideModulus wide_;
};

class LaneKernel final : public DigitKernel {
public:
    LaneKernel(const VectorUnit& unit, std::span<const Modulus* const> moduli)
        : DigitKernel(unit, unit.lanes, moduli), values_(gather(&Modulus::InDigits::modulus)),
          scratch_(width()) {
        for (std::size_t lane = 0; lane < lanes(); ++lane) {
            inverses_.push_back(modulus(lane).negated_inverse());
        }
    }

    void multiply(Limb* out, const Limb* a, const Limb* b) override {
        unit().multiply_lanes(out, a, b,
                              {radix(), values_.data(), inverses_.data(), scratch_.data()});
    }

    void look_up(Limb* out, LimbView table, const Indices& indices) const override {
        scan(out, table, indices);
    }

    void share(Limb* out, LimbView table, std::size_t lane) const override {
        constexpr std::size_t entries = 1U << shared_window;
        const std::size_t stride = lanes();
        const std::size_t bundle = width();
        for (std::size_t word = lane; word < bundle; word += stride) {
            const Limb* from = &table[word];
            for (std::size_t entry = 0; entry < entries; ++entry) *out++ = from[entry * bundle];
        }
    }

    void look_up_shared(Limb* out, LimbView table, const Indices& indices) const override {
        unit().permute_table(out, table.data(), radix().digits, indices.data());
    }

private:
    Words values_;
    Words inverses_;
    Words scratch_;
};

} // namespace

void Kernel::extract_lane(Words& wide, const Words& bundle, std::size_t lane) const {
    // Copies, since a store to `wide` might change a member for all that the compiler knows.
    const std::size_t stride = lanes_;
    const std::size_t digits = width_ / stride;
    for (std::size_t i = 0; i < digits; ++i) wide[i] = bundle[i * stride + lane];
}

const VectorUnit* vector_unit(const Modulus& modulus) {
    if (modulus.bits() > longest_modulus || backend() == Backend::portable) return nullptr;
#if defined(__x86_64__)
    return use_ifma() ? &ifma_unit : &avx2_unit;
#else
    return nullptr;
#endif
}

Layout single_layout(const Modulus& modulus) {
    return vector_unit(modulus) != nullptr && cycles_of(Layout::wide, modulus).square <
                                                  cycles_of(Layout::limbs, modulus).square
               ? Layout::wide
               : Layout::limbs;
}

std::size_t lanes_of(Layout layout, const Modulus& modulus) {
    return layout == Layout::lanes ? vector_unit(modulus)->lanes : 1;
}

std::unique_ptr<Kernel> make_kernel(Layout layout, std::span<const Modulus* const> moduli) {
    if (layout == Layout::limbs) {
        note_running(Implementation::gmp);
        return std::make_unique<LimbKernel>(*moduli[0]);
    }
    const VectorUnit& unit = *vector_unit(*moduli[0]);
    note_running(unit.implementation);
    if (layout == Layout::wide) return std::make_unique<WideKernel>(unit, moduli);
    return std::make_unique<LaneKernel>(unit, moduli);
}

std::unique_ptr<Kernel> make_kernel(Layout layout, const Modulus& modulus) {
    return make_kernel(layout, std::array{&modulus});
}

Cycles cycles_of(Layout layout, const Modulus& modulus) {
    if (layout == Layout::limbs) {
        const auto limbs = static_cast<double>(modulus.size());
        const double product = 4.5 * limbs * limbs + 100;
        return {product, 0.8 * product};
    }
    const VectorUnit& unit = *vector_unit(modulus);
    const auto digits = static_cast<double>(unit.rules.radix_for(modulus.bits()).digits);
    return (layout == Layout::wide ? unit.wide_cycles : unit.lane_cycles)(digits);
}

} // namespace pkx::modexp
