#include "cli/bench/comparison.hpp"
#include "cli/bench/report.hpp"
#include "cli/bench/selection.hpp"
#include "cli/commands/commands.hpp"
#include "cli/io/input.hpp"
#include "cli/io/output.hpp"
#include "cli/options.hpp"
#include "core/scoped_settings.hpp"
#include "core/spelling.hpp"

#include <charconv>
#include <cstdio>

namespace pkx::cli {
namespace {

struct Paper {
    std::string_view name;
    PaperReport (*rerun)(Runner&);
};

constexpr std::array<Paper, 5> papers{{{"cramer-shoup", cramer_shoup_paper},
                                       {"smes", smes_paper},
                                       {"tori", tori_paper},
                                       {"homomorphic", homomorphic_paper},
                                       {"hashed-elgamal", hashed_elgamal_paper}}};

double chosen_seconds(const Arguments& arguments) {
    const std::string text = arguments.value("seconds").value_or("0.1");
    double seconds = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), seconds);
    if (error != std::errc{} || *end != '\0' || !(seconds > 0 && seconds <= 3600)) {
        throw Error(Fault::usage, "--seconds cannot be " + quote(text),
                    "give a number above 0 and at most 3600, as in 0.5");
    }
    return seconds;
}

struct Setting {
    Backend backend;
    std::size_t threads;
};

/// The current setting comes last.
std::vector<Setting> swept_settings(const Arguments& arguments) {
    const std::vector<std::string> sweeps = arguments.values("sweep");
    const bool over_backends = std::ranges::count(sweeps, "backends") != 0;
    const bool over_threads = std::ranges::count(sweeps, "threads") != 0;
    std::vector<Setting> settings;
    for (const Backend each : available_backends()) {
        if (each > backend() || (each != backend() && !over_backends)) continue;
        for (std::size_t threads = 1; over_threads && threads < thread_count(); threads *= 2) {
            settings.push_back({each, threads});
        }
        settings.push_back({each, thread_count()});
    }
    return settings;
}

void run_cases(const Arguments& arguments, Runner& runner) {
    const std::vector<Setting> settings = swept_settings(arguments);
    std::vector<std::pair<Case, Setting>> plan;
    for (const Case& each : select_cases(arguments)) {
        // The libraries choose their own instructions, and use one thread.
        for (const Setting& setting :
             std::span(settings).last(is_baseline(each) ? 1 : settings.size())) {
            plan.emplace_back(each, setting);
        }
    }
    runner.expect(plan.size());
    for (const auto& [each, setting] : plan) {
        const ScopedSettings scope(setting.backend, setting.threads);
        runner.announce(each.subject.scheme + ": making keys");
        runner.time(each.subject, each.prepare());
    }
}

Report measure(const Arguments& arguments) {
    Runner runner(chosen_seconds(arguments));
    Report report;
    if (const auto name = arguments.value("paper")) {
        for (const char* other : {"op", "sweep", "size"})
            require_at_most_one(arguments, "paper", other);
        if (!arguments.operands().empty()) {
            throw Error(Fault::usage, "--paper chooses its own schemes", "leave out the names");
        }
        report.paper = std::ranges::find(papers, *name, &Paper::name)->rerun(runner);
    } else {
        run_cases(arguments, runner);
    }
    report.results = runner.results();
    return report;
}

void run_bench(const Arguments& arguments) {
    const auto tolerance = static_cast<double>(arguments.number("tolerance", 0, 1000).value_or(10));
    std::optional<EarlierRun> earlier;
    if (const auto path = arguments.value("compare")) {
        Input file(*path);
        concerning(file.name(), [&] { earlier.emplace(file); });
    } else if (arguments.has("fail-on-regression")) {
        throw Error(Fault::usage, "there is no earlier run to regress from",
                    "add --compare OLD.json");
    }
    Output out(arguments, Content::text);
    std::optional<Output> plot;
    if (const auto path = arguments.value("plot")) {
        plot.emplace(*path, Content::text, replace_policy(arguments));
    }

    const Report report = measure(arguments);
    const std::string format = arguments.value("format").value_or("table");
    out.write(bytes_of(format == "json"  ? report.json()
                       : format == "csv" ? report.csv()
                                         : report.table()));
    out.commit();
    if (plot) {
        plot->write(bytes_of(report.chart()));
        plot->commit();
    }
    if (!earlier) return;
    const Comparison comparison = earlier->compare(report.results, tolerance / 100);
    // Standard output stays one document when it holds JSON or CSV.
    if (format == "table" || arguments.has("output")) {
        print('\n' + comparison.text);
    } else {
        std::fputs(comparison.text.c_str(), stderr);
    }
    if (comparison.regressions != 0 && arguments.has("fail-on-regression")) {
        throw Error(Fault::system,
                    std::to_string(comparison.regressions) + " results are slower than before",
                    "run it again on an idle machine to rule out noise");
    }
}

} // namespace

Command bench_command() {
    std::vector<std::string_view> paper_names(papers.size());
    std::ranges::transform(papers, paper_names.begin(), &Paper::name);
    return {
        .name = "bench",
        .summary = "Time the schemes, beside standard ones and their papers",
        .description =
            {"Times each scheme that a GLOB matches, or that is named in full. With none it times "
             "every listed scheme and baseline, but for those whose 4096-bit keys are slow to "
             "find. Each result is checked, and gives the median, the minimum and the median "
             "absolute deviation after a warm-up.",
             "The operations are keygen; encap and decap, each one whole encapsulation or "
             "decapsulation on loaded keys; sign and verify; exp, compress and decompress on a "
             "torus; and encrypt and decrypt for the payload, cobblestone-256. The baselines come "
             "from the linked libraries: openssl-x25519, openssl-ed25519, openssl-rsa:BITS, "
             "openssl-ffdh:BITS, gmp-powm:BITS and, from OpenSSL 3.5, openssl-ml-kem:768.",
             "Cycles are the time multiplied by the core's clock, which is read from the CPU's "
             "counter where there is one and estimated otherwise."},
        .options = {{"op", 0, "OP", "Time only the operations that match; may be repeated",
                     Offer::nothing, true},
                    {"seconds", 0, "S", "Spend this long on each result (default: 0.1)"},
                    {"baselines", 0, "", "Also time each result's baseline, and give the ratio"},
                    {.name = "sweep",
                     .value = "WHAT",
                     .help = "Repeat for each setting up to the current one; may be repeated",
                     .repeats = true,
                     .choices = {"threads", "backends"}},
                    {"size", 0, "BYTES",
                     "A message size for the payload; may be repeated (default: 16 MiB)",
                     Offer::nothing, true},
                    {.name = "paper",
                     .value = "NAME",
                     .help = "Rerun a paper's experiments, beside its published figures",
                     .choices = paper_names},
                    {.name = "format",
                     .value = "F",
                     .help = "Print in this format (default: table)",
                     .choices = {"table", "json", "csv"}},
                    output_option(),
                    {"plot", 0, "OUT.svg", "Also draw a chart", Offer::files},
                    {"compare", 0, "OLD.json", "Report changes from an earlier run", Offer::files},
                    {"tolerance", 0, "PERCENT", "Ignore smaller changes than this (default: 10)"},
                    {"fail-on-regression", 0, "", "Exit with 1 if a result got slower"}},
        .operands = {"[GLOB...]", 0, Operands::any_number, Offer::schemes},
        .examples = {{"Compare one family with the standard algorithms",
                      "pkx bench 'short-cs:*' --op decap --baselines"},
                     {"Record a run, and later compare with it",
                      "pkx bench smes:9 --op '*cap' --format json -o before.json\n"
                      "pkx bench smes:9 --op '*cap' --compare before.json"},
                     {"Chart the payload's speed against its size",
                      "pkx bench cobblestone-256 --size 1024 --size 1048576 --plot sizes.svg"}},
        .run = run_bench,
    };
}

} // namespace pkx::cli
