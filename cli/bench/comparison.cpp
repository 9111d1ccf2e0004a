#include "cli/bench/comparison.hpp"

#include "cli/bench/report.hpp"
#include "cli/io/table.hpp"
#include "formats/json.hpp"
#include "formats/text.hpp"

#include <nlohmann/json.hpp>

namespace pkx::cli {
namespace {

// With fewer samples than this, nothing is known of the noise.
constexpr std::size_t fewest_samples = 3;

Error not_a_report() {
    return {Fault::bad_input, "it is not a benchmark report that this pkx can read",
            "make one with 'pkx bench --format json'"};
}

Result result_from(const Json& record) {
    Result result{{record.at("scheme").get<std::string>(), record.at("op").get<std::string>(),
                   record.value("message_bytes", std::size_t{0})}};
    // Reports of pkx 1.0.0 hold the setting where later ones hold what ran.
    const std::string suffix = record.contains("backend_setting") ? "_setting" : "";
    const auto backend = record.at("backend" + suffix).get<std::string>();
    result.setting.backend = Backend::portable;
    for (const Backend each : {Backend::avx2, Backend::avx512}) {
        if (backend == name_of(each)) result.setting.backend = each;
    }
    record.at("threads" + suffix).get_to(result.setting.threads);
    result.ns = record.at("median_ns").get<double>();
    record.at("min_ns").get_to(result.min_ns);
    record.at("mad_ns").get_to(result.mad_ns);
    record.at("samples").get_to(result.samples);
    if (result.ns.value() <= 0) throw not_a_report();
    return result;
}

/// A busy machine moves the median but seldom the minimum, so both must have moved.
bool is_slower(const Result& a, const Result& b, double tolerance) {
    return a.ns.value() > b.ns.value() * (1 + tolerance) && a.min_ns > b.min_ns * (1 + tolerance) &&
           a.ns.value() - b.ns.value() > 3 * (a.mad_ns + b.mad_ns);
}

} // namespace

EarlierRun::EarlierRun(Source& json) {
    const std::optional<Buffer> text = read_all(json, 16 * MiB);
    if (!text) throw not_a_report();
    const Json root = parse_json(without_byte_order_mark(text_of(text->view())));
    try {
        if (root.at("version") != bench_report_version) throw not_a_report();
        for (const Json& record : root.at("results")) {
            const Result result = result_from(record);
            by_label_.emplace(result.label(), result);
        }
    } catch (const Json::exception&) {
        throw not_a_report();
    }
}

Comparison EarlierRun::compare(const std::vector<Result>& results, double tolerance) const {
    Comparison comparison;
    std::vector<Row> rows{{"COMPARED", "BEFORE", "NOW", "TIME", ""}};
    for (const Result& now : results) {
        const auto found = by_label_.find(now.label());
        if (found == by_label_.end()) continue;
        const Result& before = found->second;
        std::string verdict = "within the noise";
        if (std::min(now.samples, before.samples) < fewest_samples) {
            verdict = "too few samples to tell; raise --seconds";
        } else if (is_slower(now, before, tolerance)) {
            verdict = "slower: a regression";
            ++comparison.regressions;
        } else if (is_slower(before, now, tolerance)) {
            verdict = "faster";
        }
        rows.push_back({now.label(), duration_text(before.ns.value()),
                        duration_text(now.ns.value()),
                        number_text(now.ns.value() / before.ns.value()) + 'x', verdict});
    }
    const std::size_t matched = rows.size() - 1;
    if (matched == 0) {
        throw Error(Fault::usage, "the earlier run has no result in common with this one",
                    "use the same schemes, operations, back end and thread count");
    }
    comparison.text = table_text("lrrrl", rows);
    if (matched != results.size()) {
        comparison.text +=
            std::to_string(results.size() - matched) + " more results are not in the earlier run\n";
    }
    return comparison;
}

} // namespace pkx::cli
