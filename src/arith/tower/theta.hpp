// The paper's compression of T30 (section 3) and its chaining (section 4).
//
// T6(F_q^5) is the product of T30 and T6(F_q), so theta(x, v) = rho(x psi(v)) turns an element of
// T30 and two symbols into ten symbols. Only public elements are compressed this way.
#pragma once

#include "arith/tower/powers.hpp"

namespace pkx::tower {

/// How many later elements take their v from each one's output.
enum class Chaining : std::size_t { sequential = 1, tree = 5 };

struct Chain {
    Symbols symbols;
    /// The elements whose v lay on V(f), in increasing order. Each does so about once in q.
    std::vector<std::uint32_t> flagged;
};

class Theta {
public:
    /// `tower` has degree 5, and must outlive this.
    explicit Theta(const Tower& tower);

    /// Whether an element of T6(F_q^5) lies in T30.
    [[nodiscard]] bool is_in_t30(const Element& z) const;

    /// Writes ten symbols for x and the two symbols v, and returns the flag.
    bool compress(Word* out, const Element& x, const Word* v) const;
    /// Writes v and returns x, which is in T30. Empty unless compress gives these symbols and flag.
    [[nodiscard]] std::optional<Element> decompress(Word* v, const Word* symbols, bool flag) const;

    [[nodiscard]] static std::size_t chain_symbols(std::size_t count) {
        return count == 0 ? 0 : 8 * count + 2;
    }
    /// Each level of a tree uses every core.
    [[nodiscard]] Chain chain(std::span<const Element> elements, Chaining chaining) const;
    [[nodiscard]] std::optional<std::vector<Element>> unchain(const Chain& chain,
                                                              Chaining chaining) const;

private:
    [[nodiscard]] Element norm(const Element& z) const;
    [[nodiscard]] Element embed(const Element& y) const;
    [[nodiscard]] Symbols shifted(const Word* v, int direction) const;

    const Tower& tower_;
    Tower small_;  ///< T6(F_q), on the same limbs
    Digits fifth_; ///< 1/5 modulo the order of T6(F_q)
};

} // namespace pkx::tower
