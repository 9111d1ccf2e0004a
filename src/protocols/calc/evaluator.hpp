// The one walk through a request. Every party takes it, in step with the others, and each protocol
// says what a step means for that party.
#pragma once

#include "protocols/calc/channel.hpp"
#include "protocols/calc/request.hpp"

namespace pkx::calc {

/// Rows that are evaluated together. They lie within one table.
struct Slice {
    std::size_t table = 0;
    std::uint64_t first_row = 0; ///< in that table
    std::uint64_t position = 0;  ///< of that row, counted through all the tables
    std::size_t rows = 0;
};

/// The lane of the results in which a table's totals return. Those below it are outlets of rows.
constexpr std::size_t totals_lane(std::size_t table) {
    return (std::size_t{1} << 32) + table;
}

/// Each step acts on every row of the current slice. `out` is never an operand.
class Party {
public:
    virtual ~Party() = default;

    virtual void begin_table(std::size_t table, const Circuit& circuit) = 0;
    virtual void begin(const Slice& slice) = 0;
    virtual void load(Wire out, std::size_t lane) = 0;
    virtual void set(Wire out, Word k) = 0;
    virtual void add(Wire out, Wire a, Wire b) = 0;
    virtual void scale(Wire out, Wire a, Word k) = 0;
    /// Announces the factors of one depth, all at once, before any product uses them.
    virtual void prepare(std::span<const Wire> factors) = 0;
    virtual void multiply(Wire out, Wire a, Wire b) = 0;
    /// The operands are factors, and their choices start at `first_choice` among the table's.
    virtual void select(Wire out, std::span<const Wire> operands, std::size_t first_choice) = 0;

    virtual void add_to_sum(std::size_t outlet, Wire a) = 0;
    virtual void add_products_to_sum(std::size_t outlet, Wire a, Wire b) = 0;
    virtual void emit(std::size_t outlet, Wire a) = 0;
    /// Delivers one number for each outlet, which is 0 for one of rows.
    virtual void end_table() = 0;
    virtual void finish() {}
};

/// `waiting` is the channel, if any, whose other end must hear that the work goes on.
void evaluate(const Scheme& scheme, const Request& request, Party& party, Channel* waiting);

} // namespace pkx::calc
