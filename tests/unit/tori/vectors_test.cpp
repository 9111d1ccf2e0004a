// Known answers from an independent model of the paper.
#include "schemes/elgamal/signature.hpp"
#include "support.hpp"

#include <nlohmann/json.hpp>

#include <fstream>

namespace pkx::test {
namespace {

using nlohmann::json;

const json& vectors() {
    static const json all = json::parse(std::ifstream(PKX_TEST_DATA "/torus-vectors.json"));
    return all;
}

mpz_class integer(const json& text) {
    return mpz_class(text.get<std::string>());
}

Integers integers(const json& list) {
    Integers values;
    for (const json& text : list) values.push_back(integer(text));
    return values;
}

struct Set {
    explicit Set(const json& set_data)
        : data(set_data),
          group(data["name"] == "toy" ? toy_t30()
                                      : find_torus(data["name"].get<std::string>()).value()),
          tower(group.parameters().q, tower::shape_for(group.parameters().q, 5)), theta(tower) {}

    [[nodiscard]] Element g_to(const mpz_class& exponent) const {
        return power(group, group.generator(), scalar_of(group, exponent));
    }
    [[nodiscard]] Element element(const json& list) const {
        return element_of(tower, integers(list));
    }

    const json& data;
    Torus group;
    Tower tower;
    tower::Theta theta;
};

void for_each_set(const std::function<void(const Set&)>& check) {
    REQUIRE(vectors()["sets"].size() == 4);
    for (const Backend backend : tower_backends()) {
        const ScopedSettings scope(backend);
        for (const json& data : vectors()["sets"]) {
            INFO(data["name"] << " on " << name_of(backend));
            check(Set(data));
        }
    }
}

} // namespace

TEST_CASE("the fields match the vectors") {
    for_each_set([](const Set& set) {
        const Tower& tower = set.tower;
        const json& f5 = set.data["f5"];
        const auto product = tower.multiply(set.element(f5["a"]), set.element(f5["b"]));
        CHECK(same(tower, product, set.element(f5["ab"])));
        CHECK(same(tower, tower.frobenius(set.element(f5["a"]), 1), set.element(f5["a_frob"])));

        // rho divides c1 = 1 by 1 - c0 = a, and c2 = 0 likewise.
        Integers coordinates(10, tower.q() - 1);
        Integers inverse(10);
        for (std::size_t i = 0; i < 5; ++i) {
            coordinates[i] -= integer(f5["a"][i]);
            inverse[2 * i] = integer(f5["a_inv"][i]);
        }
        CHECK(rho_of(tower, element_of(tower, coordinates)) == inverse);

        const json& f30 = set.data["f30"];
        const Element a = set.element(f30["a"]);
        CHECK(coordinates_of(tower, tower.multiply(a, set.group.generator())) ==
              integers(f30["a_times_g"]));
        CHECK(coordinates_of(tower, tower.frobenius(a, 1)) == integers(f30["a_frob"]));
    });
}

TEST_CASE("generators and their compressed powers match the vectors") {
    for_each_set([](const Set& set) {
        CHECK(set.group.parameters().l == integer(set.data["l"]));
        CHECK(coordinates_of(set.tower, set.group.generator()) == integers(set.data["g"]));
        for (const json& item : set.data["powers"]) {
            const Element x = set.g_to(integer(item["e"]));
            const Bytes bytes = packed(set.tower, integers(item["rho"]));
            CHECK(encoded(set.group, x) == bytes);
            CHECK(same(set.group, set.group.decode(bytes).value(), x));
        }
    });
    for (const json& data : vectors()["t6_sets"]) {
        const mpz_class q = integer(data["q"]);
        const Torus group(find_torus("t6-q" + std::to_string(tower::bit_length(q))).value());
        const Tower tower(q, tower::shape_for(q, 1));
        CHECK(group.parameters().l == integer(data["l"]));
        CHECK(rho_of(tower, group.generator()) == integers(data["rho_g"]));
        CHECK(rho_of(tower, power(group, group.generator(), scalar_of(group, 3))) ==
              integers(data["rho_g_cubed"]));
    }
}

TEST_CASE("psi over F_q and theta match the vectors") {
    for_each_set([](const Set& set) {
        const Tower small(set.tower.q(), tower::shape_for(set.tower.q(), 1));
        const json& t6 = set.data["t6"];
        const Element y = small.psi(symbols_of(small, integers(t6["v"])).at(0)).value();
        CHECK(coordinates_of(small, y) == integers(t6["psi"]));
        CHECK(same(small, plain_power(small, element_of(small, integers(t6["fifth_root"])), 5), y));

        for (const json& item : set.data["theta"]) {
            const Element x = set.g_to(integer(item["e"]));
            const bool flag = item["flag"] == "1";
            Symbols out(set.tower.modulus(), 10);
            Symbols v = symbols_of(set.tower, integers(item["v"]));
            CHECK(set.theta.compress(out.at(0), x, v.at(0)) == flag);
            CHECK(integers_of(out) == integers(item["T"]));
            v = Symbols(set.tower.modulus(), 2);
            CHECK(same(set.group, set.theta.decompress(v.at(0), out.at(0), flag).value(), x));
            CHECK(integers_of(v) == integers(item["v"]));
        }
    });
}

TEST_CASE("chains match the vectors") {
    for_each_set([](const Set& set) {
        for (const json& item : set.data["chains"]) {
            const auto chaining = static_cast<tower::Chaining>(integer(item["fan"]).get_ui());
            std::vector<Element> elements;
            std::vector<std::uint32_t> flagged;
            for (std::uint32_t i = 0; i < item["e"].size(); ++i) {
                elements.push_back(set.g_to(integer(item["e"][i])));
                if (item["flags"][i] == "1") flagged.push_back(i);
            }
            const tower::Chain chain = set.theta.chain(elements, chaining);
            CHECK(integers_of(chain.symbols) == integers(item["symbols"]));
            CHECK(chain.flagged == flagged);
            const std::vector<Element> back = set.theta.unchain(chain, chaining).value();
            REQUIRE(back.size() == elements.size());
            for (std::size_t i = 0; i < back.size(); ++i)
                CHECK(same(set.group, back[i], elements[i]));

            if (chaining != tower::Chaining::tree) continue;
            Bytes wire = packed(set.tower, integers(item["symbols"]));
            append(wire, bytes_of(flagged));
            CHECK(set.group.encode_list(elements) == wire);
        }
    });
}

TEST_CASE("the paper's 18-symbol ciphertext matches the vectors") {
    for_each_set([](const Set& set) {
        const json& item = set.data["elgamal"];
        const mpz_class k = integer(item["k"]);
        const Element e =
            set.g_to((integer(item["M"]) + integer(item["a"]) * k) % set.group.parameters().l);
        Symbols symbols = symbols_of(set.tower, Integers(18));
        Symbols d = symbols_of(set.tower, rho_of(set.tower, set.g_to(k)));
        std::copy(d.at(0), d.at(8), symbols.at(0));
        CHECK_FALSE(set.theta.compress(symbols.at(8), e, d.at(8)));
        CHECK(integers_of(symbols) == integers(item["symbols"]));
    });
}

TEST_CASE("signatures match the vectors") {
    for_each_set([](const Set& set) {
        const json& item = set.data["signature"];
        const auto scalar = [&](const char* name) {
            return scalar_of(set.group, integer(item[name]));
        };
        const Element d = set.g_to(integer(item["k"]));
        Rng rng = seeded(1);
        const Scalar e = elgamal::response(set.group.scalars(), {scalar("hM"), scalar("hd")},
                                           scalar("a"), scalar("k"), rng);
        Bytes expected = packed(set.tower, integers(item["T"]));
        expected.resize(set.group.pair_size());
        tower::write_integer(MutableByteView(expected).subspan(set.group.encoded_size()),
                             integer(item["e2"]));
        Bytes signature(set.group.pair_size());
        CHECK(set.group.encode_pair(d, e, signature));
        CHECK(signature == expected);
        const auto pair = set.group.decode_pair(expected).value();
        CHECK(same(set.group, pair.first, d));
        CHECK(tower::integer_of(pair.second) == tower::integer_of(e));
    });
}

TEST_CASE("every bad encoding in the vectors is refused") {
    for_each_set([](const Set& set) {
        for (const json& item : set.data["reject_theta_inv"]) {
            INFO(item["why"]);
            // Each is refused by theta's inverse or by the subgroup test, before any seed is seen.
            const Bytes bytes = packed(set.tower, integers(item["T"]));
            const auto symbols = Symbols::unpack_vartime(set.tower.modulus(), bytes, 10);
            Symbols v(set.tower.modulus(), 2);
            const auto x = symbols
                               ? set.theta.decompress(v.at(0), symbols->at(0), item["flag"] == "1")
                               : std::nullopt;
            if (!x) continue;
            CHECK(item["why"].get<std::string>().starts_with("x of order"));
            CHECK_FALSE(set.group.decode(encoded(set.group, *x)));
            CHECK_FALSE(set.group.decode_list(set.group.encode_list({&*x, 1}), 1));
            Bytes pair = bytes;
            pair.resize(set.group.pair_size());
            CHECK_FALSE(set.group.decode_pair(pair));
        }
        for (const json& item : set.data["reject_element"]) {
            INFO(item["why"]);
            CHECK_FALSE(set.group.decode(encoded(set.group, set.element(item["x"]))));
        }
    });
}

TEST_CASE("the twelve rows of the paper's tables are named sets") {
    REQUIRE(vectors()["rows"].size() == 12);
    for (const json& row : vectors()["rows"]) {
        const TorusParameters set = t30_parameters(integer(row["q"]), integer(row["l"]));
        CHECK(set.name.starts_with("t30-q"));
        const Torus group(set);
        const Tower tower(set.q, tower::shape_for(set.q, 5));
        const auto digits = tower::Digits::of_vartime(integers(row["short"]));
        CHECK(same(group, group.power(group.generator(), digits), group.identity()));
        CHECK(group.decode(encoded(group, group.generator())));
    }
}

} // namespace pkx::test
