// Small discrete logarithms, by baby-step giant-step.
#pragma once

#include "protocols/elements.hpp"

namespace pkx::tally {

/// The lookup keys of g^0, g^1, ..., in a hash table that can grow.
class BabySteps {
public:
    /// 256 MiB, with the slots.
    static constexpr std::size_t most = std::size_t{1} << 24;

    [[nodiscard]] std::size_t size() const { return keys_.size(); }

    /// Calls fill(j, keys) on all cores, to write the keys of g^j and the powers after it.
    void grow(std::size_t size, Microseconds each,
              const std::function<void(std::size_t, std::span<std::uint64_t>)>& fill);

    /// Calls found(j) for each g^j that has this key.
    template <class Found>
    void find(std::uint64_t key, const Found& found) const {
        for (std::size_t at = home(key); slots_[at] != vacant; at = next(at)) {
            if (keys_[slots_[at]] == key) found(slots_[at]);
        }
    }

private:
    static constexpr std::uint32_t vacant = UINT32_MAX;

    [[nodiscard]] std::size_t home(std::uint64_t key) const {
        return (key * 0x9e3779b97f4a7c15 >> 32) & (slots_.size() - 1); // Fibonacci hashing
    }
    [[nodiscard]] std::size_t next(std::size_t at) const { return (at + 1) & (slots_.size() - 1); }

    std::vector<std::uint64_t> keys_;
    std::vector<std::uint32_t> slots_;
};

/// The rounds of a search. Each doubles the work, and spends half of it on the table, so n values
/// up to m take about sqrt(n m) steps however far the search might have gone.
class Schedule {
public:
    struct Round {
        std::size_t table_size;
        std::uint64_t from;        ///< the least logarithm not yet ruled out
        std::uint64_t giant_steps; ///< for each target
    };

    Schedule(std::size_t targets, std::uint64_t largest);

    [[nodiscard]] bool is_over() const { return searched_ > largest_; }
    [[nodiscard]] Round next(std::size_t pending);
    /// The steps of the whole search, if it finds none of the `pending` targets.
    [[nodiscard]] std::uint64_t most_steps(std::size_t pending) const;

private:
    std::uint64_t largest_;
    std::uint64_t work_;
    std::size_t table_size_ = 0;
    std::uint64_t searched_ = 0;
    std::uint64_t giant_steps_ = 0; // of all targets together
};

/// Searches for the logarithms of many elements at once, with one table. Its time and its
/// addresses reveal the values.
template <ProtocolGroup G>
class LogarithmSearch {
public:
    LogarithmSearch(const G& group, const Elements<G>& targets)
        : group_(group), generator_(group.fixed_base(group.generator())), targets_(targets),
          logarithms_(targets.size(), not_found) {}

    /// For each target, the m whose g^m it is, or some number above `largest` if m is. Progress
    /// is in steps, out of the most that may be needed, which falls as targets are found.
    SecretVector<std::uint64_t> run_vartime(std::uint64_t largest, Progress& progress) && {
        std::vector<std::size_t> pending(targets_.size());
        for (std::size_t i = 0; i < pending.size(); ++i) pending[i] = i;
        for (Schedule schedule(pending.size(), largest); !pending.empty() && !schedule.is_over();) {
            progress.expect(schedule.most_steps(pending.size()));
            const Schedule::Round round = schedule.next(pending.size());
            grow_table(round.table_size, progress);
            take_giant_steps(pending, round.from, round.giant_steps, progress);
            std::erase_if(pending, [&](std::size_t i) { return logarithms_[i] != not_found; });
        }
        return std::move(logarithms_);
    }

private:
    using Element = typename G::Element;
    static constexpr std::uint64_t not_found = UINT64_MAX;

    [[nodiscard]] Element power_of_g(std::uint64_t m) const {
        return group_.power(generator_, group_.scalars().from_u64(m));
    }
    [[nodiscard]] Microseconds step_cost() const {
        return Microseconds(group_.power_cost().count() / 8);
    }

    void grow_table(std::size_t size, Progress& progress) {
        table_.grow(size, step_cost(), [&](std::size_t first, std::span<std::uint64_t> keys) {
            Element x = power_of_g(first);
            for (std::uint64_t& key : keys) {
                key = group_.lookup_key(x);
                x = group_.multiply(x, group_.generator());
            }
            progress.advance(keys.size());
        });
    }

    /// A walk is cut into legs, so that even one target keeps every core busy.
    void take_giant_steps(std::span<const std::size_t> pending, std::uint64_t from,
                          std::uint64_t steps, Progress& progress) {
        const std::uint64_t leg = std::min<std::uint64_t>(steps, 1024);
        const Element stride = group_.invert(power_of_g(table_.size()));
        Elements<G> starts(divide_rounding_up(steps, leg));
        parallel_for(starts.size(), group_.power_cost(), [&](std::size_t i) {
            starts[i] = group_.invert(power_of_g(from + i * leg * table_.size()));
        });
        const auto walk = [&](std::size_t i, std::size_t part) {
            const std::uint64_t end = std::min(steps, (part + 1) * leg);
            Element x = group_.multiply(targets_[i], starts[part]);
            for (std::uint64_t step = part * leg; !look_up(i, x, from + step * table_.size());) {
                if (++step == end) break;
                x = group_.multiply(x, stride);
            }
            return end - part * leg;
        };
        // Short legs go several to a task, to hide the cost of handing it out and reporting it.
        const std::size_t legs = pending.size() * starts.size();
        const std::size_t run = divide_rounding_up(run_length, leg);
        const Microseconds each(step_cost().count() * static_cast<double>(run * leg));
        parallel_for(divide_rounding_up(legs, run), each, [&](std::size_t task) {
            std::uint64_t walked = 0;
            for (std::size_t n = task * run; n < std::min(legs, (task + 1) * run); ++n) {
                walked += walk(pending[n / starts.size()], n % starts.size());
            }
            progress.advance(walked);
        });
    }

    /// `x` is target i over g^offset. A logarithm is unique, so only one leg writes it.
    bool look_up(std::size_t i, const Element& x, std::uint64_t offset) {
        bool found = false;
        table_.find(group_.lookup_key(x), [&](std::uint32_t j) {
            if (!equal_vartime(group_, power_of_g(j), x)) return;
            logarithms_[i] = offset + j;
            found = true;
        });
        return found;
    }

    const G& group_;
    typename G::FixedBase generator_;
    const Elements<G>& targets_;
    SecretVector<std::uint64_t> logarithms_;
    BabySteps table_;
};

} // namespace pkx::tally
