#include "arith/tower/extension.hpp"

namespace pkx::tower {
namespace {

/// Each operation is spelled out lane by lane, so that a row never leaves the registers.
template <class T>
struct Six {
    T c0, c1, c2, c3, c4, c5;

    [[gnu::always_inline]] T operator[](int j) const {
        return j == 0 ? c0 : j == 1 ? c1 : j == 2 ? c2 : j == 3 ? c3 : j == 4 ? c4 : c5;
    }
    [[gnu::always_inline]] Six operator+(const Six& b) const {
        return {c0 + b.c0, c1 + b.c1, c2 + b.c2, c3 + b.c3, c4 + b.c4, c5 + b.c5};
    }
    [[gnu::always_inline]] Six operator-(const Six& b) const {
        return {c0 - b.c0, c1 - b.c1, c2 - b.c2, c3 - b.c3, c4 - b.c4, c5 - b.c5};
    }
    [[gnu::always_inline]] Six operator|(const Six& b) const {
        return {c0 | b.c0, c1 | b.c1, c2 | b.c2, c3 | b.c3, c4 | b.c4, c5 | b.c5};
    }
    [[gnu::always_inline]] Six operator&(T mask) const {
        return {c0 & mask, c1 & mask, c2 & mask, c3 & mask, c4 & mask, c5 & mask};
    }
};

struct ScalarLanes {
    using Words = ScalarWords;
    using Row = Six<Word>;
    static constexpr std::size_t passes = 6;

    static Row load(const Word* row) { return {row[0], row[1], row[2], row[3], row[4], row[5]}; }
    static Row load(const Word* row, const Word* order) {
        return {row[order[0]], row[order[1]], row[order[2]],
                row[order[3]], row[order[4]], row[order[5]]};
    }
    [[gnu::always_inline]] static void store(Word* row, const Row& value) {
#pragma GCC unroll 8
        for (int j = 0; j < int{row_words}; ++j) row[j] = j < 6 ? value[j] : 0;
    }

    template <class T, std::size_t N>
    [[gnu::always_inline]] static Six<T> gather(const T (&from)[passes][N], std::size_t k) {
        return {from[0][k], from[1][k], from[2][k], from[3][k], from[4][k], from[5][k]};
    }
    template <class T, std::size_t N>
    [[gnu::always_inline]] static void scatter(T (&to)[passes][N], std::size_t k,
                                               const Six<T>& value) {
#pragma GCC unroll 6
        for (int j = 0; j < 6; ++j) to[j][k] = value[j];
    }

    template <int... Index, class T>
    [[gnu::always_inline]] static Six<T> pick(const Six<T>& x, const Six<T>& y) {
        return {(Index < 0 ? T{} : (Index < 8 ? x : y)[Index % 8])...};
    }
};

template <std::size_t L, std::size_t D>
using Kernels = Extension<ScalarLanes, L, D>;

} // namespace

ExtensionKernel portable_kernel(std::size_t shape) {
    return kernel_for<Kernels>(shape);
}

} // namespace pkx::tower
