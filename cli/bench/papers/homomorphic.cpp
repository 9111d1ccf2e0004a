// Jogan, Matsuzawa and Takeda, "Acceleration of Homomorphic Arithmetic Processing Based on the
// ElGamal Cryptosystem", Tables 1 and 2.
#include "cli/bench/cases.hpp"
#include "cli/bench/papers/papers.hpp"
#include "cli/calc/link.hpp"
#include "cli/calc/table_files.hpp"
#include "cli/io/table.hpp"
#include "core/scoped_settings.hpp"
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
    Operations() {
        calc::CellSealer(keys_.public_key, FileKey(), Rng::system()).seal(0, 0, ages_, stored_);
        form_ = converter_.to_arithmetic(stored_);
    }

    Times race(Runner& runner) {
        const auto added = [&](const Natural& a) { return group_.modulus().add(a, a); };
        const auto squared = [&](const Natural& a) { return group_.modulus().multiply(a, a); };
        Bytes cells;
        calc::ArithmeticForm converted;
        return runner.race(
            std::array{row_wise("add", added, 1, [](auto x) { return x + x; }),
                       row_wise("multiply", squared, 2, [](auto x) { return x * x; }),
                       entry(
                           "to-stored", [&] { cells = converter_.to_stored(form_); },
                           [&] { return opened(cells) == ages_; }),
                       entry(
                           "to-arithmetic", [&] { converted = converter_.to_arithmetic(stored_); },
                           [&] { return opened(converter_.to_stored(converted)) == ages_; })});
    }

private:
    static constexpr std::size_t batch = 256;

    static Entry entry(const char* op, std::function<void()> run, std::function<bool()> check) {
        return {{same_r, op}, {std::move(run), std::move(check), batch}};
    }

    template <class Step>
    Entry row_wise(const char* op, const Step& step, std::uint32_t degree,
                   calc::Word (*in_the_clear)(calc::Word)) {
        Words expected = ages_;
        std::ranges::transform(ages_, expected.begin(), in_the_clear);
        auto result =
            std::make_shared<calc::ArithmeticForm>(calc::ArithmeticForm{form_.values, degree});
        const auto run = [this, step, result] {
            note_running(Implementation::gmp);
            std::ranges::transform(form_.values, result->values.begin(), step);
        };
        // Decrypting costs far more than what is timed, so later results are compared with this
        // one.
        run();
        const bool is_right = opened(converter_.to_stored(*result)) == expected;
        return entry(op, run,
                     [=, first = result->values] { return is_right && result->values == first; });
    }

    [[nodiscard]] Words opened(ByteView cells) const {
        Words values;
        calc::CellOpener(keys_.secret_key, FileKey()).open(0, 0, cells, values);
        return values;
    }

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
        note_thread();
        Link link(std::move(to_transformation.second), "the calculation server", patience);
        Rng rng = Rng::system();
        calc::serve_transformation(key, link.channel(), rng);
    });
    const auto calculation = std::async(std::launch::async, [&] {
        note_thread();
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

std::string variance_op(std::size_t rows) {
    return "variance-" + std::to_string(rows);
}

Entry variance_entry(const std::string& scheme, std::size_t rows) {
    const KeyPair& keys = bench_keys(find_scheme(scheme));
    const Words ages = made_up_ages(rows);
    auto table = std::make_shared<MemorySink>();
    write_table(*table, Format::binary, keys.public_key, {rows, {{"age"}}},
                [&](calc::RowSink& sink) { sink.write({ages}); });
    auto answer = std::make_shared<calc::Answer>();
    return {{scheme, variance_op(rows)},
            {[=, &keys] { *answer = query_variance(keys.secret_key, table->view()); },
             [=, expected = variance_of(ages)] { return answer->exact == expected; }}};
}

void add_table_1(Runner& runner, PaperReport& report) {
    const ScopedSettings one_thread(backend(), 1);
    const Times times = Operations().race(runner);
    const auto microseconds = [&](const char* op) { return times.of(same_r, op) / 1000; };
    report.figures.push_back({"Table 1: one ciphertext at 1024 bits",
                              "microseconds",
                              "",
                              {{"addition", microseconds("add"), 0.4834},
                               {"addition, HElib", {}, 0.3579},
                               {"multiplication", microseconds("multiply"), 1.0774},
                               {"multiplication, HElib", {}, 61.2303},
                               {"to stored form", microseconds("to-stored"), 28.9767},
                               {"to arithmetic form", microseconds("to-arithmetic"), 73.7447}}});
    const Estimate ratio = microseconds("to-stored") / microseconds("to-arithmetic");
    report.judge("converting to stored form is the cheaper direction", ratio.lies_within(below_one),
                 "on one thread it takes " + ratio.text() +
                     " times as long as the other, and 0.393 in the paper");
}

/// `counts` ends with ten times its first.
void add_table_2(Runner& runner, const std::vector<std::size_t>& counts, PaperReport& report) {
    const char* const powm = "gmp-powm:1024";
    std::vector<Entry> entries{entry_of(powm, "exp")};
    for (const std::size_t rows : counts) {
        runner.announce("encrypting " + std::to_string(rows) + " values");
        for (const char* scheme : {same_r, shares}) entries.push_back(variance_entry(scheme, rows));
    }
    const Times times = runner.race(entries);
    const auto seconds = [&](const char* scheme, std::size_t rows) {
        return times.of(scheme, variance_op(rows)) / 1e9;
    };

    Figure figure{"Table 2: a variance, conversions included", "seconds", "values"};
    for (const char* scheme : {same_r, shares}) {
        for (const std::size_t rows : counts) {
            figure.points.push_back({scheme, seconds(scheme, rows), {}, static_cast<double>(rows)});
        }
    }
    for (std::size_t i = 0; i < proposed_seconds.size(); ++i) {
        const auto x = static_cast<double>((i + 1) * rows_step);
        // The points of same-r come first.
        if (i < counts.size() && figure.points[i].x == x)
            figure.points[i].published = proposed_seconds[i];
        figure.points.push_back({"HElib", {}, helib_seconds[i], x});
    }
    report.figures.push_back(std::move(figure));

    const std::size_t most = counts.back();
    const Estimate longest = seconds(same_r, most);
    const Estimate powers = times.of(powm, "exp") * static_cast<double>(most) / 1e9;
    const std::string at_most = "At " + std::to_string(most) + " values ";
    report.findings.insert(
        report.findings.end(),
        {"Ten times the values take " + (longest / seconds(same_r, counts[0])).text() +
             " times as long here, and " +
             number_text(proposed_seconds.back() / proposed_seconds[0]) + " in the paper.",
         at_most + "same-r, with " + threads_text(thread_count()) + " allowed to each party, is " +
             (powers / longest).text() + " times as fast as one mpz_powm for each on one thread.",
         at_most + "the default protocol is " + (longest / seconds(shares, most)).text() +
             " times as fast as same-r."});
}

} // namespace

PaperReport homomorphic_paper(Runner& runner, Coverage coverage) {
    PaperReport report{"Jogan, Matsuzawa and Takeda, Acceleration of Homomorphic Arithmetic "
                       "Processing Based on the ElGamal Cryptosystem (Core i7-4790 at 3.6 GHz)"};
    std::vector<std::size_t> counts;
    if (coverage == Coverage::small_sizes) counts = {10, 100};
    for (std::size_t i = 1; coverage == Coverage::whole && i <= proposed_seconds.size(); ++i) {
        counts.push_back(i * rows_step);
    }
    add_table_1(runner, report);
    add_table_2(runner, counts, report);
    report.findings.insert(
        report.findings.end(),
        {"The paper's privacy claim fails: ratios give the calculation server every value.",
         "HElib is not linked into pkx, so its figures are only quoted.",
         "The ages are made up, and the three parties are threads of one process."});
    return report;
}

} // namespace pkx::cli
