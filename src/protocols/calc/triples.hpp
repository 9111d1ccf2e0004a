// What the three parties of the default protocol derive from the two servers' seeds.
#pragma once

#include "protocols/calc/evaluator.hpp"

namespace pkx::calc {

/// Sets out[i] to combine(in[i]...). Lengths are checked once, not in every row.
void map_words(std::span<Word> out, auto combine, const auto&... in) {
    [&](const auto*... words) {
        for (std::size_t i = 0; i < out.size(); ++i) out[i] = combine(words[i]...);
    }(std::span(in).first(out.size()).data()...);
}

/// The sum of combine(first[i], in[i]...).
Word sum_words(auto combine, const Words& first, const auto&... in) {
    return [&, size = first.size()](const auto*... words) {
        Word sum = 0;
        for (std::size_t i = 0; i < size; ++i) sum += combine(words[i]...);
        return sum;
    }(first.data(), std::span(in).first(first.size()).data()...);
}

/// Adds `factor` times each word to `to`.
inline void add_multiples(Words& to, Word factor, const Words& words) {
    map_words(
        to, [factor](Word sum, Word word) { return sum + factor * word; }, to, words);
}

/// One server's half of the triples, for any row.
class Triples {
public:
    explicit Triples(Seed seed) : stream_(std::move(seed)) {}

    /// Its share of a factor's mask. A wire has one mask and is opened once, however many products
    /// it enters.
    void masks(Wire wire, const Slice& slice, Words& out) const { fill(0, wire, slice, out); }

    // The rest are the transformation server's shares of what only the owner knows. The owner sends
    // the calculation server the other share.

    /// Of the product of two masks, or of the chosen masks' sum.
    void products(Wire wire, const Slice& slice, Words& out) const { fill(1, wire, slice, out); }
    /// Of each outlet's whole sum of such products.
    [[nodiscard]] Words totals(std::size_t table, std::size_t count) const {
        return first_words(2, table, count);
    }
    [[nodiscard]] Words choices(std::size_t table, std::size_t count) const {
        return first_words(3, table, count);
    }

private:
    void fill(std::uint64_t kind, Wire wire, const Slice& slice, Words& out) const {
        out.resize(slice.rows);
        stream_.fill((kind << 32) + wire, slice.position, out);
    }

    [[nodiscard]] Words first_words(std::uint64_t kind, std::size_t table,
                                    std::size_t count) const {
        Words words(count);
        stream_.fill((kind << 32) + table, 0, words);
        return words;
    }

    Keystream stream_;
};

} // namespace pkx::calc
