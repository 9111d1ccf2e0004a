#include "protocols/calc/collector.hpp"

namespace pkx::calc {

Collector::Collector(const Plan& plan, const SecretKey& key, Channel& calculation, RowSink* rows)
    : plan_(plan), calculation_(calculation), cell_size_(cell_size(key.scheme())),
      opener_(key, open_header(calculation.receive(Message::result_header), Decapsulator(key))),
      rows_(rows), lanes_(plan.new_table.lanes()) {}

void Collector::emit(std::size_t outlet, Wire /*a*/) {
    receive(outlet, slice_.position, slice_.rows, lanes_[outlet]);
    require_possible(outlet, lanes_[outlet]);
    if (rows_ != nullptr && outlet + 1 == lanes_.size()) rows_->write(lanes_);
}

void Collector::finish() {
    send_last_message();
    const std::size_t outlets = plan_.outlet_bounds.size();
    receive(outlets, 0, outlets, sums_);
    for (std::size_t i = 0; i < outlets; ++i) require_possible(i, {&sums_[i], 1});
}

void Collector::receive(std::size_t lane, std::uint64_t first_row, std::size_t count,
                        Words& values) {
    opener_.open(lane, first_row, calculation_.receive(Message::results, count * cell_size_),
                 values);
}

/// Shares that went wrong by accident add up to a random word, which is seldom in range.
void Collector::require_possible(std::size_t outlet, std::span<const Word> values) const {
    const Word bound = word_of(plan_.outlet_bounds[outlet]);
    for (const Word value : values) {
        if (value + bound > 2 * bound) throw calculation_.malformed("an impossible result");
    }
}

} // namespace pkx::calc
