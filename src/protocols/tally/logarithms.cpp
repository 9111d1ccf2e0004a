#include "protocols/tally/logarithms.hpp"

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

} // namespace pkx::tally
