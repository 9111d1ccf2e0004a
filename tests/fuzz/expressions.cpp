// Expressions, one a line, through the parser and the planner to a request.
#include "formats/text.hpp"
#include "fuzz/fuzzer.hpp"
#include "protocols/calc/plan.hpp"
#include "schemes/registry.hpp"

namespace pkx::fuzz {

void consume(ByteView input) {
    std::vector<calc::Expression> expressions;
    for (std::string_view text = text_of(input); !text.empty();) {
        expressions.push_back(calc::parse_expression(take_line(text)));
    }
    if (expressions.empty()) return;
    const auto table = [](unsigned decimals, bool has_missing) {
        const calc::Layout layout{1000, {{"x", 16}, {"y", 32, decimals, has_missing}, {"a b", 64}}};
        return calc::NamedTable{"table", {&find_scheme("calc"), {}, layout}};
    };
    const calc::Plan plan(expressions, std::vector{table(0, true), table(2, false)});
    const SecretBytes request = plan.request.encode();
    try {
        require(calc::Request::decode(request).encode() == request);
    } catch (const Error&) {
        std::abort(); // the servers would refuse what the owner asks
    }
}

} // namespace pkx::fuzz
