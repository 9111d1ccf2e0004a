#include "cli/bench/papers/smes_field.hpp"

#include "arith/m31/matrix.hpp"
#include "cli/bench/machine.hpp"
#include "cli/io/table.hpp"

namespace pkx::cli {
namespace {

using m31::Element;
using m31::Matrix;
using m31::p;

const char* const field_name = "gf(2^31-1)";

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
Entry multiply_add_entry(const char* op, Backend chosen,
                         void (*multiply_add)(Matrix&, const Matrix&, const Matrix&)) {
    static constexpr std::size_t side = 32;
    struct State {
        Rng rng = Rng::system();
        Matrix a = Matrix::random(side, side, rng);
        Matrix b = Matrix::random(side, side, rng);
        Matrix product = a * b;
        Matrix sum{side, side};
        Element runs = 0;
    };
    auto s = std::make_shared<State>();
    const auto run = [=] {
        multiply_add(s->sum, s->a, s->b);
        s->runs = m31::add(s->runs, 1);
    };
    const auto check = [=] { return ct::declassify(equal(s->sum, s->runs * s->product)); };
    return {{.scheme = field_name, .op = op, .setting = {chosen}},
            {run, check, side * side * side}};
}

void add_table_1(Runner& runner, PaperReport& report) {
    std::vector entries{multiply_add_entry("naive-multiply-add", backend(), naive_multiply_add)};
    for (const Backend each : allowed_backends()) {
        entries.push_back(multiply_add_entry("multiply-add", each, kernel_multiply_add));
    }
    const Times times = runner.race(entries);
    const Estimate naive = cycles_of(times.results.front().ns);
    Figure figure{"Table 1: multiply and add", "cycles", "", {{"remainder operator", naive, 4.49}}};
    figure.points[0].is_baseline = true;
    for (const Backend each : allowed_backends()) {
        Point point{"shift and add, " + std::string(name_of(each)),
                    cycles_of(times.of(field_name, "multiply-add", {each}))};
        if (each == Backend::portable) point.published = 1.83;
        if (each == Backend::avx2) point.published = 0.54;
        figure.points.push_back(point);
    }
    report.figures.push_back(figure);
    const Estimate gain = naive / cycles_of(times.results.back().ns);
    report.judge("shifting and adding beats the remainder operator", gain.lies_within(above_one),
                 "the " + std::string(name_of(backend())) + " kernel has " + gain.text("x") +
                     " its speed, and the paper's AVX2 kernel " + number_text(4.49 / 0.54) + "x");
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

Entry inversion_entry(const char* op, Element (*invert)(Element)) {
    constexpr std::size_t count = 16'384; // more than a branch predictor can learn
    std::vector<Element> inputs(count);
    auto inverses = std::make_shared<std::vector<Element>>(count);
    Rng rng = Rng::system();
    m31::fill_random(inputs, rng);
    std::ranges::replace(inputs, 0U, 1U);
    const auto run = [=] {
        // Each waits for the one before, as in an elimination. Bit 31 is always clear.
        Element last = 0;
        for (std::size_t i = 0; i < count; ++i) {
            (*inverses)[i] = last = invert(inputs[i] | last >> 31);
        }
    };
    const auto check = [=] {
        return std::ranges::equal(inputs, *inverses,
                                  [](Element x, Element y) { return m31::multiply(x, y) == 1; });
    };
    return {{field_name, op}, {run, check, count}};
}

void add_table_2(Runner& runner, PaperReport& report) {
    const Times times =
        runner.race(std::array{inversion_entry("invert-euclid", euclid_vartime),
                               inversion_entry("invert-binary", binary_euclid_vartime),
                               inversion_entry("invert-relational", relational_reduction_vartime),
                               inversion_entry("invert", m31::invert)});
    const Estimate euclid = cycles_of(times.of(field_name, "invert-euclid"));
    const Estimate binary = cycles_of(times.of(field_name, "invert-binary"));
    const Estimate relational = cycles_of(times.of(field_name, "invert-relational"));
    const Estimate power = cycles_of(times.of(field_name, "invert"));
    Figure figure{"Table 2: inversion",
                  "cycles",
                  "",
                  {{"extended Euclid", euclid, 915.2},
                   {"binary extended Euclid", binary, 760.8},
                   {"relational reduction, corrected", relational, 501.6}}};
    for (Point& each : figure.points) each.is_baseline = true;
    figure.points.push_back({"constant-time power, used by pkx", power});
    report.figures.push_back(figure);
    report.judge("relational reduction beats both Euclidean inversions",
                 both((relational / euclid).lies_within(below_one),
                      (relational / binary).lies_within(below_one)),
                 "it takes " + (relational / euclid).text("x") +
                     " the time of the plain one, and " + (relational / binary).text("x") +
                     " that of the binary one");
    report.findings.push_back("The constant-time power takes " + (power / relational).text("x") +
                              " the time of relational reduction.");
}

} // namespace

Estimate cycles_of(const Estimate& nanoseconds) {
    return nanoseconds * core_clock().cycles_per_ns;
}

void add_field_tables(Runner& runner, PaperReport& report) {
    add_table_1(runner, report);
    add_table_2(runner, report);
}

} // namespace pkx::cli
