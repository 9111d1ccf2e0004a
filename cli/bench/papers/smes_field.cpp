#include "cli/bench/papers/smes_field.hpp"

#include "arith/m31/matrix.hpp"
#include "cli/bench/machine.hpp"
#include "cli/io/table.hpp"
#include "core/scoped_settings.hpp"

namespace pkx::cli {
namespace {

using m31::Element;
using m31::Matrix;
using m31::p;

double cycles(Runner& runner, const std::string& op, const Trial& trial) {
    return runner.median_ns("gf(2^31-1)", op, trial) * core_clock().cycles_per_ns;
}

/// sum += a b, with the remainder operator after every product.
void naive_multiply_add(Matrix& sum, const Matrix& a, const Matrix& b) {
    for (std::size_t r = 0; r < a.rows(); ++r) {
        for (std::size_t k = 0; k < a.columns(); ++k) {
            const std::uint64_t factor = a(r, k);
            for (std::size_t c = 0; c < b.columns(); ++c) {
                sum(r, c) = static_cast<Element>((sum(r, c) + factor * b(k, c)) % p);
            }
        }
    }
}

void kernel_multiply_add(Matrix& sum, const Matrix& a, const Matrix& b) {
    m31::kernels().multiply_add(sum.block(), a.block(), b.block(),
                                {a.rows(), a.columns(), b.columns()});
}

/// The paper times registers alone; these matrices stay in the nearest cache.
double multiply_add_cycles(Runner& runner, const std::string& op,
                           void (*multiply_add)(Matrix&, const Matrix&, const Matrix&)) {
    constexpr std::size_t side = 32;
    Rng rng = Rng::system();
    const Matrix a = Matrix::random(side, side, rng);
    const Matrix b = Matrix::random(side, side, rng);
    const Matrix product = a * b;
    Matrix sum(side, side);
    Element runs = 0;
    const auto run = [&] {
        multiply_add(sum, a, b);
        runs = m31::add(runs, 1);
    };
    return cycles(
        runner, op,
        {run, [&] { return ct::declassify(equal(sum, runs * product)); }, side * side * side});
}

void add_table_1(Runner& runner, PaperReport& report) {
    const double naive = multiply_add_cycles(runner, "naive-multiply-add", naive_multiply_add);
    Figure figure{"Table 1: multiply and add", "cycles", "", {{"remainder operator", naive, 4.49}}};
    double fastest = naive;
    for (const Backend each : available_backends()) {
        const ScopedSettings scope(each);
        const double ours = multiply_add_cycles(runner, "multiply-add", kernel_multiply_add);
        Point point{"shift and add, " + std::string(name_of(each)), ours};
        if (each == Backend::portable) point.published = 1.83;
        if (each == Backend::avx2) point.published = 0.54;
        figure.points.push_back(point);
        fastest = std::min(fastest, ours);
    }
    report.figures.push_back(figure);
    report.findings.push_back("The best kernel multiplies at " + number_text(naive / fastest) +
                              "x the speed of the remainder operator; the paper has " +
                              number_text(4.49 / 0.54) + "x.");
}

// The paper's three inversions, for comparison only: pkx cannot use them on secrets. Each keeps
// a x = y and b x = z modulo p, until y is 1.

Element euclid_vartime(Element x) {
    std::int64_t a = 1;
    std::int64_t b = 0;
    for (Element y = x, z = p; y != 1;) {
        b = std::exchange(a, b - z / y * a);
        z = std::exchange(y, z % y);
    }
    return static_cast<Element>(a < 0 ? a + p : a);
}

/// Removes the factors of two from y, and divides a likewise, which modulo p is a rotation.
void make_odd_vartime(std::uint64_t& y, Element& a) {
    const int twos = std::countr_zero(y);
    y >>= twos;
    a = m31::reduce_once(m31::fold(std::uint64_t{a} << (31 - twos)));
}

Element binary_euclid_vartime(Element x) {
    Element a = 1;
    Element b = 0;
    for (std::uint64_t y = x, z = p;; y -= z) {
        make_odd_vartime(y, a);
        if (y == 1) return a;
        if (y < z) {
            std::swap(y, z);
            std::swap(a, b);
        }
        a = m31::add(a, m31::negate(b));
    }
}

/// Algorithm 2. It prints differences where b and z should take the old a and y, and so never ends.
Element relational_reduction_vartime(Element x) {
    Element a = 1;
    Element b = 0;
    for (std::uint64_t y = x, z = p;; z = std::exchange(y, y + z)) {
        make_odd_vartime(y, a);
        if (y == 1) return a;
        b = std::exchange(a, m31::add(a, b));
    }
}

double inversion_cycles(Runner& runner, const std::string& op, Element (*invert)(Element)) {
    constexpr std::size_t count = 16'384; // more than a branch predictor can learn
    std::vector<Element> inputs(count);
    std::vector<Element> inverses(count);
    Rng rng = Rng::system();
    m31::fill_random(inputs, rng);
    std::ranges::replace(inputs, 0U, 1U);
    const auto run = [&] {
        // Each waits for the one before, as in an elimination. Bit 31 is always clear.
        Element last = 0;
        for (std::size_t i = 0; i < count; ++i) inverses[i] = last = invert(inputs[i] | last >> 31);
    };
    const auto check = [&] {
        return std::ranges::equal(inputs, inverses,
                                  [](Element x, Element y) { return m31::multiply(x, y) == 1; });
    };
    return cycles(runner, op, {run, check, count});
}

void add_table_2(Runner& runner, PaperReport& report) {
    const double euclid = inversion_cycles(runner, "invert-euclid", euclid_vartime);
    const double binary = inversion_cycles(runner, "invert-binary", binary_euclid_vartime);
    const double relational =
        inversion_cycles(runner, "invert-relational", relational_reduction_vartime);
    const double power = inversion_cycles(runner, "invert", m31::invert);
    report.figures.push_back({"Table 2: inversion",
                              "cycles",
                              "",
                              {{"extended Euclid", euclid, 915.2},
                               {"binary extended Euclid", binary, 760.8},
                               {"relational reduction, corrected", relational, 501.6},
                               {"constant-time power, used by pkx", power}}});
    report.findings.push_back(
        std::string("The claim that relational reduction beats both Euclidean inversions ") +
        (relational < std::min(euclid, binary) ? "holds" : "does not hold") +
        " here. The constant-time power takes " + number_text(power / relational) + "x its time.");
}

} // namespace

void add_field_tables(Runner& runner, PaperReport& report) {
    add_table_1(runner, report);
    add_table_2(runner, report);
}

} // namespace pkx::cli
