#include "protocols/calc/new_rows.hpp"

namespace pkx::calc {
namespace {

/// So many are worked out in words, which is several times as fast as in integers of any size.
constexpr std::size_t limbs_in_word = 4;

/// The sum in each row, times `scale`, which makes every weight whole. `Number` holds any result.
template <class Number>
void evaluate_rows(const OutletSum& sum, const mpz_class& scale, const Lanes& outlets,
                   std::span<Number> out, const auto& from_integer, const auto& from_word) {
    std::ranges::fill(out, from_integer(mpz_class(sum.constant * scale)));
    for (const auto& [weight, outlet] : sum.multiples) {
        const Number factor = from_integer(mpz_class(weight * scale));
        for (std::size_t i = 0; i < out.size(); ++i)
            out[i] += factor * from_word(outlets[outlet][i]);
    }
}

void fill_lane(const OutletSum& sum, const mpz_class& scale, const Lanes& outlets, std::size_t rows,
               Words& lane) {
    lane.resize(rows);
    evaluate_rows<Word>(sum, scale, outlets, lane, word_of, std::identity());
}

/// Leaves one limb of each number in `low`.
void carry(Words& low, Words& high) {
    high.resize(low.size());
    for (std::size_t i = 0; i < low.size(); ++i) {
        high[i] = static_cast<SignedWord>(low[i]) / limb_base;
        low[i] -= high[i] * limb_base;
    }
}

void fill_limbs(const OutletSum& sum, const Column& column, const Lanes& outlets, std::size_t rows,
                std::span<Words> limbs) {
    const mpz_class scale = power_of_ten(column.decimals);
    if (limbs.size() <= limbs_in_word) {
        fill_lane(sum, scale, outlets, rows, limbs[0]);
        for (std::size_t i = 1; i < limbs.size(); ++i) carry(limbs[i - 1], limbs[i]);
        return;
    }
    std::vector<mpz_class> numbers(rows);
    evaluate_rows<mpz_class>(sum, scale, outlets, numbers, std::identity(), integer_of);
    for (Words& limb : limbs) limb.clear();
    for (const mpz_class& number : numbers) column.split(number, limbs);
}

} // namespace

void NewRows::add_rows(std::size_t table, std::size_t rows, const Lanes& outlets) {
    std::span<Words> lanes = lanes_;
    auto plan = plan_.table_plans[table].new_columns.begin();
    for (const Column& column : plan_.new_table.columns) {
        fill_limbs(plan->value, column, outlets, rows, lanes.first(column.limbs));
        if (column.has_missing) {
            fill_lane(plan->presence, 1, outlets, rows, lanes[column.presence_lane()]);
        }
        lanes = lanes.subspan(column.lanes());
        ++plan;
    }
    out_.write(lanes_);
}

} // namespace pkx::calc
