// Peng, Tang, Chen, Wu and Zhang, "Practical Hybrid Encryption from Simple Matrix Encryption
// Scheme", on one thread as there.
#include "cli/bench/cases.hpp"
#include "cli/bench/machine.hpp"
#include "cli/bench/papers/smes_field.hpp"
#include "cli/io/table.hpp"
#include "core/scoped_settings.hpp"
#include "schemes/registry.hpp"
#include "schemes/smes/public_map.hpp"

namespace pkx::cli {
namespace {

using m31::Matrix;

/// One figure for each direction.
struct Costs {
    double encrypt;
    double decrypt;
};

struct BasicRow {
    std::size_t s;
    double public_kib;
    double secret_kib;
    double ciphertext_bits;
    Costs kilocycles;
};

constexpr std::array<BasicRow, 3> tables_7_and_8{{{7, 472.8, 64.2, 3038, {71.8, 83.2}},
                                                  {8, 1039.0, 109.2, 3968, {160.9, 137.9}},
                                                  {9, 2086.2, 174.7, 5022, {313.2, 232.4}}}};

constexpr std::array<std::size_t, 4> message_sizes{64, 1536, 36'864, MiB};

struct HybridRow {
    std::size_t s;
    Costs kem_kilocycles;
    std::array<Costs, message_sizes.size()> cycles_per_byte;
};

constexpr std::array<HybridRow, 2> tables_9_and_10{
    {{7, {105.2, 117.6}, {{{1665.4, 1860.8}, {72.2, 80.5}, {5.6, 6.1}, {2.9, 3.0}}}},
     {9, {420.5, 329.5}, {{{6601.5, 5171.9}, {277.7, 218.4}, {14.3, 11.9}, {3.2, 3.2}}}}}};

const Scheme& scheme_of(std::size_t s) {
    return find_scheme("smes:" + std::to_string(s));
}

double kilocycles(Runner& runner, const std::string& scheme, const std::string& op,
                  const Trial& trial) {
    return runner.median_ns(scheme, op, trial) * core_clock().cycles_per_ns / 1000;
}

Costs kem_kilocycles(Runner& runner, const std::string& scheme) {
    return {kilocycles(runner, scheme, "encap", trial_of(scheme, "encap")),
            kilocycles(runner, scheme, "decap", trial_of(scheme, "decap"))};
}

/// The trapdoor function alone, without randomness or hashing.
Costs basic_kilocycles(Runner& runner, std::size_t s) {
    const Scheme& scheme = scheme_of(s);
    const KeyPair& keys = bench_keys(scheme);
    const smes::PublicMap map({s}, keys.public_key.bytes());
    const smes::Trapdoor trapdoor({{s}, Seed(keys.secret_key.bytes().first<Seed::size>())});
    Rng rng = Rng::system();
    const Matrix x = Matrix::random(1, s * s, rng);
    std::optional<Matrix> image;
    std::optional<Matrix> preimage;
    const auto encrypt = [&] { image.emplace(map.evaluate(x)); };
    const auto decrypt = [&] { preimage.emplace(trapdoor.invert(*image).value); };
    const auto agrees = [&] {
        return ct::declassify(equal(*preimage, x) | equal(*preimage, m31::negate(1) * x));
    };
    const auto round_trips = [&] {
        decrypt();
        return agrees();
    };
    return {kilocycles(runner, scheme.name(), "evaluate", {encrypt, round_trips}),
            kilocycles(runner, scheme.name(), "invert", {decrypt, agrees})};
}

/// One encapsulation and the payload, in the same run.
Costs hybrid_cycles_per_byte(Runner& runner, const std::string& scheme, std::size_t size) {
    const auto measure = [&](const char* kem_op, const Case& payload_case) {
        const Trial kem = trial_of(scheme, kem_op);
        const Trial payload = payload_case.prepare();
        const auto run = [&] {
            kem.run();
            payload.run();
        };
        const Result result = runner.time({scheme, payload_case.subject.op, size},
                                          {run, [&] { return kem.check() && payload.check(); }});
        return result.median_ns * core_clock().cycles_per_ns / static_cast<double>(size);
    };
    const std::vector<Case> payload = payload_cases(size);
    return {measure("encap", payload.at(0)), measure("decap", payload.at(1))};
}

void add_costs(Figure& figure, const std::string& name, Costs ours, Costs published, double x = 0) {
    figure.points.push_back({name + " encrypt", ours.encrypt, published.encrypt, x});
    figure.points.push_back({name + " decrypt", ours.decrypt, published.decrypt, x});
}

/// The largest share of the paper's time that pkx takes for any SMES operation in a figure.
std::string worst_share(const Figure& figure) {
    double worst = 0;
    for (const Point& point : figure.points) {
        if (point.series.starts_with("smes") && point.ours && point.published) {
            worst = std::max(worst, *point.ours / *point.published);
        }
    }
    return number_text(worst) + "x";
}

void add_table_7(PaperReport& report) {
    Figure keys{"Table 7: keys", "KiB"};
    Figure ciphertexts{"Tables 7 and 10: ciphertexts", "bits"};
    const auto kib = [](ByteView bytes) { return static_cast<double>(bytes.size()) / KiB; };
    for (const BasicRow& row : tables_7_and_8) {
        const Scheme& scheme = scheme_of(row.s);
        const KeyPair& pair = bench_keys(scheme);
        keys.points.push_back(
            {scheme.name() + " public", kib(pair.public_key.bytes()), row.public_kib});
        keys.points.push_back(
            {scheme.name() + " secret", kib(pair.secret_key.bytes()), row.secret_kib});
        ciphertexts.points.push_back(
            {scheme.name(), 8 * scheme.info().ciphertext_bytes, row.ciphertext_bits});
    }
    report.figures.insert(report.figures.end(), {keys, ciphertexts});
    report.findings.emplace_back(
        "The paper's sizes count affine terms and 31-bit elements, and leave out the tag. pkx "
        "stores 32-bit words, a 256-bit tag, and a seed as the secret key.");
    report.findings.push_back("The paper's 128 bits for s = 9 are not supported: pkx estimates " +
                              std::to_string(scheme_of(9).info().security_bits) + '.');
}

void add_table_8(Runner& runner, PaperReport& report) {
    Figure figure{"Table 8: the basic scheme beside RSA", "thousands of cycles"};
    Costs smes{};
    for (const BasicRow& row : tables_7_and_8) {
        smes = basic_kilocycles(runner, row.s);
        add_costs(figure, scheme_of(row.s).name(), smes, row.kilocycles);
    }
    add_costs(figure, "OpenSSL RSA-1024", kem_kilocycles(runner, "openssl-rsa:1024"),
              {73.4, 1434.7});
    add_costs(figure, "OpenSSL RSA-2048", kem_kilocycles(runner, "openssl-rsa:2048"),
              {140.1, 5588.7});
    const Costs rsa = kem_kilocycles(runner, "openssl-rsa:3072");
    add_costs(figure, "OpenSSL RSA-3072", rsa, {209.5, 14'958.3});
    report.findings.push_back(
        "No SMES operation of Table 8 takes more than " + worst_share(figure) +
        " the paper's cycles. Its Ring-LWE and rectangular SMES are not rerun.");
    const bool holds = rsa.encrypt < smes.encrypt && smes.decrypt < rsa.decrypt;
    report.findings.push_back(
        std::string("The claim that RSA encrypts faster and SMES decrypts faster ") +
        (holds ? "holds" : "does not hold") + " here: smes:9 takes " +
        number_text(smes.encrypt / rsa.encrypt) +
        "x the time of RSA-3072 to encrypt, and decrypts at " +
        number_text(rsa.decrypt / smes.decrypt) + "x its speed.");
    report.figures.push_back(figure);
}

void add_table_9(Runner& runner, PaperReport& report) {
    Figure figure{"Table 9: hybrid encryption", "cycles per byte", "message bytes"};
    for (const HybridRow& row : tables_9_and_10) {
        const std::string& name = scheme_of(row.s).name();
        for (std::size_t i = 0; i < message_sizes.size(); ++i) {
            add_costs(figure, name, hybrid_cycles_per_byte(runner, name, message_sizes[i]),
                      row.cycles_per_byte[i], static_cast<double>(message_sizes[i]));
        }
    }
    std::ranges::stable_sort(figure.points, {}, &Point::series);
    report.findings.push_back("Table 9 is rerun with one encapsulation and pkx's AES-256-GCM "
                              "payload, at no more than " +
                              worst_share(figure) + " the paper's cycles.");
    report.figures.push_back(figure);
}

void add_table_10(Runner& runner, PaperReport& report) {
    Figure figure{"Table 10: key encapsulation", "thousands of cycles"};
    for (const HybridRow& row : tables_9_and_10) {
        const std::string& name = scheme_of(row.s).name();
        add_costs(figure, name, kem_kilocycles(runner, name), row.kem_kilocycles);
    }
    report.findings.push_back("No operation of Table 10 takes more than " + worst_share(figure) +
                              " the paper's cycles.");
    report.figures.push_back(figure);
}

/// Encryption cannot beat one read of the key, timed here as the widest back end's range check.
void add_key_reading(Runner& runner, PaperReport& report) {
    for (const std::size_t s : {9, 12}) {
        const std::string& name = scheme_of(s).name();
        const double encap = runner.median_ns(name, "encap-beside-read", trial_of(name, "encap"));
        const ByteView key = bench_keys(scheme_of(s)).public_key.bytes();
        const ScopedSettings widest(available_backends().back());
        bool reduced = false;
        const auto read = [&] {
            reduced = m31::kernels().all_reduced(reinterpret_cast<const m31::Element*>(key.data()),
                                                 key.size() / sizeof(m31::Element));
        };
        const double floor = runner.median_ns(name, "read-key", {read, [&] { return reduced; }});
        report.findings.push_back("An encapsulation with " + name + " takes " +
                                  number_text(encap / floor) + "x the time of reading its key.");
    }
}

} // namespace

PaperReport smes_paper(Runner& runner) {
    const ScopedSettings scope(backend(), 1);
    PaperReport report{"Peng et al., Practical Hybrid Encryption from Simple Matrix Encryption "
                       "Scheme (Core i7-4790 at 3.6 GHz, AVX2)"};
    add_field_tables(runner, report);
    add_table_7(report);
    add_table_8(runner, report);
    add_table_9(runner, report);
    add_table_10(runner, report);
    add_key_reading(runner, report);
    return report;
}

} // namespace pkx::cli
