// Groups, conditions and ranks: their results, and what the servers see of them.
#include "parties.hpp"

#include <set>

namespace pkx::test {
namespace {

using Entry = std::optional<int>;
/// The columns a, b and c, all with categories.
using Record = std::array<Entry, 3>;
using Records = std::vector<Record>;

StoredTable table_of(const KeyPair& keys, const Records& records, std::uint64_t seed) {
    Layout layout{records.size()};
    Dictionary dictionary(3);
    Lanes lanes;
    for (std::size_t c = 0; c < 3; ++c) {
        std::set<Entry> values;
        for (const Record& record : records) values.insert(record[c]);
        const bool has_missing = values.erase(std::nullopt) != 0;
        const auto add_lane = [&](const std::function<int(const Entry&)>& word) {
            lanes.emplace_back();
            for (const Record& record : records) lanes.back().push_back(word(record[c]));
        };
        add_lane([](const Entry& entry) { return entry.value_or(0); });
        if (has_missing) add_lane([](const Entry& entry) { return entry.has_value(); });
        for (const Entry& value : values) {
            add_lane([&](const Entry& entry) { return entry == value; });
            dictionary[c].push_back({std::to_string(*value), *value});
        }
        layout.columns.push_back({.name = {static_cast<char>('a' + c)},
                                  .has_missing = has_missing,
                                  .categories = static_cast<unsigned>(values.size())});
    }
    Rng rng = seeded(seed);
    return encrypted(keys, layout, lanes, rng, dictionary);
}

/// Ordered so that "and" is the least of two, and "or" the greatest.
enum Logic { no, unknown, yes };

struct Rule {
    std::string text;
    std::function<Logic(const Record&)> verdict;
};

class Chance {
public:
    explicit Chance(std::uint64_t seed) : rng_(seeded(seed)) {}

    int below(int bound) { return static_cast<int>(rng_.u64() % bound); }

    Records records(int most) {
        Records made(1 + below(most));
        for (std::size_t c = 0; c < 3; ++c) {
            const int least = below(3) - 2;
            const bool has_gaps = below(2) == 0;
            for (Record& record : made) {
                if (&record == made.data() || !has_gaps || below(4) != 0)
                    record[c] = least + below(4);
            }
        }
        return made;
    }

    Rule rule(int depth) {
        const int choice = depth == 0 ? 0 : below(4);
        if (choice == 0) return comparison();
        const Rule x = rule(depth - 1);
        if (choice == 1) {
            return {"not " + x.text, [=](const Record& r) { return Logic(yes - x.verdict(r)); }};
        }
        const Rule y = rule(depth - 1);
        return {
            '(' + x.text + (choice == 2 ? " and " : " OR ") + y.text + ')', [=](const Record& r) {
                return (choice == 2) == (x.verdict(r) < y.verdict(r)) ? x.verdict(r) : y.verdict(r);
            }};
    }

private:
    Rule comparison() {
        const int column = below(3);
        const int k = below(5) - 2;
        const std::size_t test = below(10);
        const std::string n = std::to_string(k);
        const std::array<std::string, 10> texts{"=" + n,
                                                " != " + n,
                                                "<" + n,
                                                " <= " + n,
                                                " > " + n,
                                                ">=" + n,
                                                " not in (3, " + n + ')',
                                                " between " + n + " and 1.5",
                                                " is missing",
                                                " is not missing"};
        return {static_cast<char>('a' + column) + texts.at(test), [=](const Record& record) {
                    const Entry& entry = record.at(column);
                    if (!entry && test < 8) return unknown;
                    const int v = entry.value_or(0);
                    const std::array holds{
                        v == k, v != k,           (v < k),          v <= k, (v > k),
                        v >= k, v != 3 && v != k, v >= k && v <= 1, !entry, entry.has_value()};
                    return holds.at(test) ? yes : no;
                }};
    }

    Rng rng_;
};

using Exact = std::optional<mpq_class>;

Exact quantile(std::vector<int> values, const mpq_class& fraction) {
    if (values.empty()) return std::nullopt;
    std::ranges::sort(values);
    const mpq_class place = fraction * (values.size() - 1);
    const std::size_t rank = mpz_class(place).get_ui();
    values.push_back(0);
    return values[rank] + (place - rank) * (values[rank + 1] - values[rank]);
}

/// In the order of the expressions in check_groups.
std::vector<Exact> expected_for(const Records& records, const Rule& inner) {
    std::vector<int> values;
    int products = 0;
    std::array<int, 3> verdicts{};
    for (const Record& record : records) {
        if (record[2]) values.push_back(*record[2]);
        products += record[0].value_or(0) * record[2].value_or(0);
        ++verdicts.at(inner.verdict(record));
    }
    const int decided = verdicts[yes] + verdicts[no];
    return {records.size(),
            values.size(),
            products,
            decided == 0 ? Exact() : Exact(mpq_class(verdicts[yes]) / decided),
            quantile(values, 0),
            quantile(values, {1, 2}),
            quantile(values, {7, 10}),
            quantile(values, 1)};
}

void check_groups(const KeyPair& keys, std::uint64_t seed, int most_rows) {
    Chance chance(seed);
    const Rule filter = chance.rule(2);
    const Rule inner = chance.rule(2);
    const std::size_t splits = seed % 4;
    INFO("seed " << seed << ": " << inner.text << " where " << filter.text);

    constexpr int gap = 99;
    std::map<std::vector<int>, Records> expected;
    if (splits == 0) expected[{}];
    std::vector<StoredTable> tables;
    for (int left = 1 + chance.below(3); left != 0; --left) {
        const Records records = chance.records(most_rows);
        tables.push_back(table_of(keys, records, 1000 + left));
        for (const Record& record : records) {
            std::vector<int> group;
            for (std::size_t c = 0; c < splits; ++c) group.push_back(record[c].value_or(gap));
            if (filter.verdict(record) == yes) expected[group].push_back(record);
        }
    }

    Parties parties{{"a", "b", "c"}, filter.text};
    parties.by.resize(splits);
    parties.run(keys.secret_key, tables,
                {"count()", "count(c)", "sum(a*c)", "mean(" + inner.text + ')', "min(c)",
                 "median(c)", "quantile(c, 0.7)", "max(c)"});
    REQUIRE(parties.groups.size() == expected.size());
    auto got = parties.groups.begin();
    for (const auto& [group, records] : expected) {
        std::vector<int> labels;
        for (const GroupValue& value : got->group)
            labels.push_back(value.label ? std::stoi(*value.label) : gap);
        std::vector<Exact> answers;
        for (const Answer& answer : got++->answers) answers.push_back(answer.exact);
        CHECK(labels == group);
        CHECK((answers == expected_for(records, inner)));
    }
}

} // namespace

TEST_CASE("groups, conditions and quantiles equal those in the clear") {
    const KeyPair keys = calc_keys();
    for (std::uint64_t seed = 0; seed < 120; ++seed) check_groups(keys, seed, 30);
    check_groups(keys, 121, 12'000); // many slices
    for (const std::uint64_t seed : {0, 1}) check_groups(calc_keys("calc:same-r-1024"), seed, 3);
}

TEST_CASE("the servers are asked the same whatever the groups' sizes and the constants") {
    const KeyPair keys = calc_keys();
    struct View {
        Bytes circuit;
        Bytes choices;
        std::vector<std::size_t> sizes;
    };
    const auto view_of = [&](const Records& records, const std::string& where, std::uint64_t seed) {
        Parties parties{{"a"}, where};
        parties.run(keys.secret_key, {table_of(keys, records, seed)}, {"mean(c)", "median(b)"},
                    seed);
        const Bytes message = parties.to_transformation.messages(Message::request).at(0);
        ByteWriter circuit;
        Request::decode(ByteView(message).subspan(sizeof(Digest))).tables[0].circuit.write(circuit);
        View view{to_bytes(circuit.view()), parties.from_owner.messages(Message::choices).at(0)};
        for (const Pipe* pipe :
             {&parties.from_owner, &parties.to_owner, &parties.from_transformation}) {
            for (const Message kind : {Message::openings, Message::corrections, Message::results}) {
                for (const Bytes& body : pipe->messages(kind)) view.sizes.push_back(body.size());
            }
        }
        return view;
    };
    const Records even{{0, 1, 5}, {1, 2, 6}, {0, 3, 5}, {1, 3, 6}};
    const Records uneven{{7, 9, 1}, {7, 4, 1}, {7, 4, 1}, {8, 2, 0}};
    const View first = view_of(even, "b > 1 and c = 5", 1);
    std::set<Word> choices;
    std::uint64_t seed = 1;
    for (const char* where : {"b > 1 and c = 5", "b = 77 and c != 77", "b in (2, 9) and c < 1"}) {
        const View other = view_of(uneven, where, ++seed);
        CHECK(other.circuit == first.circuit);
        CHECK(other.sizes == first.sizes);
        for (std::size_t i = 0; i < 5; ++i) choices.insert(word_at(other.choices, i) >> 1);
    }
    CHECK(choices.size() == 15); // so they are masked, and afresh each time
}

TEST_CASE("a query reads only its own lanes") {
    const KeyPair keys = calc_keys();
    StoredTable table = table_of(keys, {{1, 2, 3}, {4, 5, 6}}, 1);
    table.payload[0] ^= 1; // in the numbers of a
    Parties parties{{"a"}};
    CHECK(parties.run(keys.secret_key, {table}, {"sum(b)"}).at(0).value == 2);
    CHECK(parties.to_owner.messages(Message::tags).at(0).size() == 3 * tag_size);
    CHECK(fault_of([&] { Parties().run(keys.secret_key, {table}, {"sum(a)"}); }) ==
          Fault::bad_input);
}

TEST_CASE("too many groups are refused before any work") {
    const KeyPair keys = calc_keys();
    Records records;
    for (int i = 0; i < 41; ++i) records.push_back({i, i, i});
    Parties parties{{"a", "b", "c"}};
    const auto run = [&] {
        parties.run(keys.secret_key, {table_of(keys, records, 1)}, {"count()"});
    };
    CHECK(mentions(cause_of(run), "past the limit of 65,536"));
    CHECK(parties.from_owner.messages(Message::request).empty());
}

} // namespace pkx::test
