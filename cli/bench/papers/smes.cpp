// Peng, Tang, Chen, Wu and Zhang, "Practical Hybrid Encryption from Simple Matrix Encryption
// Scheme", on one thread as there.
#include "cli/bench/cases.hpp"
#include "cli/bench/papers/smes_field.hpp"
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

struct RsaRow {
    const char* bits;
    Costs kilocycles;
};

constexpr std::array<RsaRow, 3> table_8_rsa{
    {{"1024", {73.4, 1434.7}}, {"2048", {140.1, 5588.7}}, {"3072", {209.5, 14'958.3}}}};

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

/// The entries that encrypt and decrypt, and what the paper has for them.
struct Pairing {
    std::string name;
    std::array<Entry, 2> entries;
    Costs published;
};

std::array<Entry, 2> kem_entries(const std::string& scheme) {
    return {entry_of(scheme, "encap"), entry_of(scheme, "decap")};
}

/// The trapdoor function alone, without randomness or hashing.
class BasicScheme {
public:
    BasicScheme(std::size_t s, const KeyPair& keys)
        : map_({s}, keys.public_key.bytes()),
          trapdoor_({{s}, Seed(keys.secret_key.bytes().first<Seed::size>())}),
          x_(Matrix::random(1, s * s, rng_)) {
        encrypt();
    }

    void encrypt() { image_.emplace(map_.evaluate(x_)); }
    void decrypt() { preimage_.emplace(trapdoor_.invert(image_.value()).value); }
    [[nodiscard]] bool agrees() const {
        const Matrix& found = preimage_.value();
        return ct::declassify(equal(found, x_) | equal(found, m31::negate(1) * x_));
    }
    bool round_trips() {
        decrypt();
        return agrees();
    }

private:
    Rng rng_ = Rng::system();
    smes::PublicMap map_;
    smes::Trapdoor trapdoor_;
    Matrix x_;
    std::optional<Matrix> image_;
    std::optional<Matrix> preimage_;
};

std::array<Entry, 2> basic_entries(std::size_t s) {
    const SchemeInfo& info = scheme_of(s).info();
    auto state = std::make_shared<BasicScheme>(s, bench_keys(scheme_of(s)));
    return {{{subject_of(info, "evaluate"),
              trial_on(state, &BasicScheme::encrypt, &BasicScheme::round_trips)},
             {subject_of(info, "invert"),
              trial_on(state, &BasicScheme::decrypt, &BasicScheme::agrees)}}};
}

/// One encapsulation and the payload, in the same run.
std::array<Entry, 2> hybrid_entries(const std::string& scheme, std::size_t size) {
    std::array<Entry, 2> entries = kem_entries(scheme);
    const std::vector<Case> payloads = payload_cases(size);
    for (std::size_t i = 0; i < entries.size(); ++i) {
        const Trial kem = entries[i].trial;
        const Trial payload = payloads.at(i).prepare();
        entries[i].subject.op = payloads[i].subject.op;
        entries[i].subject.message_bytes = size;
        entries[i].trial = {[=] {
                                kem.run();
                                payload.run();
                            },
                            [=] { return kem.check() && payload.check(); }};
    }
    return entries;
}

/// Races them all, and adds their cycles to the figure, in units of `cycles`.
Times add_race(Runner& runner, const std::vector<Pairing>& pairings, double cycles,
               Figure& figure) {
    std::vector<Entry> entries;
    for (const Pairing& each : pairings) {
        entries.insert(entries.end(), each.entries.begin(), each.entries.end());
    }
    Times times = runner.race(entries);
    for (std::size_t i = 0; i < entries.size(); ++i) {
        const Pairing& pairing = pairings[i / 2];
        const Result& result = times.results[i];
        const bool encrypts = i % 2 == 0;
        figure.points.push_back(
            {pairing.name + (encrypts ? " encrypt" : " decrypt"), cycles_of(result.ns) / cycles,
             encrypts ? pairing.published.encrypt : pairing.published.decrypt,
             static_cast<double>(result.message_bytes), result.strength, result.is_baseline});
    }
    return times;
}

/// The largest share of the paper's time that pkx takes for any operation in a figure.
std::string worst_share(const Figure& figure) {
    Estimate worst;
    for (const Point& point : figure.points) {
        if (point.is_baseline || !point.ours || !point.published) continue;
        const Estimate share = *point.ours / *point.published;
        if (share.value() > worst.value()) worst = share;
    }
    return worst.text("x");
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

void add_table_8(Runner& runner, Coverage coverage, PaperReport& report) {
    const auto rsa_rows = std::span(table_8_rsa).first(coverage == Coverage::whole ? 3 : 2);
    std::vector<Pairing> pairings;
    pairings.reserve(tables_7_and_8.size() + rsa_rows.size());
    for (const BasicRow& row : tables_7_and_8) {
        pairings.push_back({scheme_of(row.s).name(), basic_entries(row.s), row.kilocycles});
    }
    for (const RsaRow& row : rsa_rows) {
        const std::string bits = row.bits;
        pairings.push_back(
            {"OpenSSL RSA-" + bits, kem_entries("openssl-rsa:" + bits), row.kilocycles});
    }
    Figure figure{"Table 8: the basic scheme beside RSA", "thousands of cycles"};
    const Times times = add_race(runner, pairings, 1000, figure);
    report.findings.push_back(
        "No SMES operation of Table 8 takes more than " + worst_share(figure) +
        " the paper's cycles. Its Ring-LWE and rectangular SMES are not rerun.");

    // The paper rates smes:9 with RSA-3072, but RSA-2048 is nearer.
    for (const RsaRow& row : rsa_rows.subspan(1)) {
        const std::string bits = row.bits;
        const std::string rsa = "openssl-rsa:" + bits;
        const Estimate slower = times.of("smes:9", "evaluate") / times.of(rsa, "encap");
        const Estimate faster = times.of(rsa, "decap") / times.of("smes:9", "invert");
        report.judge("RSA-" + bits + " encrypts faster and the weaker smes:9 decrypts faster",
                     both(slower.lies_within(above_one), faster.lies_within(above_one)),
                     "smes:9 takes " + slower.text("x") +
                         " RSA's time to encrypt, and decrypts at " + faster.text("x") +
                         " its speed");
    }
    report.figures.push_back(figure);
}

void add_table_9(Runner& runner, PaperReport& report) {
    Figure figure{"Table 9: hybrid encryption", "cycles per byte", "message bytes"};
    for (std::size_t i = 0; i < message_sizes.size(); ++i) {
        std::vector<Pairing> pairings;
        for (const HybridRow& row : tables_9_and_10) {
            const std::string& name = scheme_of(row.s).name();
            pairings.push_back(
                {name, hybrid_entries(name, message_sizes[i]), row.cycles_per_byte[i]});
        }
        add_race(runner, pairings, static_cast<double>(message_sizes[i]), figure);
    }
    std::ranges::stable_sort(figure.points, {}, &Point::series);
    report.findings.push_back("Table 9 is rerun with one encapsulation and pkx's AES-256-GCM "
                              "payload, at no more than " +
                              worst_share(figure) + " the paper's cycles.");
    report.figures.push_back(figure);
}

void add_table_10(Runner& runner, PaperReport& report) {
    Figure figure{"Table 10: key encapsulation", "thousands of cycles"};
    std::vector<Pairing> pairings;
    for (const HybridRow& row : tables_9_and_10) {
        const std::string& name = scheme_of(row.s).name();
        pairings.push_back({name, kem_entries(name), row.kem_kilocycles});
    }
    add_race(runner, pairings, 1000, figure);
    report.findings.push_back("No operation of Table 10 takes more than " + worst_share(figure) +
                              " the paper's cycles.");
    report.figures.push_back(figure);
}

/// Encryption must read all of the key, and so does the range check.
void add_key_reading(Runner& runner, std::size_t s, PaperReport& report) {
    const Scheme& scheme = scheme_of(s);
    Entry encap = entry_of(scheme.name(), "encap");
    encap.subject.op = "encap-beside-read";
    const ByteView key = bench_keys(scheme).public_key.bytes();
    bool reduced = false;
    const auto read = [&] {
        reduced = m31::kernels().all_reduced(reinterpret_cast<const m31::Element*>(key.data()),
                                             key.size() / sizeof(m31::Element));
    };
    const Entry floor{subject_of(scheme.info(), "read-key"), {read, [&] { return reduced; }}};
    const std::vector<Result> results = runner.race(std::array{encap, floor}).results;
    report.findings.push_back("An encapsulation with " + scheme.name() + " takes " +
                              (results[0].ns / results[1].ns).text("x") +
                              " the time of reading its key to check its range.");
}

/// What the paper does not time: the key's loading, and the second encapsulation.
void add_whole_stanzas(Runner& runner, std::size_t s, PaperReport& report) {
    const std::string& name = scheme_of(s).name();
    std::vector<Entry> entries;
    for (const char* op : {"wrap", "unwrap"}) {
        entries.push_back(entry_of(name, op));
        entries.push_back(entry_of(entries.back().subject.baseline, op));
    }
    const std::vector<Result> results = runner.race(entries).results;
    Figure figure{"A whole stanza on a freshly loaded key, beside a peer of like strength",
                  "microseconds"};
    for (const Result& each : results) {
        figure.points.push_back(
            {each.scheme + ' ' + each.op, each.ns / 1000, {}, 0, each.strength, each.is_baseline});
    }
    report.figures.push_back(figure);
    report.findings.push_back("A whole stanza for a freshly loaded " + name + " key takes " +
                              (results[0].ns / results[1].ns).text("x") + " the time of " +
                              results[1].scheme + " to make, and " +
                              (results[2].ns / results[3].ns).text("x") + " to open.");
}

} // namespace

PaperReport smes_paper(Runner& runner, Coverage coverage) {
    const ScopedSettings scope(backend(), 1);
    PaperReport report{"Peng et al., Practical Hybrid Encryption from Simple Matrix Encryption "
                       "Scheme (Core i7-4790 at 3.6 GHz, AVX2)"};
    add_field_tables(runner, report);
    add_table_7(report);
    add_table_8(runner, coverage, report);
    add_table_9(runner, report);
    add_table_10(runner, report);
    add_key_reading(runner, 9, report);
    if (coverage == Coverage::whole) add_key_reading(runner, 12, report);
    add_whole_stanzas(runner, coverage == Coverage::whole ? 12 : 9, report);
    return report;
}

} // namespace pkx::cli
