// Montgomery arithmetic on one or several numbers at once: all that exponentiation asks of a CPU.
#pragma once

#include "arith/modexp/vector_unit.hpp"
#include "arith/modulus.hpp"

#include <memory>

namespace pkx::modexp {

/// Bundles, one after another. A bundle holds a number for each lane, in a kernel's own layout.
using Words = SecretVector<Limb>;
/// A secret table index for each lane.
using Indices = std::array<Limb, max_lanes>;

/// It has scratch space, so it serves one thread.
class Kernel {
public:
    Kernel(std::size_t lanes, std::size_t width) : lanes_(lanes), width_(width) {}
    virtual ~Kernel() = default;

    [[nodiscard]] std::size_t lanes() const { return lanes_; }
    /// The words in one bundle.
    [[nodiscard]] std::size_t width() const { return width_; }

    [[nodiscard]] virtual const Words& one() const = 0;
    /// Takes a value for each lane, with up to twice the bits of its modulus.
    [[nodiscard]] virtual Words enter(std::span<const LimbView> values) = 0;
    /// The first `count` lanes, reduced.
    [[nodiscard]] virtual std::vector<Natural> leave(Words bundle, std::size_t count) = 0;

    /// `out` may be either operand. Passing one operand twice selects a faster squaring.
    virtual void multiply(Limb* out, const Limb* a, const Limb* b) = 0;

    /// Each lane reads from its own lane of a table of bundles.
    virtual void look_up(Limb* out, LimbView table, const Indices& indices) const = 0;
    /// Copies one lane of a table with 2^shared_window entries, arranged for every lane to read.
    virtual void share(Limb* out, LimbView table, std::size_t /*lane*/) const {
        std::ranges::copy(table, out);
    }
    virtual void look_up_shared(Limb* out, LimbView table, const Indices& indices) const {
        look_up(out, table, indices);
    }

    /// Copies one lane of a bundle to the start of `wide`, a bundle of the wide layout.
    void extract_lane(Words& wide, const Words& bundle, std::size_t lane) const;

private:
    std::size_t lanes_;
    std::size_t width_;
};

enum class Layout {
    limbs, ///< one number, on GMP
    wide,  ///< one number along vectors, for the least latency
    lanes, ///< several numbers across vectors, for the most throughput
};

/// That of the chosen back end. Where it is null, the only layout is limbs.
[[nodiscard]] const VectorUnit* vector_unit(const Modulus& modulus);

/// The quickest layout for a lone number.
[[nodiscard]] Layout single_layout(const Modulus& modulus);

[[nodiscard]] std::size_t lanes_of(Layout layout, const Modulus& modulus);

/// The moduli have one length and must outlive the kernel. The last fills any lanes left over.
[[nodiscard]] std::unique_ptr<Kernel> make_kernel(Layout layout,
                                                  std::span<const Modulus* const> moduli);
[[nodiscard]] std::unique_ptr<Kernel> make_kernel(Layout layout, const Modulus& modulus);

/// For one multiplication of bundles.
[[nodiscard]] Cycles cycles_of(Layout layout, const Modulus& modulus);

} // namespace pkx::modexp
