// An election, told to people and to scripts.
#pragma once

#include "cli/io/table.hpp"
#include "cli/io/terminal.hpp"
#include "formats/json.hpp"
#include "protocols/vote/trustees/steps.hpp"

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

/// Runs `action`, and then warns of all that the ledger leaves out, also if it fails.
[[nodiscard]] vote::Standing with_findings(const vote::Ledger& ledger,
                                           const std::function<vote::Standing()>& action);

} // namespace pkx::cli
