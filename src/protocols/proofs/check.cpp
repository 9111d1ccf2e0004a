#include "protocols/proofs/check.hpp"

#include "groups/ristretto255.hpp"
#include "groups/torus.hpp"
#include "protocols/proofs/context.hpp"

namespace pkx::proofs {
namespace {

template <ProtocolGroup G>
typename G::Element product_of_checks(const G& group, std::span<const Check<G>> checks) {
    std::size_t count = 0;
    for (const Check<G>& check : checks) count += check.exponents.size();
    Product<typename G::Element> powers;
    powers.reserve(count);
    for (const Check<G>& check : checks) {
        auto exponent = check.exponents.begin();
        for (const auto* base : check.borrowed) powers.push_back({*base, *exponent++});
        for (const auto& base : check.bases) powers.push_back({base, *exponent++});
    }
    return product_vartime(group, powers);
}

} // namespace

Scalar random_weight(const ScalarField& field, Rng& rng) {
    Challenge weight;
    rng.fill(weight);
    return field.reduce(weight);
}

template <ProtocolGroup G>
std::vector<std::size_t> failures_vartime(const G& group, const std::vector<Check<G>>& checks) {
    struct Part {
        std::size_t first;
        std::size_t count;
        typename G::Element product;
    };
    std::vector<std::size_t> failures;
    std::vector<Part> parts{{0, checks.size(), product_of_checks<G>(group, checks)}};
    while (!parts.empty()) {
        const Part part = std::move(parts.back());
        parts.pop_back();
        if (equal_vartime(group, part.product, group.identity())) continue;
        if (part.count == 1) {
            failures.push_back(part.first);
            continue;
        }
        // The second half's product follows from the first's.
        const std::size_t half = part.count / 2;
        auto front = product_of_checks<G>(group, std::span(checks).subspan(part.first, half));
        parts.push_back({part.first + half, part.count - half,
                         group.multiply(part.product, group.invert(front))});
        parts.push_back({part.first, half, std::move(front)});
    }
    return failures;
}

template std::vector<std::size_t> failures_vartime(const Ristretto255&,
                                                   const std::vector<Check<Ristretto255>>&);
template std::vector<std::size_t> failures_vartime(const Torus&, const std::vector<Check<Torus>>&);

} // namespace pkx::proofs
