#include "cli/bench/papers/papers.hpp"

namespace pkx::cli {

void PaperReport::judge(const std::string& claim, Outcome outcome, const std::string& evidence) {
    verdicts.push_back({claim, outcome});
    findings.push_back("That " + claim + (outcome == Outcome::inconclusive ? " is " : " ") +
                       std::string(outcome_text(outcome)) + " here: " + evidence + '.');
}

} // namespace pkx::cli
