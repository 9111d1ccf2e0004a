#include "containers/strength.hpp"

#include "containers/carried.hpp"
#include "schemes/registry.hpp"
#include "stream/passphrase.hpp"

namespace pkx {
namespace {

/// The members with the lowest and the highest of one rating.
template <class Rating>
std::pair<const RecipientFacts&, const RecipientFacts&> extremes(const Recipients& recipients,
                                                                 Rating RecipientFacts::*rating) {
    const auto [lowest, highest] = std::ranges::minmax_element(
        recipients, {}, [&](const auto& each) { return each->facts().*rating; });
    return {(*lowest)->facts(), (*highest)->facts()};
}

Verdict objection(const std::string& cause, const std::string& remedy) {
    return {Error(Fault::usage, cause, remedy)};
}

} // namespace

Error weak_scheme(const std::string& name) {
    return {Fault::usage, name + " is a weak scheme, kept for study and benchmarks",
            "choose another from 'pkx schemes'"};
}

Verdict judge(const Recipients& recipients) {
    const auto find = [&](const auto& holds) {
        const auto found = std::ranges::find_if(
            recipients, [&](const auto& each) { return holds(each->facts()); });
        return found == recipients.end() ? nullptr : &(*found)->facts();
    };
    const auto [weakest, strongest] = extremes(recipients, &RecipientFacts::tier);
    const auto [weakest_later, strongest_later] =
        extremes(recipients, &RecipientFacts::quantum_tier);
    if (weakest.tier == Tier::weak) return {weak_scheme(weakest.kind)};
    if (recipients.size() > 1 &&
        find([](const RecipientFacts& each) { return each.is_passphrase; })) {
        return objection("a passphrase beside keys makes the file as weak as the passphrase",
                         "use keys or a passphrase");
    }

    // Everyday keys must mix with whatever colleagues have. A hedge is chosen on purpose, and
    // costs megabytes, so a list that has one may lose nothing.
    const RecipientFacts* hedge =
        find([](const RecipientFacts& each) { return each.quantum_tier == Tier::experimental; });
    if (hedge != nullptr && !weakest_later.quantum_tier) {
        return objection(weakest_later.kind + " is not quantum-resistant, so it would undo " +
                             hedge->kind,
                         "give every recipient an xwing or a cs-smes key");
    }
    if (hedge != nullptr && weakest.tier < strongest.tier) {
        return objection(weakest.kind + " is experimental, so it would undo " + strongest.kind,
                         "give every recipient an xwing or a cs-smes key");
    }

    std::string losses;
    if (weakest_later.quantum_tier < strongest_later.quantum_tier) {
        losses = weakest_later.quantum_tier
                     ? "resists quantum computers only as well as the experimental half of "
                     : "is not quantum-resistant, since it is also encrypted to ";
        losses += weakest_later.kind;
    }
    if (weakest.tier < strongest.tier) {
        losses += (losses.empty() ? "" : ", and ") +
                  ("is only as strong as " + weakest.kind + ", which is experimental");
    }
    return losses.empty() ? Verdict{} : Verdict{.remark = "the file " + losses};
}

bool resists_quantum_computers(std::string_view stanza_kind) {
    if (stanza_kind.starts_with(carried_age_prefix)) {
        stanza_kind.remove_prefix(carried_age_prefix.size());
    }
    constexpr std::array<std::string_view, 4> known{passphrase_scheme, "scrypt", "mlkem768x25519",
                                                    "mlkem768p256tag"};
    if (std::ranges::count(known, stanza_kind) != 0) return true;
    // A name from a file is only compared, until it turns out to be one of pkx's own.
    static const std::vector<std::string> listed = listed_scheme_names();
    return std::ranges::count(listed, stanza_kind) != 0 &&
           find_scheme(stanza_kind).info().quantum_tier > Tier::weak;
}

} // namespace pkx
