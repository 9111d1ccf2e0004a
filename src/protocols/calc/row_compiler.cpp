#include "protocols/calc/row_compiler.hpp"

#include "core/spelling.hpp"

namespace pkx::calc {
namespace {

using Kind = Term::Kind;

template <class Item>
Item pop(std::vector<Item>& stack) {
    Item top = std::move(stack.back());
    stack.pop_back();
    return top;
}

} // namespace

std::size_t degree_of(const Formula& formula) {
    constexpr std::size_t past_any_use = 8 * sizeof(Word);
    std::vector<std::size_t> stack;
    for (const Term& term : formula) {
        if (term.kind == Kind::column || term.kind == Kind::number ||
            term.kind == Kind::indicator) {
            stack.push_back(term.kind == Kind::column ? 1 : 0);
        } else if (term.kind == Kind::power) {
            stack.back() = std::min(stack.back() * term.index, past_any_use);
        } else if (term.kind == Kind::add) {
            const std::size_t b = pop(stack);
            stack.back() = std::max(stack.back(), b);
        } else if (term.kind == Kind::multiply || term.kind == Kind::divide) {
            const std::size_t b = pop(stack);
            stack.back() += b;
        }
    }
    return stack.back();
}

Value RowCompiler::number(const Formula& formula) {
    run(formula);
    return pop(values_);
}

Wire RowCompiler::condition(const Formula& formula) {
    run(formula);
    return truth_of(pop(verdicts_)).holds;
}

void RowCompiler::run(const Formula& formula) {
    for (const Term& term : formula) {
        if (term.kind == Kind::comparison) {
            verdicts_.push_back(compare(term.comparison));
        } else if (term.kind == Kind::opposite) {
            Verdict& top = verdicts_.back();
            if (top.selection) top.selection->chosen.flip();
            std::swap(top.truth.holds, top.truth.fails);
        } else if (term.kind == Kind::both || term.kind == Kind::either) {
            const Verdict b = pop(verdicts_);
            verdicts_.push_back(combine(pop(verdicts_), b, term.kind == Kind::both));
        } else if (term.kind == Kind::indicator) {
            const Truth truth = truth_of(pop(verdicts_));
            values_.push_back(algebra_.indicator({truth.holds}));
            values_.back().needs = truth.needs;
        } else {
            run_arithmetic(term);
        }
    }
}

void RowCompiler::run_arithmetic(const Term& term) {
    if (term.kind == Kind::column) {
        values_.push_back(column(term.text));
    } else if (term.kind == Kind::number) {
        values_.push_back(algebra_.number(term.number));
    } else if (term.kind == Kind::negate) {
        values_.back() = algebra_.multiply(values_.back(), algebra_.number(-1));
    } else if (term.kind == Kind::power) {
        values_.back() = algebra_.power(values_.back(), term.index);
    } else {
        const Value b = pop(values_);
        Value& a = values_.back();
        if (term.kind == Kind::add) {
            a = RowAlgebra::add(std::move(a), b);
        } else {
            a = term.kind == Kind::multiply ? algebra_.multiply(a, b) : algebra_.divide(a, b);
        }
    }
}

Masks RowCompiler::presence(const FoundColumn& found) {
    if (!found.column.has_missing) return {};
    return {builder_.input(found.first_lane + found.column.presence_lane(), 1)};
}

Indicators RowCompiler::indicators(const FoundColumn& found) {
    Indicators wires;
    for (std::size_t i = 0; i < found.categories.size(); ++i) {
        wires.push_back(builder_.input(found.first_lane + found.column.category_lane(i), 1));
    }
    return wires;
}

Value RowCompiler::column(const std::string& name) {
    const FoundColumn found = table_.find(name);
    if (found.is_text()) {
        throw Error(Fault::usage,
                    "in " + table_.name() + ", " + quote(found.column.name) + " holds text",
                    "compute with columns of numbers; text can be grouped by, or compared as in "
                    "\"sum(team = 'sales')\"");
    }
    Value value{.needs = presence(found)};
    mpq_class weight(1, power_of_ten(found.column.decimals));
    for (std::size_t limb = 0; limb < found.column.limbs; ++limb, weight *= limb_base) {
        const Wire wire = builder_.input(found.first_lane + limb, found.column.bound());
        value.parts.emplace(wire, Part{weight, 1, value.needs});
    }
    return value;
}

RowCompiler::Verdict RowCompiler::compare(const Comparison& comparison) {
    if (comparison.test == Comparison::Test::missing) {
        const FoundColumn found = table_.find(comparison.column);
        // Plain text has no lane, not even for its gaps.
        const Masks present =
            presence(found.is_text() ? table_.find_categories(comparison.column) : found);
        Truth truth{.fails = present.empty() ? builder_.constant(1) : *present.begin()};
        truth.holds = builder_.opposite(truth.fails);
        if (comparison.is_negated) std::swap(truth.holds, truth.fails);
        return {.truth = truth};
    }
    const FoundColumn found = table_.find_categories(comparison.column);
    std::vector<bool> chosen;
    for (const Category& each : found.categories) {
        chosen.push_back(found.is_text() ? comparison.holds_for(std::string_view(each.label))
                                         : comparison.holds_for(found.number_of(each)));
    }
    return {Selection{found, std::move(chosen)}};
}

RowCompiler::Verdict RowCompiler::combine(Verdict a, const Verdict& b, bool needs_both) {
    if (a.selection && b.selection && &a.selection->found.column == &b.selection->found.column) {
        std::vector<bool>& chosen = a.selection->chosen;
        for (std::size_t i = 0; i < chosen.size(); ++i) {
            if (chosen[i] == needs_both) chosen[i] = b.selection->chosen[i];
        }
        return a;
    }
    const Truth x = truth_of(a);
    const Truth y = truth_of(b);
    Truth truth;
    truth.holds =
        needs_both ? builder_.multiply(x.holds, y.holds) : builder_.either(x.holds, y.holds);
    truth.fails =
        needs_both ? builder_.either(x.fails, y.fails) : builder_.multiply(x.fails, y.fails);
    if (!x.needs.empty() || !y.needs.empty())
        truth.needs = {builder_.one_of(truth.holds, truth.fails)};
    return {.truth = truth};
}

RowCompiler::Truth RowCompiler::truth_of(const Verdict& verdict) {
    if (!verdict.selection) return verdict.truth;
    const auto& [found, chosen] = *verdict.selection;
    const Indicators wires = indicators(found);
    std::vector<bool> others = chosen;
    others.flip();
    return {builder_.select(wires, chosen), builder_.select(wires, others), presence(found)};
}

} // namespace pkx::calc
