#include "cli/bench/figure.hpp"

#include <algorithm>
#include <set>

namespace pkx::cli {
namespace {

std::string title_of_op(const std::string& op) {
    if (op == "encap" || op == "decap") return op + ": one encapsulation, on a loaded key";
    if (op == "wrap" || op == "unwrap") return op + ": a whole stanza, on a freshly loaded key";
    return op;
}

} // namespace

std::string Point::label() const {
    if (strength.bits == 0) return series;
    return series + " (" + std::to_string(strength.bits) + " bits" +
           (strength.resists_quantum ? ", PQ)" : ")");
}

std::vector<Figure> figures_of(std::span<const Result> results) {
    std::set<Backend> backends;
    std::set<std::size_t> threads;
    std::set<std::size_t> sizes;
    for (const Result& result : results) {
        backends.insert(result.setting.backend);
        threads.insert(result.setting.threads);
        if (result.message_bytes != 0) sizes.insert(result.message_bytes);
    }
    std::vector<Figure> figures;
    for (const Result& result : results) {
        const bool by_size = result.message_bytes != 0 && sizes.size() > 1;
        const bool by_threads = !by_size && threads.size() > 2;
        const std::string title = title_of_op(result.op);
        auto figure = std::ranges::find(figures, title, &Figure::title);
        if (figure == figures.end()) {
            figure = figures.insert(figures.end(), {title, "median time in microseconds",
                                                    by_size      ? "message bytes"
                                                    : by_threads ? "threads allowed"
                                                                 : ""});
        }
        Point point{result.scheme,   result.ns / 1000,  std::nullopt, 0,
                    result.strength, result.is_baseline};
        if (backends.size() > 1 && !result.is_baseline) {
            point.series += " --backend " + std::string(name_of(result.setting.backend));
        }
        if (threads.size() > 1 && !by_threads && !result.is_baseline) {
            point.series += " --threads " + std::to_string(result.setting.threads);
        } else if (result.ran.threads > 1 && figure->x_label.empty()) {
            point.series += " on " + threads_text(result.ran.threads);
        }
        // A baseline is timed once, and drawn level across a sweep.
        const std::set<std::size_t> own{by_size ? result.message_bytes : result.setting.threads};
        for (const std::size_t x : result.is_baseline&& by_threads ? threads : own) {
            point.x = static_cast<double>(x);
            figure->points.push_back(point);
        }
    }
    return figures;
}

} // namespace pkx::cli
