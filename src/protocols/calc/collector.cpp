#include "protocols/calc/collector.hpp"

namespace pkx::calc {

Collector::Collector(const Setting& setting)
    : plan_(setting.plan), calculation_(setting.calculation), sink_(setting.sink),
      cell_size_(cell_size(setting.key.scheme())), opener_(setting.key, setting.result_key) {}

void Collector::begin_table(std::size_t table, const Circuit& circuit) {
    const NamedTable& named = plan_.tables[table];
    verifier_ = std::make_unique<TagVerifier>(named.head(), named.key(), circuit.lanes());
    slice_ = {table};
    outlets_.assign(circuit.outlets.size(), {});
    if (circuit.choices() != 0) calculation_.send(Message::choices, bytes_of(dealt_choices()));
}

void Collector::begin(const Slice& slice) {
    if (slice.first_row != 0) end_slice();
    slice_ = slice;
}

void Collector::emit(std::size_t outlet, Wire /*a*/) {
    receive(outlet, slice_.position, slice_.rows, outlets_[outlet]);
    require_possible(outlet, outlets_[outlet]);
}

void Collector::end_table() {
    end_slice();
    send_last_message();
    Words totals;
    receive(totals_lane(slice_.table), 0, outlets_.size(), totals);
    for (std::size_t i = 0; i < totals.size(); ++i) require_possible(i, {&totals[i], 1});
    sink_.add_totals(slice_.table, totals);
}

void Collector::authenticate_slice() {
    const std::size_t due = verifier_->bytes_due(slice_.first_row + slice_.rows);
    if (due == 0) return;
    const ByteView tags = calculation_.receive(Message::tags, due);
    concerning(plan_.tables[slice_.table].name(), [&] { verifier_->verify(tags); });
}

void Collector::end_slice() {
    authenticate_slice();
    sink_.add_rows(slice_.table, slice_.rows, outlets_);
}

void Collector::receive(std::size_t lane, std::uint64_t first_row, std::size_t count,
                        Words& values) {
    authenticate_slice();
    opener_.open(lane, first_row, calculation_.receive(Message::results, count * cell_size_),
                 values);
}

/// Shares that went wrong by accident add up to a random word, which is seldom in range.
void Collector::require_possible(std::size_t outlet, std::span<const Word> values) const {
    const Word bound = secrets().outlet_bounds[outlet];
    for (const Word value : values) {
        if (value + bound > 2 * bound) throw calculation_.malformed("an impossible result");
    }
}

} // namespace pkx::calc
