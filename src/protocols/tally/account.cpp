#include "protocols/tally/account.hpp"

#include <map>

namespace pkx::tally {
namespace {

std::string_view content_of(const Step& step) {
    return text_of(step.list.elements);
}

bool is_list_alone(const Transcript& file) {
    return file.last().origin == Origin::unproved;
}

bool is_signed_by(const Step& step, const Party& party) {
    return step.signer && party.owns(*step.signer);
}

bool is_same_step(const Step& a, const Step& b) {
    const auto parts = [](const Step& step) {
        return std::tie(step.origin, step.inputs, step.round, step.list.count, step.proof,
                        step.signature);
    };
    return parts(a) == parts(b) && a.context().prover == b.context().prover;
}

/// The steps of `last`, with those of another file in place of each unproved list that it ends in.
/// A file serves once.
Transcript spliced(std::span<const Transcript> files, const Transcript& last) {
    std::multimap<std::string_view, const Transcript*> sources;
    for (const Transcript& file : files) {
        if (&file != &last && !is_list_alone(file)) sources.emplace(content_of(file.last()), &file);
    }
    Transcript result{.name = last.name};
    std::vector<const Step*> rest; // in reverse
    const auto take = [&](const Transcript& file) {
        for (std::size_t i = file.steps.size(); i-- > 0;) rest.push_back(&file.steps[i]);
        if (file.key) result.key = file.key;
    };
    for (take(last); !rest.empty();) {
        const Step& step = *rest.back();
        rest.pop_back();
        const auto source =
            step.origin == Origin::unproved ? sources.find(content_of(step)) : sources.end();
        if (source == sources.end()) {
            result.steps.push_back(step);
        } else {
            take(*sources.extract(source).mapped());
        }
    }
    return result;
}

} // namespace

std::vector<Transcript> link(std::vector<Transcript> files) {
    const auto last = std::find_if(files.rbegin(), files.rend(),
                                   [](const Transcript& file) { return file.last().is_derived(); });
    if (last == files.rend()) return files;
    std::vector<Transcript> account;
    const Transcript& whole = account.emplace_back(spliced(files, *last));

    std::multimap<std::string_view, const Step*> held;
    for (const Step& step : whole.steps) held.emplace(content_of(step), &step);
    const auto is_held = [&](const Step& step) {
        const auto [first, end] = held.equal_range(content_of(step));
        return std::any_of(first, end, [&](const auto& entry) {
            return step.origin == Origin::unproved || is_same_step(step, *entry.second);
        });
    };
    for (const Transcript& file : files) {
        if (is_list_alone(file) && (content_of(file.last()) != content_of(whole.last()) ||
                                    file.result().count != whole.result().count)) {
            throw Error(Fault::bad_input, file.name + " is not the result of " + whole.name,
                        "do not decrypt it: it was replaced, or belongs to another transcript");
        }
        const auto missing = std::find_if_not(file.steps.rbegin(), file.steps.rend(), is_held);
        if (missing == file.steps.rend()) continue;
        throw Error(Fault::bad_input, whole.name + " leaves out " + missing->name,
                    "give the final transcript last; if it is, that list was dropped or that stage "
                    "skipped, so do not decrypt the result");
    }
    return account;
}

void require_one_round(std::span<const Transcript> account,
                       const std::optional<std::string>& round) {
    const auto spelled = [](const std::string& name) {
        return name.empty() ? "no named round" : "the round '" + name + "'";
    };
    const Step* first = nullptr;
    for_each_step(account, [&](const Step& step, auto /*inputs*/) {
        if (round && step.origin == Origin::unproved) {
            throw Error(Fault::bad_input, step.name + ": nothing shows which round it is of",
                        "in its place, give a transcript that goes back to the contributions");
        }
        if (step.origin != Origin::contribution) return;
        if (first == nullptr) first = &step;
        if (step.round == round.value_or(first->round)) return;
        throw Error(
            Fault::bad_input,
            step.name + ": it is of " + spelled(step.round) + ", not of " +
                (round ? spelled(*round) : spelled(first->round) + " as " + first->name + " is"),
            "leave out what was made for another tally: opening it again could reveal it");
    });
}

const Step* mixed_subtotal(std::span<const Transcript> account, bool is_mixed_next) {
    struct Subtree {
        std::size_t leaves = 0;
        std::size_t values = 0;
        const Step* subtotal = nullptr; ///< the first
    };
    std::vector<Subtree> waiting;
    const Step* found = nullptr;
    const auto take = [&](std::size_t count, bool is_mix) {
        Subtree all;
        for (const Subtree& part : std::span(waiting).last(count)) {
            all = {all.leaves + part.leaves, all.values + part.values,
                   all.subtotal != nullptr ? all.subtotal : part.subtotal};
        }
        waiting.resize(waiting.size() - count);
        if (found == nullptr && is_mix && all.values > 1) found = all.subtotal;
        return all;
    };
    for_each_step(account, [&](const Step& step, auto /*inputs*/) {
        const Subtree all = take(step.inputs, step.origin == Origin::mix);
        const bool is_first =
            step.origin == Origin::sum && all.leaves > 1 && all.subtotal == nullptr;
        waiting.push_back(
            {step.is_derived() ? all.leaves : 1, step.list.count, is_first ? &step : all.subtotal});
    });
    take(waiting.size(), is_mixed_next);
    return found;
}

void require_contributors(std::span<const Transcript> account, std::span<const Party> parties) {
    const auto refusal = [](const std::string& cause) {
        return Error(Fault::bad_input, cause,
                     "do not decrypt the result: start again from one signed list of each "
                     "contributor");
    };
    std::vector<const Step*> found(parties.size());
    for_each_step(account, [&](const Step& step, auto /*inputs*/) {
        if (step.is_derived()) return;
        bool is_known = false;
        for (std::size_t i = 0; i < parties.size(); ++i) {
            if (!is_signed_by(step, parties[i])) continue;
            if (found[i] != nullptr) {
                throw refusal(step.name + ": it is a second list from " + parties[i].name +
                              ", after " + found[i]->name);
            }
            found[i] = &step;
            is_known = true;
        }
        if (!is_known) throw refusal(step.name + ": it is not signed by any of the contributors");
    });
    for (std::size_t i = 0; i < parties.size(); ++i) {
        if (found[i] == nullptr) throw refusal("no list is signed by " + parties[i].name);
    }
}

void require_mixers(std::span<const Transcript> account, std::span<const Party> parties) {
    std::vector<const Step*> mixes; // of every list so far
    std::size_t waiting = 0;
    for_each_step(account, [&](const Step& step, auto inputs) {
        waiting = waiting - inputs.size() + 1;
        if (!step.is_derived()) mixes.clear();
        if (step.origin == Origin::mix && waiting == 1) mixes.push_back(&step);
    });
    for (const Party& party : parties) {
        if (std::ranges::any_of(mixes,
                                [&](const Step* mix) { return is_signed_by(*mix, party); })) {
            continue;
        }
        throw Error(Fault::bad_input, "no mix of all the lists is signed by " + party.name,
                    "do not decrypt the result until that mixer has mixed it");
    }
}

} // namespace pkx::tally
