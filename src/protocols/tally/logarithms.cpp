#include "protocols/tally/logarithms.hpp"

#include <cmath>

namespace pkx::tally {

void BabySteps::grow(std::size_t size, Microseconds each,
                     const std::function<void(std::size_t, std::span<std::uint64_t>)>& fill) {
    constexpr std::size_t run = 512;
    const std::size_t known = keys_.size();
    if (size <= known) return;
    keys_.resize(size);
    parallel_for(divide_rounding_up(size - known, run), Microseconds(each.count() * run),
                 [&](std::size_t i) {
                     const std::size_t first = known + i * run;
                     fill(first, std::span(keys_).subspan(first, std::min(run, size - first)));
                 });
    slots_.assign(std::bit_ceil(2 * size), vacant);
    for (std::uint32_t j = 0; j < size; ++j) {
        std::size_t at = home(keys_[j]);
        while (slots_[at] != vacant) at = next(at);
        slots_[at] = j;
    }
}

Schedule::Schedule(std::size_t targets, std::uint64_t largest)
    : largest_(largest), work_(std::max<std::size_t>(64, targets / 4)) {}

Schedule::Round Schedule::next(std::size_t pending) {
    const std::uint64_t left = largest_ - searched_ + 1;
    const auto balanced = static_cast<std::uint64_t>(
        std::sqrt(static_cast<double>(pending) * static_cast<double>(left)));
    table_size_ = std::max<std::size_t>(
        table_size_, std::min<std::uint64_t>({work_, balanced, left, BabySteps::most}));
    const Round round{
        table_size_, searched_,
        std::min(divide_rounding_up(work_, pending), divide_rounding_up(left, table_size_))};
    searched_ += round.giant_steps * table_size_;
    giant_steps_ += round.giant_steps * pending;
    work_ *= 2;
    return round;
}

std::uint64_t Schedule::most_steps(std::size_t pending) const {
    Schedule rest = *this;
    while (!rest.is_over()) (void)rest.next(pending);
    return rest.table_size_ + rest.giant_steps_;
}

} // namespace pkx::tally
