// Sorts a batch into tasks, each with the method and layout that should finish it soonest. The
// plan depends only on lengths and counts, and every plan gives the same results.
#include "arith/modexp/methods.hpp"
#include "core/parallel.hpp"

#include <map>

namespace pkx {
namespace modexp {
namespace {

using Products = std::vector<const ModularProduct*>;

/// Below this, a fixed base's tables cost more than the squarings that they save.
constexpr std::size_t shortest_fixed_exponent = 128;
/// Bounds the memory in tables. A batch with more bases can fill the lanes without them.
constexpr std::size_t most_fixed_bases = 8;
/// The microseconds that cutting a product into parts must save.
constexpr double least_saving = 20;

bool spreading_pays(const Modulus& modulus, Shape shape) {
    return vector_unit(modulus) != nullptr &&
           spread_windows_time(modulus, shape) <
               interleave_time(single_layout(modulus), modulus, shape);
}

double lone_time(const Modulus& modulus, Shape shape) {
    return spreading_pays(modulus, shape) ? spread_windows_time(modulus, shape)
                                          : interleave_time(single_layout(modulus), modulus, shape);
}

std::vector<Natural> evaluate_lone(Bundle lone) {
    const ModularProduct& product = *lone[0];
    if (spreading_pays(*product.modulus, shape_of(product))) return {spread_windows(product)};
    return interleave(single_layout(*product.modulus), lone);
}

std::vector<Natural> evaluate_in_lanes(Bundle bundle) {
    return interleave(Layout::lanes, bundle);
}

/// A layout, and how long it takes over some products.
struct Choice {
    Layout layout;
    double time;
};

double rounds(std::size_t tasks, std::size_t threads) {
    return static_cast<double>(divide_rounding_up(tasks, threads));
}

/// Whether `count` products finish sooner in bundles than singly. `time_of` a layout is one task's.
template <class TimeOf>
Choice choose_layout(const Modulus& modulus, std::size_t count, std::size_t threads,
                     const TimeOf& time_of) {
    const Layout single = single_layout(modulus);
    const Choice singly{single, rounds(count, threads) * time_of(single)};
    if (vector_unit(modulus) == nullptr) return singly;
    const std::size_t bundles = divide_rounding_up(count, lanes_of(Layout::lanes, modulus));
    const Choice bundled{Layout::lanes, rounds(bundles, threads) * time_of(Layout::lanes)};
    return bundled.time < singly.time ? bundled : singly;
}

double task_time(Layout layout, const Modulus& modulus, Shape shape) {
    return layout == Layout::lanes ? interleave_time(layout, modulus, shape)
                                   : lone_time(modulus, shape);
}

Choice choose_without_tables(const ModularProduct& sample, std::size_t count, std::size_t threads) {
    return choose_layout(*sample.modulus, count, threads, [&](Layout layout) {
        return task_time(layout, *sample.modulus, shape_of(sample));
    });
}

/// For powers of one base, with the time to make its tables.
Choice choose_with_tables(const ModularProduct& sample, std::size_t count, std::size_t threads) {
    const std::size_t bits = shape_of(sample).bits;
    Choice choice = choose_layout(*sample.modulus, count, threads, [&](Layout layout) {
        return FixedBase::raise_time(layout, *sample.modulus, bits);
    });
    choice.time += FixedBase::making_time(choice.layout, *sample.modulus, bits);
    return choice;
}

Bundle take(Bundle& from, std::size_t most) {
    const Bundle taken = from.first(std::min(most, from.size()));
    from = from.subspan(taken.size());
    return taken;
}

class Plan {
public:
    explicit Plan(std::span<const ModularProduct> batch) : batch_(batch) {
        std::map<std::tuple<const Modulus*, const Limb*, std::size_t, std::size_t>, Products> lone;
        for (const ModularProduct& product : batch) {
            if (product.powers.size() == 1 &&
                product.powers[0].exponent.bits >= shortest_fixed_exponent) {
                const auto& [base, exponent] = product.powers[0];
                lone[{product.modulus, base.data(), base.size(), exponent.bits}].push_back(
                    &product);
            } else {
                add_by_shape(product);
            }
        }
        for (auto& [base, products] : lone) {
            if (products.size() * most_fixed_bases >= batch.size() &&
                tables_pay(products, lone.size())) {
                by_base_.push_back({std::move(products), nullptr});
            } else {
                for (const ModularProduct* product : products) add_by_shape(*product);
            }
        }
        plan_fixed_bases();
        for (const auto& [shape, products] : by_shape_) plan_alike(products);
    }

    std::vector<Natural> run() {
        // Longest first, so that the threads finish together.
        std::sort(tasks_.begin(), tasks_.end(),
                  [](const Task& a, const Task& b) { return a.time > b.time; });
        double mean = 0;
        for (const Task& task : tasks_) mean += task.time / static_cast<double>(tasks_.size());
        std::vector<Natural> results(batch_.size());
        parallel_for(tasks_.size(), Microseconds(mean), [&](std::size_t i) {
            const Task& task = tasks_[i];
            std::vector<Natural> values = task.evaluate(task.products);
            for (std::size_t n = 0; n < values.size(); ++n) {
                results[task.products[n] - batch_.data()] = std::move(values[n]);
            }
        });
        return results;
    }

private:
    struct Task {
        Bundle products;
        double time;
        std::function<std::vector<Natural>(Bundle)> evaluate;
    };

    struct CommonBase {
        Products products;
        std::unique_ptr<FixedBase> tables;
    };

    void add_by_shape(const ModularProduct& product) {
        const Shape shape = shape_of(product);
        by_shape_[{product.modulus->bits(), shape.powers, shape.bits}].push_back(&product);
    }

    /// Supposes that each of the `bases` has as many powers. Without tables, they share bundles.
    [[nodiscard]] bool tables_pay(Bundle powers, std::size_t bases) const {
        const std::size_t threads_each = std::max<std::size_t>(threads_ / bases, 1);
        return powers.size() > 1 &&
               rounds(bases, threads_) *
                       choose_with_tables(*powers[0], powers.size(), threads_each).time <
                   choose_without_tables(*powers[0], bases * powers.size(), threads_).time;
    }

    void tabulate(CommonBase& common) const {
        const ModularProduct& sample = *common.products[0];
        const auto& [base, exponent] = sample.powers[0];
        const std::size_t threads_each = std::max<std::size_t>(threads_ / by_base_.size(), 1);
        const Layout layout =
            choose_with_tables(sample, common.products.size(), threads_each).layout;
        common.tables = std::make_unique<FixedBase>(layout, *sample.modulus, base, exponent.bits);
    }

    void plan_fixed_bases() {
        if (by_base_.empty()) return;
        const ModularProduct& sample = *by_base_[0].products[0];
        const Microseconds each(lone_time(*sample.modulus, shape_of(sample)));
        parallel_for(by_base_.size(), each, [&](std::size_t i) { tabulate(by_base_[i]); });
        for (const CommonBase& common : by_base_) {
            const FixedBase* tables = common.tables.get();
            const ModularProduct& first = *common.products[0];
            const double time =
                FixedBase::raise_time(tables->layout(), *first.modulus, shape_of(first).bits);
            for (Bundle rest = common.products; !rest.empty();) {
                tasks_.push_back({take(rest, lanes_of(tables->layout(), *first.modulus)), time,
                                  [tables](Bundle bundle) { return tables->raise(bundle); }});
            }
        }
    }

    void plan_alike(Bundle products) {
        const Modulus& modulus = *products[0]->modulus;
        const Shape shape = shape_of(*products[0]);
        const std::size_t lanes = vector_unit(modulus) != nullptr ? vector_unit(modulus)->lanes : 1;
        // Decided a round at a time, in which each thread would take one bundle.
        while (!products.empty()) {
            Bundle round = take(products, threads_ * lanes);
            const Layout layout = choose_without_tables(*round[0], round.size(), threads_).layout;
            while (!round.empty()) {
                tasks_.push_back(
                    layout == Layout::lanes && round.size() > 1
                        ? Task{take(round, lanes), task_time(layout, modulus, shape),
                               evaluate_in_lanes}
                        : Task{take(round, 1), lone_time(modulus, shape), evaluate_lone});
            }
        }
    }

    std::span<const ModularProduct> batch_;
    std::size_t threads_ = thread_count();
    std::map<std::array<std::size_t, 3>, Products> by_shape_;
    std::vector<CommonBase> by_base_;
    std::vector<Task> tasks_;
};

/// Every part repeats the squarings, so a product is cut only where that saves much of its time.
std::size_t count_parts(const ModularProduct& product, std::size_t most) {
    const Shape shape = shape_of(product);
    const std::size_t count = std::clamp<std::size_t>(shape.powers, 1, most);
    const double whole = lone_time(*product.modulus, shape);
    const double part =
        lone_time(*product.modulus, {divide_rounding_up(shape.powers, count), shape.bits});
    return whole - part > std::max(whole / 4, least_saving) ? count : 1;
}

/// With threads to spare, each product's powers are dealt out among them.
std::vector<Natural> evaluate_in_parts(std::span<const ModularProduct> batch,
                                       std::size_t most_parts) {
    std::vector<ModularProduct> parts;
    std::vector<std::size_t> owners;
    for (std::size_t n = 0; n < batch.size(); ++n) {
        const auto& [modulus, powers] = batch[n];
        const std::size_t count = count_parts(batch[n], most_parts);
        const std::size_t first = parts.size();
        parts.resize(first + count, {modulus, {}});
        owners.resize(first + count, n);
        for (std::size_t i = 0; i < powers.size(); ++i) {
            parts[first + i % count].powers.push_back(powers[i]);
        }
    }
    std::vector<Natural> values = Plan(parts).run();
    std::vector<Natural> results(batch.size());
    for (std::size_t i = 0; i < parts.size(); ++i) {
        Natural& result = results[owners[i]];
        result =
            result.empty() ? std::move(values[i]) : parts[i].modulus->multiply(result, values[i]);
    }
    return results;
}

} // namespace
} // namespace modexp

std::vector<Natural> modular_products(std::span<const ModularProduct> batch) {
    if (batch.empty()) return {};
    const std::size_t threads_each = thread_count() / batch.size();
    return threads_each > 1 ? modexp::evaluate_in_parts(batch, threads_each)
                            : modexp::Plan(batch).run();
}

} // namespace pkx
