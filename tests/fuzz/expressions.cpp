// Questions through the parser and the planner to a request, and from made-up sums to answers. A
// line is an expression, or "by" and a column, or "where" and a condition.
#include "formats/text.hpp"
#include "fuzz/fuzzer.hpp"
#include "protocols/calc/totals.hpp"
#include "schemes/registry.hpp"

namespace pkx::fuzz {
namespace {

calc::NamedTable table(unsigned decimals, bool has_missing) {
    const calc::Layout layout{1000,
                              {{"x", 16, 0, false, 1, 2},
                               {"y", 32, decimals, has_missing, 3},
                               {"a b", 64},
                               {"t", 0, 0, has_missing, 0, 2, true},
                               {"2020"}}};
    const calc::Dictionary dictionary{{{"1", 1}, {"5", 5}}, {}, {}, {{"a"}, {"b"}}, {}};
    return {"table", {&find_scheme("calc"), {}, layout}, {{}, dictionary}};
}

} // namespace

void consume(ByteView input) {
    calc::Question question;
    for (std::string_view text = text_of(input); !text.empty();) {
        const std::string_view line = take_line(text);
        if (line.starts_with("by ")) {
            question.by.emplace_back(line.substr(3));
        } else if (line.starts_with("where ")) {
            question.where.push_back(calc::parse_condition(line.substr(6)));
        } else {
            question.expressions.push_back(calc::parse_expression(line));
        }
    }
    if (question.expressions.empty()) return;
    std::vector<calc::NamedTable> tables;
    tables.push_back(table(0, true));
    tables.push_back(table(2, false));
    const calc::Plan plan(question, std::move(tables));
    const SecretBytes request = plan.request.encode();
    try {
        require(calc::Request::decode(request).encode() == request);
    } catch (const Error&) {
        std::abort(); // the servers would refuse what the owner asks
    }
    if (question.expressions[0].is_new_column()) return;
    calc::Totals totals(plan);
    totals.add_totals(0, calc::Words(plan.request.tables[0].circuit.outlets.size(), 3));
    (void)totals.answers();
}

} // namespace pkx::fuzz
