#pragma once

#include "protocols/calc/evaluator.hpp"
#include "protocols/calc/plan.hpp"
#include "protocols/calc/table_groups.hpp"

namespace pkx::calc {

/// The owner's part at its least. It opens no result until the MACs of all the rows behind it are
/// verified, for even the verdict that a result is impossible would tell a forger something.
class Collector : public Party {
public:
    struct Setting {
        const Plan& plan;
        const SecretKey& key;
        const FileKey& result_key;
        Channel& calculation;
        OutletSink& sink;
    };

    explicit Collector(const Setting& setting);

    void load(Wire /*out*/, std::size_t /*lane*/) override {}
    void set(Wire /*out*/, Word /*k*/) override {}
    void add(Wire /*out*/, Wire /*a*/, Wire /*b*/) override {}
    void scale(Wire /*out*/, Wire /*a*/, Word /*k*/) override {}
    void prepare(std::span<const Wire> /*factors*/) override {}
    void multiply(Wire /*out*/, Wire /*a*/, Wire /*b*/) override {}
    void select(Wire /*out*/, std::span<const Wire> /*operands*/,
                std::size_t /*first_choice*/) override {}
    void add_to_sum(std::size_t /*outlet*/, Wire /*a*/) override {}
    void add_products_to_sum(std::size_t /*outlet*/, Wire /*a*/, Wire /*b*/) override {}

    void begin_table(std::size_t table, const Circuit& circuit) override;
    void begin(const Slice& slice) override;
    void emit(std::size_t outlet, Wire a) override;
    void end_table() override;

protected:
    /// What the calculation server gets of the choices.
    [[nodiscard]] virtual Words dealt_choices() const { return secrets().choices; }
    /// The calculation server waits for it, so it never leaves while the owner is still sending.
    virtual void send_last_message() { calculation_.send(Message::done, {}); }

    [[nodiscard]] const Slice& slice() const { return slice_; }
    [[nodiscard]] const CircuitSecrets& secrets() const {
        return plan_.table_plans[slice_.table].secrets;
    }
    [[nodiscard]] Channel& calculation() const { return calculation_; }

private:
    void authenticate_slice();
    /// Left until the next slice begins, so that the owner's work on one runs beside the servers'.
    void end_slice();
    void receive(std::size_t lane, std::uint64_t first_row, std::size_t count, Words& values);
    void require_possible(std::size_t outlet, std::span<const Word> values) const;

    const Plan& plan_;
    Channel& calculation_;
    OutletSink& sink_;
    std::size_t cell_size_;
    CellOpener opener_;
    std::unique_ptr<TagVerifier> verifier_;
    Slice slice_;
    Lanes outlets_;
};

} // namespace pkx::calc
