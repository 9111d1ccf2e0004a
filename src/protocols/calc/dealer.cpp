#include "protocols/calc/dealer.hpp"

namespace pkx::calc {

void Dealer::begin_table(std::size_t table, const Circuit& circuit) {
    masks_ = std::vector<Words>(circuit.gates.size());
    corrections_.assign(circuit.outlets.size(), 0);
    Collector::begin_table(table, circuit);
}

Words Dealer::dealt_choices() const {
    const Words& choices = secrets().choices;
    Words shares = of_transformation_.choices(slice().table, choices.size());
    map_words(shares, std::minus(), choices, shares);
    return shares;
}

void Dealer::prepare(std::span<const Wire> factors) {
    for (const Wire wire : factors) {
        Words& mask = masks_[wire];
        of_calculation_.masks(wire, slice(), mask);
        of_transformation_.masks(wire, slice(), scratch_);
        map_words(mask, std::plus(), mask, scratch_);
    }
}

void Dealer::multiply(Wire out, Wire a, Wire b) {
    of_transformation_.products(out, slice(), scratch_);
    const auto correction = [](Word x, Word y, Word share) { return x * y - share; };
    map_words(scratch_, correction, masks_[a], masks_[b], scratch_);
    calculation().send(Message::corrections, bytes_of(scratch_));
}

void Dealer::select(Wire out, std::span<const Wire> operands, std::size_t first_choice) {
    of_transformation_.products(out, slice(), scratch_);
    map_words(scratch_, std::negate(), scratch_);
    for (const Wire wire : operands) {
        add_multiples(scratch_, secrets().choices[first_choice++], masks_[wire]);
    }
    calculation().send(Message::corrections, bytes_of(scratch_));
}

void Dealer::add_products_to_sum(std::size_t outlet, Wire a, Wire b) {
    corrections_[outlet] += sum_words(std::multiplies(), masks_[a], masks_[b]);
}

void Dealer::send_last_message() {
    map_words(corrections_, std::minus(), corrections_,
              of_transformation_.totals(slice().table, corrections_.size()));
    calculation().send(Message::corrections, bytes_of(corrections_));
}

} // namespace pkx::calc
