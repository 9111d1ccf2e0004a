// New parameter sets.
#include "groups/torus_search.hpp"
#include "support.hpp"

namespace pkx::test {
namespace {

TorusParameters search(std::size_t q_bits, std::optional<std::size_t> l_bits = std::nullopt) {
    Rng rng = seeded(1);
    return search_t30(q_bits, l_bits, rng, Progress::ignored());
}

void check_works(const TorusParameters& set) {
    CHECK(set.q % 99 == 29);
    CHECK(find_torus(set.name).value().l == set.l);
    const Torus group(set);
    const Tower tower(set.q, tower::shape_for(set.q, 5));
    Rng rng = seeded(2);
    const mpz_class exponent = random_below(rng, set.l);
    const std::vector<Element> list{plain_power(tower, group.generator(), exponent)};
    CHECK(same(group, power(group, group.generator(), scalar_of(group, exponent)), list[0]));
    CHECK(same(group, group.decode_list(group.encode_list(list), 1).value()[0], list[0]));
}

} // namespace

TEST_CASE("the paper's search gives a subgroup of the size asked for") {
    const TorusParameters set = search(32);
    CHECK(tower::bit_length(set.q) == 32);
    CHECK(tower::bit_length(set.l) >= 160);
    CHECK(tower::bit_length(set.l) <= 170);
    check_works(set);

    const TorusParameters chosen = search(56, 352);
    CHECK(tower::bit_length(chosen.l) >= 352);
    CHECK(tower::bit_length(chosen.l) <= 374);
    check_works(chosen);
}

TEST_CASE("other sizes of q get a torus of prime order") {
    const std::size_t bits = GENERATE(20, 41, 160, 256);
    const TorusParameters set = search(bits);
    CHECK(tower::bit_length(set.q) == bits);
    CHECK(set.l == torus_order(30, set.q));
    check_works(set);
}

TEST_CASE("a search does not depend on the threads") {
    const std::string name = search(32).name;
    const ScopedSettings scope(backend(), thread_count() == 1 ? 3 : 1);
    CHECK(search(32).name == name);
}

TEST_CASE("sizes out of reach are refused") {
    CHECK(fault_of([] { search(19); }) == Fault::usage);
    CHECK(fault_of([] { search(257); }) == Fault::usage);
    CHECK(fault_of([] { search(24, 120); }) == Fault::usage);
    CHECK(fault_of([] { search(32, 99); }) == Fault::usage);
    CHECK(fault_of([] { search(32, 217); }) == Fault::usage);
    CHECK(fault_of([] { search(128, 256); }) == Fault::usage);
}

} // namespace pkx::test
