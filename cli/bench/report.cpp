#include "cli/bench/report.hpp"

#include "cli/bench/machine.hpp"
#include "cli/io/table.hpp"
#include "core/libcrypto.hpp"
#include "core/parallel.hpp"
#include "formats/json.hpp"

#include <csv.h>
#include <gcrypt.h>
#include <gmp.h>
#include <nlohmann/json.hpp>
#include <sodium.h>

#include <cmath>
#include <thread>

namespace pkx::cli {
namespace {

std::string backend_text() {
    return std::string(name_of(backend())) + (use_ifma() ? " (IFMA)" : "");
}

/// A paper's experiments may keep to fewer threads than the command was allowed.
std::string machine_text(const std::vector<Result>& results) {
    std::size_t threads = 1;
    for (const Result& each : results) threads = std::max(threads, each.setting.threads);
    return "pkx " PKX_VERSION " on " + cpu_name() + " with " + backend_text() + " and " +
           threads_text(threads) + " allowed, " + number_text(core_clock().cycles_per_ns) + " GHz" +
           (core_clock().counted ? "" : " (estimated)") + "; OpenSSL " +
           OpenSSL_version(OPENSSL_VERSION_STRING) + ", GMP " + gmp_version + ", libsodium " +
           sodium_version_string() + ", libgcrypt " + gcry_check_version(nullptr);
}

Json machine_json() {
    return {{"cpu", cpu_name()},
            {"system", system_name()},
            {"cores", std::thread::hardware_concurrency()},
            {"clock_ghz", core_clock().cycles_per_ns},
            {"cycles", core_clock().counted ? "counted" : "estimated"},
            {"backend", name_of(backend())},
            {"ifma", use_ifma()},
            {"threads", thread_count()},
            {"libraries",
             {{"pkx", PKX_VERSION},
              {"openssl", OpenSSL_version(OPENSSL_VERSION_STRING)},
              {"gcrypt", gcry_check_version(nullptr)},
              {"gmp", gmp_version},
              {"libsodium", sodium_version_string()}}}};
}

/// Null unless the result's baseline ran too.
const Result* baseline_in(const std::vector<Result>& all, const Result& result) {
    const auto found = std::ranges::find_if(all, [&](const Result& other) {
        return other.scheme == result.baseline && other.op == result.op;
    });
    return found == all.end() ? nullptr : &*found;
}

std::optional<Estimate> speedup(const Result& result, const std::vector<Result>& all) {
    const Result* baseline = baseline_in(all, result);
    return baseline == nullptr ? std::nullopt : std::optional(baseline->ns / result.ns);
}

/// By operation, and then by strength, with each baseline after the schemes that it is set beside.
std::vector<Result> side_by_side(const std::vector<Result>& results) {
    const auto place = [&](const Result& result) {
        const Result* baseline = baseline_in(results, result);
        const Result& head = baseline == nullptr ? result : *baseline;
        return std::tuple(std::ranges::find(results, result.op, &Result::op) - results.begin(),
                          head.strength.bits, head.strength.resists_quantum,
                          head.is_baseline ? std::string_view(head.scheme) : "",
                          result.is_baseline);
    };
    std::vector<Result> sorted = results;
    std::ranges::stable_sort(sorted, {}, place);
    return sorted;
}

/// Empty on an idle machine.
std::string crowding_text(const std::vector<Result>& results) {
    const bool is_crowded =
        std::ranges::any_of(results, [](const Result& each) { return each.ns.may_be_less(); });
    return is_crowded ? "Threads had to wait for a core, which can lengthen times manyfold; use "
                        "an idle machine, or --threads 1."
                      : "";
}

Json value_or_null(const std::optional<Estimate>& estimate) {
    return estimate ? Json(estimate->value()) : Json();
}

Json end_or_null(const std::optional<Estimate>& estimate, double Interval::*end) {
    const std::optional<Interval> interval = estimate ? estimate->interval() : std::nullopt;
    return interval ? Json((*interval).*end) : Json();
}

Json bits_or_null(Strength strength) {
    return strength.bits != 0 ? Json(strength.bits) : Json();
}

// In both kinds of record, a new field goes last, where it moves no column of a CSV file.

Json result_records(const std::vector<Result>& results) {
    Json records = Json::array();
    for (const Result& result : results) {
        const std::optional<Estimate> ratio = speedup(result, results);
        records.push_back({{"scheme", result.scheme},
                           {"op", result.op},
                           {"backend", result.ran.names()},
                           {"threads", result.ran.threads},
                           {"median_ns", result.ns.value()},
                           {"min_ns", result.min_ns},
                           {"mad_ns", result.mad_ns},
                           {"samples", result.samples},
                           {"cycles", result.ns.value() * core_clock().cycles_per_ns},
                           {"message_bytes", result.message_bytes},
                           {"public_key_bytes", result.public_key_bytes},
                           {"ciphertext_bytes", result.ciphertext_bytes},
                           {"baseline", ratio ? Json(result.baseline) : Json()},
                           {"speedup", value_or_null(ratio)},
                           {"speedup_low", end_or_null(ratio, &Interval::low)},
                           {"speedup_high", end_or_null(ratio, &Interval::high)},
                           {"low_ns", end_or_null(result.ns, &Interval::low)},
                           {"high_ns", end_or_null(result.ns, &Interval::high)},
                           {"rounds", result.ns.rounds()},
                           {"security_bits", bits_or_null(result.strength)},
                           {"post_quantum", result.strength.resists_quantum},
                           {"backend_setting", name_of(result.setting.backend)},
                           {"threads_setting", result.setting.threads},
                           {"crowded", result.ns.may_be_less()}});
        for (const char* name : {"median_ns", "min_ns", "mad_ns", "cycles", "low_ns", "high_ns"}) {
            Json& time = records.back()[name];
            if (!time.is_null()) time = std::round(time.get<double>() * 1000) / 1000;
        }
    }
    return records;
}

Json paper_records(const PaperReport& paper) {
    Json records = Json::array();
    for (const Figure& figure : paper.figures) {
        for (const Point& point : figure.points) {
            records.push_back({{"figure", figure.title},
                               {"series", point.series},
                               {"x_label", figure.x_label},
                               {"x", figure.x_label.empty() ? Json() : Json(point.x)},
                               {"unit", figure.unit},
                               {"ours", value_or_null(point.ours)},
                               {"published", value_or_null(point.published)},
                               {"low", end_or_null(point.ours, &Interval::low)},
                               {"high", end_or_null(point.ours, &Interval::high)},
                               {"security_bits", bits_or_null(point.strength)},
                               {"is_baseline", point.is_baseline},
                               {"rounds", point.ours ? point.ours->rounds() : 0}});
        }
    }
    return records;
}

Json verdict_records(const PaperReport& paper) {
    Json records = Json::array();
    for (const auto& [claim, outcome] : paper.verdicts) {
        records.push_back({{"claim", claim}, {"verdict", outcome_text(outcome)}});
    }
    return records;
}

std::string csv_cell(const Json& value) {
    if (!value.is_string()) return value.is_null() ? "" : value.dump();
    const auto& text = value.get_ref<const std::string&>();
    if (text.find_first_of(",\"\n") == std::string::npos) return text;
    std::string cell(2 * text.size() + 2, '\0');
    cell.resize(csv_write(cell.data(), cell.size(), text.data(), text.size()));
    return cell;
}

std::string strength_text(Strength strength) {
    if (strength.bits == 0) return "-";
    return (strength.resists_quantum ? "PQ " : "") + std::to_string(strength.bits);
}

std::string spread_text(const Result& result) {
    if (result.samples == 1) return "1 run";
    const long permille = std::lround(1000 * result.mad_ns / result.ns.value());
    return std::to_string(permille / 10) + '.' + std::to_string(permille % 10) + '%';
}

std::string remark_on(const Result& result, const std::vector<Result>& all) {
    if (const Result* peer = baseline_in(all, result)) {
        const Estimate speed = peer->ns / result.ns;
        return (speed.value() > 1 ? speed.text("x") + " the speed of "
                                  : (result.ns / peer->ns).text("x") + " the time of ") +
               peer->scheme;
    }
    if (result.message_bytes == 0) return "";
    return size_text(static_cast<double>(result.message_bytes) / result.ns.value() * 1e9) + "/s";
}

std::string results_table(const std::vector<Result>& results) {
    const auto size = [](std::size_t bytes) {
        return bytes == 0 ? "-" : size_text(static_cast<double>(bytes));
    };
    std::vector<Row> rows{{"SCHEME", "OP", "ALLOWED", "BACKEND", "THREADS", "BITS", "MEDIAN", "MIN",
                           "SPREAD", "CYCLES", "KEY", "OUTPUT", ""}};
    for (const Result& result : results) {
        const auto [backend, threads] = result.setting;
        const double ns = result.ns.value();
        const std::string allowed = std::string(name_of(backend)) + '/' + std::to_string(threads);
        rows.push_back({result.scheme, result.op, result.is_baseline ? "-" : allowed,
                        result.ran.names(), std::to_string(result.ran.threads),
                        strength_text(result.strength), duration_text(ns),
                        duration_text(result.min_ns), spread_text(result),
                        number_text(ns * core_clock().cycles_per_ns), size(result.public_key_bytes),
                        size(result.ciphertext_bytes), remark_on(result, results)});
    }
    if (std::ranges::any_of(results,
                            [](const Result& each) { return each.setting != Setting(); })) {
        return table_text("llllrrrrrrrrl", rows);
    }
    // Without a sweep, the first line of the report says what was allowed.
    for (Row& row : rows) row.erase(row.begin() + 2);
    return table_text("lllrrrrrrrrl", rows);
}

std::string paper_table(const PaperReport& paper) {
    const auto cell = [](const std::optional<Estimate>& estimate) -> std::string {
        if (!estimate) return "-";
        const double value = estimate->value();
        const bool is_count = estimate->rounds() == 0 && value == std::round(value);
        return is_count ? std::to_string(std::llround(value)) : estimate->text();
    };
    std::string text = paper.title + '\n';
    for (const Figure& figure : paper.figures) {
        std::vector<Row> rows{{"", figure.x_label, "here", "published"}};
        for (const Point& point : figure.points) {
            rows.push_back({point.label(), figure.x_label.empty() ? "" : cell(point.x),
                            cell(point.ours), cell(point.published)});
        }
        text += '\n' + figure.title + " (" + figure.unit + ")\n" + table_text("lrrr", rows);
    }
    text += '\n';
    for (const std::string& finding : paper.findings) text += "- " + finding + '\n';
    return text;
}

} // namespace

std::string Report::table() const {
    const std::string crowding = crowding_text(results);
    return machine_text(results) + "\n\n" +
           (paper ? paper_table(*paper) : results_table(side_by_side(results))) +
           (crowding.empty() ? "" : '\n' + crowding + '\n');
}

std::string Report::csv() const {
    std::string heading;
    std::string rows;
    for (const Json& record : paper ? paper_records(*paper) : result_records(results)) {
        heading.clear();
        for (const auto& member : record.items()) {
            heading += member.key() + ',';
            rows += csv_cell(member.value()) + ',';
        }
        heading.back() = rows.back() = '\n';
    }
    return heading + rows;
}

std::string Report::json() const {
    Json root{{"version", bench_report_version},
              {"machine", machine_json()},
              {"results", result_records(results)}};
    if (paper) {
        root["paper"] = {{"title", paper->title},
                         {"rows", paper_records(*paper)},
                         {"findings", paper->findings},
                         {"verdicts", verdict_records(*paper)}};
    }
    return print_json(root);
}

std::string Report::chart() const {
    std::vector<std::string> captions{machine_text(results) + ". " + crowding_text(results)};
    if (!paper) return chart_svg(captions, figures_of(side_by_side(results)));
    captions.insert(captions.begin(), paper->title);
    return chart_svg(captions, paper->figures);
}

} // namespace pkx::cli
