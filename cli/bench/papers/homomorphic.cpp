// Jogan, Matsuzawa and Takeda, "Acceleration of Homomorphic Arithmetic Processing Based on the
// ElGamal Cryptosystem", Tables 1 and 2.
#include "cli/bench/cases.hpp"
#include "cli/bench/papers/papers.hpp"
#include "cli/calc/link.hpp"
#include "cli/calc/table_files.hpp"
#include "cli/io/table.hpp"
#include "protocols/calc/conversion.hpp"
#include "protocols/calc/owner.hpp"
#include "protocols/calc/servers.hpp"
#include "schemes/registry.hpp"

#include <future>

namespace pkx::cli {
namespace {

using calc::Words;

const char* const same_r = "calc:same-r-1024";
const char* const shares = "calc:ristretto255";

constexpr std::size_t rows_step = 1000;
constexpr std::array<double, 10> proposed_seconds{0.1071, 0.2164, 0.3234, 0.4315, 0.5336,
                                                  0.6557, 0.7514, 0.8538, 0.9630, 1.0736};
constexpr std::array<double, 10> helib_seconds{5.7759, 5.8716, 5.8882, 6.0660, 6.3134,
                                               6.4208, 6.6371, 6.8953, 7.0232, 7.3504};

/// In place of the paper's census data. No timing depends on the values.
Words made_up_ages(std::size_t count) {
    Words ages;
    for (std::size_t i = 0; i < count; ++i) ages.push_back(17 + i * i % 74);
    return ages;
}

mpq_class variance_of(const Words& values) {
    mpq_class sum;
    mpq_class squares;
    for (const calc::Word value : values) {
        sum += calc::integer_of(value);
        squares += calc::integer_of(value * value);
    }
    return (squares - sum * sum / values.size()) / values.size();
}

/// A batch of values under same-r, with both servers' halves of each conversion.
class Operations {
public:
    explicit Operations(Runner& runner) : runner_(runner) {
        calc::CellSealer(keys_.public_key, FileKey(), Rng::system()).seal(0, 0, ages_, stored_);
        form_ = converter_.to_arithmetic(stored_);
    }

    Figure table_1() {
        const auto added = [&](const Natural& a) { return group_.modulus().add(a, a); };
        const auto squared = [&](const Natural& a) { return group_.modulus().multiply(a, a); };
        Bytes cells;
        const auto to_stored = [&] { cells = converter_.to_stored(form_); };
        const auto to_arithmetic = [&] { form_ = converter_.to_arithmetic(stored_); };
        return {"Table 1: one ciphertext at 1024 bits",
                "microseconds",
                "",
                {{"addition", row_wise("add", added, 1, [](auto x) { return x + x; }), 0.4834},
                 {"addition, HElib", {}, 0.3579},
                 {"multiplication", row_wise("multiply", squared, 2, [](auto x) { return x * x; }),
                  1.0774},
                 {"multiplication, HElib", {}, 61.2303},
                 {"to stored form",
                  time("to-stored", to_stored, [&] { return opened(cells) == ages_; }), 28.9767},
                 {"to arithmetic form",
                  time("to-arithmetic", to_arithmetic,
                       [&] { return opened(converter_.to_stored(form_)) == ages_; }),
                  73.7447}}};
    }

private:
    static constexpr std::size_t batch = 256;

    double time(const std::string& op, std::function<void()> run, std::function<bool()> check) {
        return runner_.median_ns(same_r, op, {std::move(run), std::move(check), batch}) / 1000;
    }

    template <class Step>
    double row_wise(const std::string& op, const Step& step, std::uint32_t degree,
                    calc::Word (*in_the_clear)(calc::Word)) {
        Words expected = ages_;
        std::ranges::transform(ages_, expected.begin(), in_the_clear);
        calc::ArithmeticForm result{form_.values, degree};
        const auto run = [&] { std::ranges::transform(form_.values, result.values.begin(), step); };
        // Decrypting costs far more than what is timed, so later results are compared with this
        // one.
        run();
        const bool is_right = opened(converter_.to_stored(result)) == expected;
        const std::vector<Natural> first = result.values;
        return time(op, run, [&] { return is_right && result.values == first; });
    }

    [[nodiscard]] Words opened(ByteView cells) const {
        Words values;
        calc::CellOpener(keys_.secret_key, FileKey()).open(0, 0, cells, values);
        return values;
    }

    Runner& runner_;
    const KeyPair& keys_ = bench_keys(find_scheme(same_r));
    const SafePrimeGroup& group_ = *calc::same_r_group(keys_.public_key.scheme());
    Words ages_ = made_up_ages(batch);
    Bytes stored_ = Bytes(batch * calc::cell_size(keys_.public_key.scheme()));
    calc::Transformer transformer_{group_, keys_.secret_key, Rng::system()};
    Bytes answer_;
    calc::Converter converter_{group_,
                               [this](calc::Message kind, ByteView question, std::size_t /*size*/) {
                                   return ByteView(answer_ = transformer_.answer(kind, question));
                               },
                               Rng::system()};
    calc::ArithmeticForm form_;
};

/// The whole protocol, with a thread for each server.
calc::Answer query_variance(const SecretKey& key, ByteView table) {
    constexpr Seconds patience(600);
    auto to_calculation = socket_pair();
    auto to_transformation = socket_pair();
    const auto transformation = std::async(std::launch::async, [&] {
        Link link(std::move(to_transformation.second), "the calculation server", patience);
        Rng rng = Rng::system();
        calc::serve_transformation(key, link.channel(), rng);
    });
    const auto calculation = std::async(std::launch::async, [&] {
        Link owner(std::move(to_calculation.second), "the owner", patience);
        Link other(std::move(to_transformation.first), "the transformation server", patience);
        const auto open = [&](const std::string& /*name*/) {
            return read_table(std::make_shared<MemorySource>(table));
        };
        Rng rng = Rng::system();
        calc::serve_calculation(open, owner.channel(), other.channel(), rng);
    });
    Link link(std::move(to_calculation.first), "the calculation server", patience);
    const std::array tables{calc::WantedTable{"ages"}};
    calc::Query query(key, tables, {{calc::parse_expression("variance(age)")}}, link.channel());
    Rng rng = Rng::system();
    return query.answers(rng).at(0).answers.at(0);
}

double variance_seconds(Runner& runner, const std::string& scheme, std::size_t rows) {
    const KeyPair& keys = bench_keys(find_scheme(scheme));
    const Words ages = made_up_ages(rows);
    MemorySink table;
    write_table(table, Format::binary, keys.public_key, {rows, {{"age"}}},
                [&](calc::RowSink& sink) { sink.write({ages}); });
    const mpq_class expected = variance_of(ages);
    calc::Answer answer;
    const Trial trial{[&] { answer = query_variance(keys.secret_key, table.view()); },
                      [&] { return answer.exact == expected; }};
    return runner.median_ns(scheme, "variance-" + std::to_string(rows), trial) / 1e9;
}

} // namespace

PaperReport homomorphic_paper(Runner& runner) {
    const Figure table_1 = Operations(runner).table_1();
    Figure table_2{"Table 2: a variance, conversions included", "seconds", "values"};
    std::vector<double> paper_protocol;
    std::vector<double> default_protocol;
    for (std::size_t i = 0; i < proposed_seconds.size(); ++i) {
        const std::size_t rows = (i + 1) * rows_step;
        const auto x = static_cast<double>(rows);
        paper_protocol.push_back(variance_seconds(runner, same_r, rows));
        default_protocol.push_back(variance_seconds(runner, shares, rows));
        table_2.points.push_back({same_r, paper_protocol.back(), proposed_seconds[i], x});
        table_2.points.push_back({shares, default_protocol.back(), {}, x});
        table_2.points.push_back({"HElib", {}, helib_seconds[i], x});
    }
    std::ranges::stable_sort(table_2.points, std::greater<>(), &Point::series);

    const double powm_ns =
        runner.median_ns("gmp-powm:1024", "exp", trial_of("gmp-powm:1024", "exp"));
    const double value_ns = paper_protocol.back() * 1e9 / (proposed_seconds.size() * rows_step);
    const double stored_over_arithmetic = *table_1.points[4].ours / *table_1.points[5].ours;
    return {"Jogan, Matsuzawa and Takeda, Acceleration of Homomorphic Arithmetic Processing Based "
            "on the ElGamal Cryptosystem (Core i7-4790 at 3.6 GHz)",
            {table_1, table_2},
            {"Ten times the values take " + number_text(paper_protocol.back() / paper_protocol[0]) +
                 " times as long here, and " +
                 number_text(proposed_seconds.back() / proposed_seconds[0]) + " in the paper.",
             "Converting to stored form costs " + number_text(stored_over_arithmetic) +
                 " times the other direction here, and 0.393 in the paper.",
             "At 10,000 values same-r is " + number_text(powm_ns / value_ns) +
                 " times as fast as one mpz_powm for each.",
             "At 10,000 values the default protocol is " +
                 number_text(paper_protocol.back() / default_protocol.back()) +
                 " times as fast as same-r.",
             "The paper's privacy claim fails: ratios give the calculation server every value.",
             "HElib is not linked into pkx, so its figures are only quoted.",
             "The ages are made up, and the three parties are threads of one process."}};
}

} // namespace pkx::cli
