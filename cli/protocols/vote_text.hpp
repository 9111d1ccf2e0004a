// An election, told to people and to scripts.
#pragma once

#include "cli/io/table.hpp"
#include "cli/io/terminal.hpp"
#include "formats/json.hpp"
#include "protocols/vote/trustees/steps.hpp"

#include <set>

namespace pkx::cli {

/// The ID, the group and the question.
[[nodiscard]] Json facts_of(const vote::Election& election);
/// A line for each member that is no list or object.
[[nodiscard]] std::string facts_text(const Json& facts);

/// Whether one person has made a post of this kind.
using HasPosted = std::function<bool(vote::Round, std::size_t)>;

/// The facts, the rules, and who is who.
[[nodiscard]] Json description_of(const vote::Election& election, const HasPosted& has_posted);
[[nodiscard]] std::string description_text(const Json& description);

/// What happens next, and who does it.
[[nodiscard]] std::string next_step(const vote::Election& election, const vote::Standing& standing);

/// Warns of all that a ledger leaves out, and of each thing once.
class Warnings {
public:
    explicit Warnings(const vote::Ledger& ledger) : ledger_(ledger) {}

    void show();
    /// Runs `action`, and then shows them, also if it fails.
    vote::Standing after(const std::function<vote::Standing()>& action);

private:
    const vote::Ledger& ledger_;
    std::set<std::string> shown_;
};

} // namespace pkx::cli
