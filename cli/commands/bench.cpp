#include "cli/bench/comparison.hpp"
#include "cli/bench/report.hpp"
#include "cli/bench/selection.hpp"
#include "cli/commands/commands.hpp"
#include "cli/io/input.hpp"
#include "cli/io/output.hpp"
#include "cli/options.hpp"
#include "core/spelling.hpp"

#include <strings.h>

#include <charconv>
#include <cstdio>

namespace pkx::cli {
namespace {

struct Paper {
    std::string_view name;
    PaperReport (*rerun)(Runner&, Coverage);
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

/// The current setting comes last.
std::vector<Setting> swept_settings(const Arguments& arguments) {
    const std::vector<std::string> sweeps = arguments.values("sweep");
    const bool over_backends = std::ranges::count(sweeps, "backends") != 0;
    const bool over_threads = std::ranges::count(sweeps, "threads") != 0;
    std::vector<Setting> settings;
    for (const Backend each : allowed_backends()) {
        if (each != backend() && !over_backends) continue;
        for (std::size_t threads = 1; over_threads && threads < thread_count(); threads *= 2) {
            settings.push_back({each, threads});
        }
        settings.push_back({each, thread_count()});
    }
    return settings;
}

/// Keys are made first, since the other operations can use them, and each size of message is
/// apart, to bound the memory. All else is one race.
bool share_a_race(const Subject& a, const Subject& b) {
    return (a.op == "keygen") == (b.op == "keygen") && a.message_bytes == b.message_bytes;
}

std::vector<Result> run_cases(const Arguments& arguments, Runner& runner) {
    const std::vector<Setting> settings = swept_settings(arguments);
    std::vector<std::pair<Case, Setting>> plan;
    for (const Case& each : select_cases(arguments)) {
        // The libraries choose their own instructions, and use one thread.
        for (const Setting& setting :
             std::span(settings).last(each.subject.is_baseline ? 1 : settings.size())) {
            plan.emplace_back(each, setting);
        }
    }
    std::vector<Result> results(plan.size());
    for (std::size_t first = 0; first < plan.size(); ++first) {
        if (results[first].samples != 0) continue;
        std::vector<std::size_t> rivals;
        for (std::size_t i = first; i < plan.size(); ++i) {
            if (share_a_race(plan[i].first.subject, plan[first].first.subject)) rivals.push_back(i);
        }
        // Those that will be compared take their turns close together.
        std::ranges::stable_sort(rivals, {},
                                 [&](std::size_t i) { return plan[i].first.subject.op; });
        std::vector<Entry> entries;
        for (const std::size_t i : rivals) {
            runner.announce(plan[i].first.subject.scheme + ": making keys");
            entries.push_back(plan[i].first.entry(plan[i].second));
        }
        const Times times = runner.race(entries);
        for (std::size_t i = 0; i < rivals.size(); ++i) results[rivals[i]] = times.results[i];
    }
    return results;
}

Report measure(const Arguments& arguments) {
    Runner runner(chosen_seconds(arguments));
    const auto name = arguments.value("paper");
    if (!name && arguments.has("quick")) {
        throw Error(Fault::usage, "--quick shortens only a paper's experiments",
                    "add --paper NAME, or choose fewer schemes and lower --seconds");
    }
    if (!name) return {run_cases(arguments, runner)};
    for (const char* other : {"op", "sweep", "size"})
        require_at_most_one(arguments, "paper", other);
    if (!arguments.operands().empty()) {
        throw Error(Fault::usage, "--paper chooses its own schemes", "leave out the names");
    }
    const Coverage coverage = arguments.has("quick") ? Coverage::small_sizes : Coverage::whole;
    PaperReport paper = std::ranges::find(papers, *name, &Paper::name)->rerun(runner, coverage);
    return {runner.results(), std::move(paper)};
}

/// Only a known extension promises another format: mktemp's names have one too.
void require_svg_name(const std::string& path) {
    constexpr std::array others{".avif", ".bmp",  ".emf",  ".eps",  ".gif", ".heic",
                                ".ico",  ".jpeg", ".jpg",  ".jxl",  ".pdf", ".pgf",
                                ".png",  ".ppm",  ".ps",   ".svgz", ".tex", ".tif",
                                ".tiff", ".tikz", ".webp", ".wmf"};
    const char* const extension = path.c_str() + std::min(path.rfind('.'), path.size());
    const auto is_named = [&](const char* each) { return strcasecmp(extension, each) == 0; };
    if (std::ranges::none_of(others, is_named)) return;
    throw Error(Fault::usage, "--plot draws only SVG, so it cannot write " + quote(path),
                "end the name with .svg; rsvg-convert makes PNG or PDF from that");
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
        require_svg_name(*path);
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
             "find. The operations take short turns, for 21 rounds or more, and what "
             "they compute is checked. A slow operation may take thirty times --seconds, and then "
             "has fewer rounds.",
             "The operations are keygen; encap and decap, each one encapsulation or decapsulation "
             "on a loaded key with warm tables; wrap and unwrap; sign and verify; exp, compress "
             "and decompress on a torus; and encrypt and decrypt for the payload, "
             "cobblestone-256. wrap and unwrap are what a command pays for one recipient: from "
             "the key's bytes in memory they check and load it, with no table or helper "
             "thread made beforehand, and make or open a whole stanza, which for SMES has two "
             "encapsulations. They leave out starting the process and reading files.",
             "The baselines come from the linked libraries: openssl-x25519, openssl-ed25519, "
             "openssl-rsa:BITS, openssl-ffdh:BITS and gmp-powm:BITS; and from OpenSSL 3.5, "
             "openssl-ml-kem:512, openssl-ml-kem:768 and openssl-hybrid:768, which is ML-KEM-768 "
             "with X25519. Their wrap and unwrap import the key and encapsulate or decapsulate "
             "once. A scheme's baseline is the most alike of those within 12 bits of its "
             "strength, and the table sets them side by side. A scheme with no such peer has "
             "none.",
             "BACKEND names the kernels of pkx's and the libraries that were seen to do the "
             "arithmetic, and THREADS the most threads that worked on one sample. --backend and "
             "--threads only limit those, and a sweep shows them as ALLOWED. The libraries choose "
             "their own instructions whatever --backend says, and a baseline uses one thread. "
             "BITS is the estimated strength against classical computers, and PQ marks a scheme "
             "meant to resist quantum ones. MEDIAN is the median of the rounds' medians, and "
             "SPREAD the samples' median absolute deviation. Work on one thread is not charged for "
             "time that the system gave to other programs. Cycles are the time multiplied by the "
             "core's clock, which is read from the CPU's counter where there is one and estimated "
             "otherwise.",
             "A range in brackets, like a whisker in a chart, is a 99% confidence interval of the "
             "median over the rounds; under eight rounds, it is their whole range. A ratio is "
             "the median of each round's ratio. A paper's claim holds, or does not, only if that "
             "interval is all on one side of it, with 3% to spare for what varies between runs. "
             "Otherwise it is inconclusive, as it is with under eight rounds, or where it could "
             "turn on threads having waited for a core. Raise --seconds, or use an idle machine.",
             "In JSON and CSV, backend and threads say what ran, and backend_setting and "
             "threads_setting what was allowed, by which --compare matches results. The intervals "
             "are low_ns and high_ns, speedup_low and speedup_high, and for a paper low and high. "
             "A result is crowded if waiting for a core may have lengthened it. A paper's JSON "
             "also lists its verdicts."},
        .options = {{"op", 0, "OP", "Time only the operations that match; may be repeated",
                     Offer::nothing, true},
                    {"seconds", 0, "S", "Spend about this long on each result (default: 0.1)"},
                    {"baselines", 0, "", "Also time each result's baseline, and give the ratio"},
                    {.name = "sweep",
                     .value = "WHAT",
                     .help = "Repeat for each setting up to the current one; may be repeated",
                     .repeats = true,
                     .choices = {"threads", "backends"}},
                    {"size", 0, "SIZE",
                     "Payload size, as in 100, 64K or 1G; may be repeated (default: 16M)",
                     Offer::nothing, true},
                    {.name = "paper",
                     .value = "NAME",
                     .help = "Rerun a paper's experiments, beside its published figures",
                     .choices = paper_names},
                    {"quick", 0, "", "With --paper, leave out the larger sizes"},
                    {.name = "format",
                     .value = "F",
                     .help = "Print in this format (default: table)",
                     .choices = {"table", "json", "csv"}},
                    output_option(),
                    {"plot", 0, "OUT.svg", "Also draw a chart, as SVG", Offer::files},
                    {"compare", 0, "OLD.json", "Report changes from an earlier run", Offer::files},
                    {"tolerance", 0, "PERCENT", "Ignore smaller changes than this (default: 10)"},
                    {"fail-on-regression", 0, "", "Exit with 1 if a result got slower"}},
        .operands = {"[GLOB...]", 0, Operands::any_number, Offer::schemes},
        .examples = {{"Compare one family with the standard algorithms",
                      "pkx bench 'short-cs:*' --op decap --baselines"},
                     {"See what one recipient with the default key costs a command",
                      "pkx bench xwing --op '*wrap' --baselines"},
                     {"Record a run, and later compare with it",
                      "pkx bench smes:9 --op '*cap' --format json -o before.json\n"
                      "pkx bench smes:9 --op '*cap' --compare before.json"},
                     {"Chart the payload's speed against its size",
                      "pkx bench cobblestone-256 --size 1K --size 1M --plot sizes.svg"}},
        .run = run_bench,
    };
}

} // namespace pkx::cli
