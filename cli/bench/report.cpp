#include "cli/bench/report.hpp"

#include "cli/bench/machine.hpp"
#include "cli/io/table.hpp"
#include "core/parallel.hpp"
#include "formats/json.hpp"

#include <csv.h>
#include <gcrypt.h>
#include <gmp.h>
#include <nlohmann/json.hpp>
#include <openssl/crypto.h>
#include <sodium.h>

#include <cmath>
#include <set>
#include <thread>

namespace pkx::cli {
namespace {

std::string backend_text() {
    return std::string(name_of(backend())) + (use_ifma() ? " with IFMA" : "");
}

std::string machine_text() {
    return "pkx " PKX_VERSION " on " + cpu_name() + ", " + backend_text() + ", " +
           number_text(core_clock().cycles_per_ns) + " GHz" +
           (core_clock().counted ? "" : " (estimated)") + "; OpenSSL " +
           OpenSSL_version(OPENSSL_VERSION_STRING) + ", GMP " + gmp_version + ", libsodium " +
           sodium_version_string();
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

/// How many times faster than its baseline a result is, if that ran too.
std::optional<double> speedup(const Result& result, const std::vector<Result>& all) {
    for (const Result& other : all) {
        if (other.scheme == result.baseline && other.op == result.op) {
            return other.median_ns / result.median_ns;
        }
    }
    return std::nullopt;
}

Json or_null(std::optional<double> value) {
    return value ? Json(*value) : Json();
}

Json result_records(const std::vector<Result>& results) {
    const auto rounded = [](double value) { return std::round(value * 1000) / 1000; };
    Json records = Json::array();
    for (const Result& result : results) {
        const std::optional<double> ratio = speedup(result, results);
        records.push_back({{"scheme", result.scheme},
                           {"op", result.op},
                           {"backend", name_of(result.backend)},
                           {"threads", result.threads},
                           {"median_ns", rounded(result.median_ns)},
                           {"min_ns", rounded(result.min_ns)},
                           {"mad_ns", rounded(result.mad_ns)},
                           {"samples", result.samples},
                           {"cycles", rounded(result.median_ns * core_clock().cycles_per_ns)},
                           {"message_bytes", result.message_bytes},
                           {"public_key_bytes", result.public_key_bytes},
                           {"ciphertext_bytes", result.ciphertext_bytes},
                           {"baseline", ratio ? Json(result.baseline) : Json()},
                           {"speedup", or_null(ratio)}});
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
                               {"ours", or_null(point.ours)},
                               {"published", or_null(point.published)}});
        }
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

std::string results_table(const std::vector<Result>& results) {
    const auto size = [](std::size_t bytes) {
        return bytes == 0 ? "-" : size_text(static_cast<double>(bytes));
    };
    std::vector<Row> rows{{"SCHEME", "OP", "BACKEND", "THREADS", "MEDIAN", "MIN", "SPREAD",
                           "CYCLES", "KEY", "OUTPUT", ""}};
    for (const Result& result : results) {
        std::string remark;
        if (const auto ratio = speedup(result, results)) {
            remark = number_text(*ratio) + "x the speed of " + result.baseline;
        } else if (result.message_bytes != 0) {
            remark = size_text(static_cast<double>(result.message_bytes) / result.median_ns * 1e9) +
                     "/s";
        }
        const long permille = std::lround(1000 * result.mad_ns / result.median_ns);
        const std::string spread =
            std::to_string(permille / 10) + '.' + std::to_string(permille % 10) + '%';
        rows.push_back({result.scheme, result.op, std::string(name_of(result.backend)),
                        std::to_string(result.threads), duration_text(result.median_ns),
                        duration_text(result.min_ns), result.samples > 1 ? spread : "1 run",
                        number_text(result.median_ns * core_clock().cycles_per_ns),
                        size(result.public_key_bytes), size(result.ciphertext_bytes), remark});
    }
    return table_text("lllrrrrrrrl", rows);
}

std::string paper_table(const PaperReport& paper) {
    const auto cell = [](std::optional<double> value) -> std::string {
        if (!value) return "-";
        return *value == std::round(*value) ? std::to_string(std::llround(*value))
                                            : number_text(*value);
    };
    std::string text = paper.title + '\n';
    for (const Figure& figure : paper.figures) {
        std::vector<Row> rows{{"", figure.x_label, "pkx", "published"}};
        for (const Point& point : figure.points) {
            rows.push_back({point.series, figure.x_label.empty() ? "" : cell(point.x),
                            cell(point.ours), cell(point.published)});
        }
        text += '\n' + figure.title + " (" + figure.unit + ")\n" + table_text("lrrr", rows);
    }
    text += '\n';
    for (const std::string& finding : paper.findings) text += "- " + finding + '\n';
    return text;
}

/// One figure for each operation: curves over message sizes or threads where those vary.
std::vector<Figure> figures_of(const std::vector<Result>& results) {
    std::set<Backend> backends;
    std::set<std::size_t> threads;
    std::set<std::size_t> sizes{0};
    for (const Result& result : results) {
        backends.insert(result.backend);
        threads.insert(result.threads);
        sizes.insert(result.message_bytes);
    }
    std::vector<Figure> figures;
    for (const Result& result : results) {
        const bool by_size = result.message_bytes != 0 && sizes.size() > 2;
        const bool by_threads = !by_size && threads.size() > 2;
        auto figure = std::ranges::find(figures, result.op, &Figure::title);
        if (figure == figures.end()) {
            figure = figures.insert(figures.end(), {result.op, "median time in microseconds",
                                                    by_size      ? "message bytes"
                                                    : by_threads ? "threads"
                                                                 : ""});
        }
        std::string series = result.scheme;
        if (backends.size() > 1) series += ", " + std::string(name_of(result.backend));
        if (threads.size() > 1 && !by_threads)
            series += ", threads: " + std::to_string(result.threads);
        figure->points.push_back(
            {series, result.median_ns / 1000, std::nullopt,
             static_cast<double>(by_size ? result.message_bytes : result.threads)});
    }
    return figures;
}

} // namespace

std::string Report::table() const {
    return machine_text() + "\n\n" + (paper ? paper_table(*paper) : results_table(results));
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
                         {"findings", paper->findings}};
    }
    return print_json(root);
}

std::string Report::chart() const {
    if (paper) return chart_svg(paper->title + ' ' + machine_text(), paper->figures);
    return chart_svg(machine_text(), figures_of(results));
}

} // namespace pkx::cli
