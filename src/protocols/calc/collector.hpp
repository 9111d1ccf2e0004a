#pragma once

#include "protocols/calc/evaluator.hpp"
#include "protocols/calc/plan.hpp"

namespace pkx::calc {

/// The owner's part at its least: it takes in the results, and checks that they are possible.
class Collector : public Party {
public:
    Collector(const Plan& plan, const SecretKey& key, Channel& calculation, RowSink* rows);

    [[nodiscard]] const Words& sums() const { return sums_; }

    void begin(const Slice& slice) override { slice_ = slice; }
    void load(Wire /*out*/, std::size_t /*lane*/) override {}
    void set(Wire /*out*/, Word /*k*/) override {}
    void add(Wire /*out*/, Wire /*a*/, Wire /*b*/) override {}
    void scale(Wire /*out*/, Wire /*a*/, Word /*k*/) override {}
    void prepare(std::span<const Wire> /*factors*/) override {}
    void multiply(Wire /*out*/, Wire /*a*/, Wire /*b*/) override {}
    void add_to_sum(std::size_t /*outlet*/, Wire /*a*/) override {}
    void add_products_to_sum(std::size_t /*outlet*/, Wire /*a*/, Wire /*b*/) override {}

    void emit(std::size_t outlet, Wire a) override;
    void finish() override;

protected:
    /// The calculation server waits for it, so it never leaves while the owner is still sending.
    virtual void send_last_message() { calculation_.send(Message::done, {}); }

    [[nodiscard]] const Slice& slice() const { return slice_; }
    [[nodiscard]] Channel& calculation() const { return calculation_; }

private:
    void receive(std::size_t lane, std::uint64_t first_row, std::size_t count, Words& values);
    void require_possible(std::size_t outlet, std::span<const Word> values) const;

    const Plan& plan_;
    Channel& calculation_;
    std::size_t cell_size_;
    CellOpener opener_;
    RowSink* rows_;
    Slice slice_;
    Lanes lanes_;
    Words sums_;
};

} // namespace pkx::calc
