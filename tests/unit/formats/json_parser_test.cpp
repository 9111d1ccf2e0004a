#include "formats/base64.hpp"
#include "formats/json_parser.hpp"
#include "support/test.hpp"

#include <nlohmann/json.hpp>

namespace pkx::test {

TEST_CASE("what the parser skips changes neither its verdict nor its result") {
    const std::string original = R"({"a  b" :  ["\\",  "\"  \\\"", {"bulk": "AAAA"}, 12.5e3, null],
        "bulk"  : "QUJD",  "": ""})";
    constexpr std::string_view letters = "\"\"\\\\  \n:,A1{}[]";
    const IsBulk is_bulk = [](std::string_view name, std::size_t) { return name == "bulk"; };
    Rng rng = seeded(1);
    std::size_t taken = 0;
    for (int trial = 0; trial < 3000; ++trial) {
        std::string text = original;
        for (int change = 0; change < trial % 3; ++change) {
            text.replace(rng.u64() % text.size(), rng.u64() % 2, rng.u64() % 3,
                         letters[rng.u64() % letters.size()]);
        }
        CAPTURE(text);
        const Json expected = Json::parse(text, nullptr, false);
        BulkMembers bulk;
        Json found;
        const auto fault = fault_of([&] { found = parse_json(text, is_bulk, bulk); });
        REQUIRE(fault.has_value() == expected.is_discarded());
        if (fault) continue;
        for (const auto& [name, bytes] : bulk) found[name] = Base64{false}.encode(bytes.view());
        taken += bulk.size();
        REQUIRE(found.dump() == expected.dump());
    }
    CHECK(taken > 1000);
}

TEST_CASE("a value is fit to write exactly if its text can be read") {
    const auto verdict = [](const Json& value) {
        const auto fault = fault_of([&] { require_json_limits(value); });
        CHECK(fault == fault_of([&] { (void)parse_json(value.dump()); }));
        return !fault;
    };
    CHECK(verdict(Json(most_json_records - 1, Json::array())));
    CHECK_FALSE(verdict(Json(most_json_records, Json::array())));
    CHECK(verdict(Json(256 * KiB, Json(0))));
    CHECK_FALSE(verdict(Json(256 * KiB + 1, Json(0))));
}

} // namespace pkx::test
