#include "cli/bench/cases.hpp"

#include "schemes/elgamal/keys.hpp"

namespace pkx::cli {
namespace {

/// A random element x = g^a, and an exponent k of the kind that decapsulation uses.
struct TorusState {
    explicit TorusState(const Torus& torus) : group(torus) {}

    void exponentiate() { result = group.power(x, k); }
    void compress() { group.encode(x, bytes); }
    void decompress() { result = group.decode(bytes); }

    [[nodiscard]] bool result_is(const Torus::Element& expected) const {
        return result && ct::declassify(group.equal(*result, expected)); // it protects nothing
    }
    bool is_shared_secret() { return result_is(group.power(group.power(group.generator(), k), a)); }
    bool is_x() { return result_is(x); }
    bool round_trips() {
        decompress();
        return is_x();
    }

    const Torus& group;
    Rng rng = Rng::system();
    Torus::Exponent a = group.random_exponent(rng);
    Torus::Exponent k = group.random_exponent(rng);
    Torus::Element x = group.power(group.generator(), a);
    Bytes bytes = encoded(group, x);
    std::optional<Torus::Element> result;
};

} // namespace

std::vector<Case> torus_cases(const Scheme& scheme) {
    if (!scheme.info().serves(Use::tally)) return {};
    const elgamal::AnyGroup any = elgamal::group_of(scheme);
    if (!std::holds_alternative<const Torus*>(any)) return {};
    const Torus& group = *std::get<const Torus*>(any);
    const auto timing = [&](const char* op, void (TorusState::*run)(),
                            bool (TorusState::*check)()) {
        return Case{subject_of(scheme.info(), op, group.encoded_size()), [=, &group] {
                        return trial_on(std::make_shared<TorusState>(group), run, check);
                    }};
    };
    return {timing("exp", &TorusState::exponentiate, &TorusState::is_shared_secret),
            timing("compress", &TorusState::compress, &TorusState::round_trips),
            timing("decompress", &TorusState::decompress, &TorusState::is_x)};
}

} // namespace pkx::cli
