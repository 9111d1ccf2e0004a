// The calculator against exact arithmetic in the clear.
#include "parties.hpp"

#include <cmath>

namespace pkx::test {
namespace {

using Cell = std::optional<mpq_class>;
using Row = std::array<Cell, 3>;

/// A polynomial as text, and its value on each row.
struct Sample {
    std::string text;
    std::vector<Cell> values;
};

/// Tables with the columns a, b and c, each table with its own order, limbs, decimals
/// and gaps.
class RandomData {
public:
    RandomData(const KeyPair& keys, std::uint64_t seed, std::size_t most_rows)
        : rng_(seeded(seed)) {
        for (std::size_t left = 1 + below(3); left != 0; --left)
            add_table(keys, 1 + below(most_rows));
    }

    Sample formula(std::size_t depth) {
        const std::size_t choice = depth == 0 ? below(4) : 3 + below(6);
        if (choice < 3) return each_row({static_cast<char>('a' + choice)}, choice);
        if (choice == 3) {
            const std::size_t tenths = below(40);
            return {std::to_string(tenths / 10) + '.' + std::to_string(tenths % 10),
                    std::vector<Cell>(rows_.size(), mpq_class(tenths) / 10)};
        }
        Sample x = formula(depth - 1);
        const Sample y = choice < 7 ? formula(depth - 1) : x;
        const std::size_t exponent = below(4);
        for (std::size_t i = 0; i < rows_.size(); ++i) {
            x.values[i] = combined(choice, x.values[i], y.values[i], exponent);
        }
        const std::array<std::string, 5> texts{x.text + " + " + y.text, x.text + '-' + y.text,
                                               x.text + '*' + y.text, '-' + x.text,
                                               x.text + '^' + std::to_string(exponent)};
        return {'(' + texts.at(choice - 4) + ')', x.values};
    }

    std::vector<StoredTable> tables;

private:
    std::size_t below(std::size_t bound) { return rng_.u64() % bound; }

    static Cell combined(std::size_t choice, const Cell& x, const Cell& y, std::size_t exponent) {
        if (!x || !y) return std::nullopt;
        mpq_class power = 1;
        for (std::size_t i = 0; i < exponent; ++i) power *= *x;
        return std::array<mpq_class, 5>{*x + *y, *x - *y, *x * *y, -*x, power}.at(choice - 4);
    }

    Sample each_row(const std::string& name, std::size_t column) {
        Sample result{name};
        for (const Row& row : rows_) result.values.push_back(row[column]);
        return result;
    }

    void add_table(const KeyPair& keys, std::size_t count) {
        Layout layout{count};
        Lanes lanes;
        const std::size_t first = rows_.size();
        rows_.resize(first + count);
        for (std::size_t n = 0, turn = below(3); n < 3; ++n) {
            const std::size_t index = (n + turn) % 3;
            const bool is_wide = below(4) == 0;
            const mpz_class bound = is_wide ? power_of_ten(25) : 32768;
            const auto decimals = static_cast<unsigned>(below(is_wide ? 30 : 2));
            const Column& column = layout.columns.emplace_back(
                Column::holding({static_cast<char>('a' + index)}, bound, decimals, below(2) == 0));
            Lanes own(column.lanes());
            for (std::size_t i = 0; i < count; ++i) {
                const bool is_present = !column.has_missing || below(4) != 0;
                const Word random = Word{rng_.u64()} << 64 | rng_.u64();
                const mpz_class value = integer_of(is_present ? random : 0) % (bound + 1);
                column.split(value, own);
                if (column.has_missing) own.back().push_back(Word{is_present});
                if (is_present) rows_[first + i][index] = mpq_class(value) / power_of_ten(decimals);
            }
            lanes.insert(lanes.end(), own.begin(), own.end());
        }
        tables.push_back(encrypted(keys, layout, lanes, rng_));
    }

    Rng rng_;
    std::vector<Row> rows_;
};

/// By the textbook's two passes, not by the sums of powers that the calculator uses.
struct Textbook {
    Textbook(const Sample& x, const Sample& y) {
        for (std::size_t i = 0; i < x.values.size(); ++i) {
            if (!x.values[i] || !y.values[i]) continue;
            ++count;
            sum += *x.values[i];
            sum_y += *y.values[i];
        }
        for (std::size_t i = 0; i < x.values.size(); ++i) {
            if (!x.values[i] || !y.values[i]) continue;
            const mpq_class dx = *x.values[i] - sum / count;
            const mpq_class dy = *y.values[i] - sum_y / count;
            xx += dx * dx;
            yy += dy * dy;
            xy += dx * dy;
        }
    }

    mpq_class count, sum, sum_y, xx, yy, xy;
};

Cell over(const mpq_class& a, const mpq_class& b) {
    return b == 0 ? Cell() : Cell(a / b);
}

bool is_root_of(const Answer& answer, const Cell& square, int sign = 1) {
    if (!square || !answer.value) return !square && !answer.value;
    const double expected = sign * std::sqrt(square->get_d());
    return std::abs(*answer.value - expected) <= 1e-15 * std::abs(expected);
}

/// False if the query was refused as one that could overflow.
bool check_statistics(const KeyPair& keys, RandomData& data) {
    const Sample x = data.formula(2);
    const Sample y = data.formula(1);
    INFO(x.text << ", " << y.text);
    std::vector<std::string> texts;
    for (const char* name :
         {"count", "sum", "mean", "variance", "sample_variance", "stddev", "sample_stddev"}) {
        texts.push_back(name + ('(' + x.text + ')'));
    }
    for (const char* name : {"covariance", "correlation", "slope", "intercept"}) {
        texts.push_back(name + ('(' + x.text + ", " + y.text + ')'));
    }
    std::vector<Answer> got;
    const std::string cause =
        cause_of([&] { got = Parties().run(keys.secret_key, data.tables, texts); });
    if (mentions(cause, "could overflow")) return false;
    REQUIRE(cause.empty());

    const Textbook one(x, x);
    const Textbook two(x, y);
    const Cell sample = one.count > 1 ? over(one.xx, one.count - 1) : Cell();
    CHECK((got[0].exact == one.count));
    CHECK((got[1].exact == one.sum));
    CHECK((got[2].exact == over(one.sum, one.count)));
    CHECK((got[3].exact == over(one.xx, one.count)));
    CHECK((got[4].exact == sample));
    CHECK(is_root_of(got[5], over(one.xx, one.count)));
    CHECK(is_root_of(got[6], sample));
    CHECK((got[7].exact == over(two.xy, two.count)));
    CHECK(is_root_of(got[8], over(two.xy * two.xy, two.xx * two.yy), sgn(two.xy)));
    const Cell slope = over(two.xy, two.yy);
    CHECK((got[9].exact == slope));
    CHECK((got[10].exact == (slope ? over(two.sum - *slope * two.sum_y, two.count) : Cell())));
    return true;
}

bool check_new_column(const KeyPair& keys, RandomData& data) {
    const Sample x = data.formula(3);
    INFO(x.text);
    Parties parties;
    const std::string cause =
        cause_of([&] { parties.run(keys.secret_key, data.tables, {"x = " + x.text}); });
    if (mentions(cause, "could overflow")) return false;
    REQUIRE(cause.empty());
    const Column& column = parties.new_table.columns.at(0);
    const Lanes& lanes = parties.rows.lanes;
    std::vector<Cell> got;
    bool is_well_formed = true;
    for (std::size_t i = 0; i < lanes[0].size(); ++i) {
        const bool is_present = !column.has_missing || lanes.back()[i] == 1;
        const mpz_class value = column.join(lanes, i);
        is_well_formed &= is_present || value == 0;
        for (std::size_t limb = 0; limb < column.limbs; ++limb) {
            is_well_formed &= abs(integer_of(lanes[limb][i])) <= column.bound();
        }
        got.push_back(is_present ? over(value, power_of_ten(column.decimals)) : Cell());
    }
    CHECK(is_well_formed);
    CHECK((got == x.values));
    return true;
}

void check_random_queries(std::string_view scheme, std::size_t seeds, std::size_t most_rows) {
    const KeyPair keys = calc_keys(scheme);
    std::size_t answered = 0;
    for (std::uint64_t seed = 0; seed < seeds; ++seed) {
        INFO(scheme << ", seed " << seed);
        RandomData data(keys, seed, most_rows);
        answered += check_statistics(keys, data) ? 1 : 0;
        answered += check_new_column(keys, data) ? 1 : 0;
    }
    CHECK(answered > seeds);
}

Answer answer(const Column& column, const Words& values, const std::string& text) {
    const KeyPair keys = calc_keys();
    Rng rng = seeded(1);
    const StoredTable table = encrypted(keys, {values.size(), {column}}, {values}, rng);
    return Parties().run(keys.secret_key, {table}, {text}).at(0);
}

} // namespace

TEST_CASE("random queries equal exact arithmetic") {
    check_random_queries("calc", 150, 12);
    check_random_queries("calc", 2, 20'000); // many groups and slices
}

TEST_CASE("the paper's protocol gives the same, with its degrees aligned") {
    check_random_queries("calc:same-r-1024", 12, 6);
    check_random_queries("calc:same-r-2048", 2, 3);
}

TEST_CASE("a query is refused exactly when its bound passes 128 bits") {
    const Word least = -(Word{1} << 63);
    CHECK((answer({"x", 64}, {least}, "sum(x^2)").exact == mpq_class(mpz_class(1) << 126)));
    CHECK(mentions(cause_of([&] { answer({"x", 64}, {1, 1}, "sum(x^2)"); }), "could overflow"));
    CHECK(mentions(cause_of([&] { answer({"x"}, {1}, "sum((x^999)^999)"); }), "could overflow"));
    CHECK((answer({"x"}, {-Word{32768}, 3}, "sum(x^8)").exact ==
           mpq_class((mpz_class(1) << 120) + 6561)));
}

TEST_CASE("operators bind as they do in algebra") {
    const auto value = [](const std::string& text) {
        return answer({"x"}, {3}, "sum(" + text + ")").value;
    };
    CHECK(value("-x^2") == -9);
    CHECK(value("2 + 3*x^2 - x - 1") == 25);
    CHECK(value("2 * -x - -+X") == -3);
    CHECK(value("(1 - \"x\")^3 * .50") == -4);
    CHECK(value("010") == 10);
    CHECK(value("x / 4 * 2 - 1e-1 / 2E-1") == 1);
}

TEST_CASE("results combine exactly, or to the nearest double where a root is irrational") {
    const auto of = [](const std::string& text) { return answer({"x"}, {1, 2, 4}, text); };
    CHECK((of("sum(x*x) / sum(x)").exact == 3));
    CHECK((of("1 - mean(x)^2 / 7 * 2").exact == mpq_class(-5, 9)));
    CHECK((of("sqrt(abs(-sum(x) - 2))").exact == 3));
    CHECK(of("sqrt(count())").value == std::sqrt(3.0));
    CHECK(of("stddev(x)^2 * 9").value == 14);
    CHECK(of("stddev(x)^2 - variance(x)").value == 0);
    CHECK_FALSE(of("stddev(x) / mean(x)").exact.has_value());
    for (const char* undefined : {"sum(x) / (count() - 3)", "1 / (stddev(x) - stddev(x))",
                                  "sqrt(-count())", "0 * slope(x, 1)", "slope(x, 1)^0"}) {
        CHECK_FALSE(of(undefined).close.has_value());
    }
    CHECK((of("sum(x)^999").exact && !of("sum(x)^999").value));
    CHECK_FALSE(of("(sum(x)^999)^999").close.has_value());
    CHECK(mentions(cause_of([&] { of("sum((3^999)^999)"); }), "past the limit"));
    CHECK(mentions(cause_of([&] { of("sum(1 / x)"); }), "cannot divide"));
    CHECK(mentions(cause_of([&] { of("sum(x / 0)"); }), "divides by zero"));
    CHECK(mentions(cause_of([&] { of("y = x / 3"); }), "never end"));
    CHECK(mentions(cause_of([&] { of("y = x * 1e999"); }), "past the limit"));
}

TEST_CASE("what is not an expression is refused with its cause") {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"", "expected a statistic"},
        {"x", "neither"},
        {"mode(x)", "unknown statistic"},
        {"sum(x", "at the end"},
        {"sum()", "expected a column"},
        {"2 * (3)", "neither"},
        {"sum(x) * x", "outside any statistic"},
        {"sum(x) sum(x)", "expected an operator"},
        {"quantile(x)", "from 0 to 1"},
        {"quantile(x, 90)", "from 0 to 1"},
        {"count(x > 1)", "whether or not"},
        {"sum(x + 1 > 2)", "must compare a column"},
        {"sum(1 < x < 2)", "must compare a column"},
        {"sum(x > 1 and y)", "must compare a column"},
        {"sum(x in (1, 2)", "at the end"},
        {"sum(x between 1)", "expected 'and'"},
        {"sum(x = >50K)", "expected a value"},
        {"sum(x, y)", "expected an operator"},
        {"covariance(x)", "second argument"},
        {"sum(mean(x))", "used as a function"},
        {"sum(x^-1)", "exponent"},
        {"sum(x^0.5)", "exponent"},
        {"sum(x^2^3)", "exponent"},
        {"sum(2x)", "not a number"},
        {"sum(\"x)", "not closed"},
        {"sum(" + std::string(100'000, '('), "nested"}};
    for (const auto& each : cases) {
        INFO(each.second);
        CHECK(mentions(cause_of([&] { (void)parse_expression(each.first); }), each.second));
    }
    CHECK(parse_expression(R"("a ""b""" = 1)").name == "a \"b\"");
}

TEST_CASE("a value is the double nearest to the exact result") {
    Rng rng = seeded(2);
    for (int i = 0; i < 500; ++i) {
        // Both fit a double, whose own division and root round correctly.
        const std::uint64_t a = rng.u64() >> 11;
        const std::uint64_t b = 1 + (rng.u64() >> (12 + i % 50));
        CHECK(statistic_of(Statistic::mean, {.n = b, .x = a}).answer().value ==
              static_cast<double>(a) / static_cast<double>(b));
        CHECK(statistic_of(Statistic::stddev, {.n = 1, .xx = b}).answer().value ==
              std::sqrt(static_cast<double>(b)));
    }
    CHECK((statistic_of(Statistic::stddev, {.n = 4, .xx = 9}).answer().exact == mpq_class(3, 2)));
    CHECK_FALSE(statistic_of(Statistic::stddev, {.n = 1, .xx = 2}).answer().exact.has_value());
}

} // namespace pkx::test
