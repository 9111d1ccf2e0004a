#pragma once

#include "protocols/calc/collector.hpp"
#include "protocols/calc/triples.hpp"

namespace pkx::calc {

/// The owner's part in the default protocol. It knows both servers' masks, and sends what makes
/// their shares of each product of masks add up.
class Dealer final : public Collector {
public:
    Dealer(const Setting& setting, Seed calculation_seed, Seed transformation_seed)
        : Collector(setting), of_calculation_(std::move(calculation_seed)),
          of_transformation_(std::move(transformation_seed)) {}

    void begin_table(std::size_t table, const Circuit& circuit) override;
    void prepare(std::span<const Wire> factors) override;
    void multiply(Wire out, Wire a, Wire b) override;
    void select(Wire out, std::span<const Wire> operands, std::size_t first_choice) override;
    void add_products_to_sum(std::size_t outlet, Wire a, Wire b) override;

private:
    [[nodiscard]] Words dealt_choices() const override;
    void send_last_message() override;

    Triples of_calculation_;
    Triples of_transformation_;
    std::vector<Words> masks_;
    Words corrections_;
    Words scratch_;
};

} // namespace pkx::calc
