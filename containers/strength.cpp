#include "containers/strength.hpp"

#include "containers/carried.hpp"
#include "core/topic.hpp"
#include "schemes/registry.hpp"
#include "stream/passphrase.hpp"

#include <functional>

namespace pkx {
namespace {

/// The members with the lowest and the highest of one rating.
template <class Rating>
std::pair<const RecipientFacts&, const RecipientFacts&> extremes(const Recipients& recipients,
                                                                 const Rating& rating) {
    const auto [lowest, highest] = std::ranges::minmax_element(
        recipients, {}, [&](const auto& each) { return std::invoke(rating, each->facts()); });
    return {(*lowest)->facts(), (*highest)->facts()};
}

Verdict objection(const std::string& cause, const std::string& remedy) {
    return {Error(Fault::usage, cause, remedy)};
}

std::optional<bool> resistance_of_scheme(std::string_view name) {
    // A name from a file is only compared, until it turns out to be one of pkx's own.
    static const std::vector<std::string> listed = listed_scheme_names();
    if (std::ranges::count(listed, name) != 0) {
        return find_scheme(name).info().quantum_tier > Tier::weak;
    }
    // No choice of parameters helps a classical family.
    const std::string family = std::string(name.substr(0, name.find(':'))) + ':';
    const auto relative =
        std::ranges::find_if(listed, [&](const auto& each) { return each.starts_with(family); });
    if (relative != listed.end() && !find_scheme(*relative).info().quantum_tier) return false;
    return std::nullopt;
}

std::optional<bool> resistance_of_stanza(std::string_view kind) {
    if (kind.starts_with(carried_age_prefix)) kind.remove_prefix(carried_age_prefix.size());
    constexpr std::array<std::string_view, 5> resistant{
        passphrase_scheme, "scrypt", "mlkem768x25519", "mlkem768p256tag", "mlkem768p256tagv2"};
    constexpr std::array<std::string_view, 6> classical{"X25519",  "ssh-ed25519", "ssh-rsa",
                                                        "p256tag", "p256tagv2",   "piv-p256"};
    if (std::ranges::count(resistant, kind) != 0) return true;
    if (std::ranges::count(classical, kind) != 0) return false;
    return resistance_of_scheme(kind);
}

} // namespace

Error weak_scheme(const std::string& name) {
    return {Fault::usage, name + " is a weak scheme, kept for study and benchmarks",
            "choose another", Topic::schemes};
}

Verdict judge(const Recipients& recipients) {
    const auto find = [&](const auto& holds) {
        const auto found = std::ranges::find_if(
            recipients, [&](const auto& each) { return holds(each->facts()); });
        return found == recipients.end() ? nullptr : &(*found)->facts();
    };
    const auto [weakest, strongest] = extremes(recipients, &RecipientFacts::tier);
    // A plugin's key ranks just above one that is known not to resist quantum computers.
    const auto [weakest_later, strongest_later] =
        extremes(recipients, [](const RecipientFacts& each) {
            return std::pair(each.quantum_tier, !each.is_rated);
        });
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
        return objection(weakest_later.kind +
                             (weakest_later.is_rated
                                  ? " is not quantum-resistant, so it would undo "
                                  : " may not be quantum-resistant, so it could undo ") +
                             hedge->kind,
                         "give every recipient an xwing or a cs-smes key");
    }
    if (hedge != nullptr && weakest.tier < strongest.tier) {
        return objection(weakest.kind + " is experimental, so it would undo " + strongest.kind,
                         "give every recipient an xwing or a cs-smes key");
    }

    std::string losses;
    if (!weakest_later.is_rated && strongest_later.quantum_tier) {
        losses = "is quantum-resistant only if the key of " + weakest_later.kind + " is";
    } else if (weakest_later.quantum_tier < strongest_later.quantum_tier) {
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

std::optional<bool> quantum_resistance_of(std::span<const std::string> stanza_kinds) {
    std::optional<bool> all = true;
    for (const std::string& kind : stanza_kinds) {
        const std::optional<bool> resists = resistance_of_stanza(kind);
        if (resists == false) return false;
        if (!resists.has_value()) all.reset();
    }
    return all;
}

bool resists_quantum_computers(std::string_view stanza_kind) {
    return resistance_of_stanza(stanza_kind).value_or(false);
}

} // namespace pkx
