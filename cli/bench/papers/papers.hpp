// Each paper's experiments, run again.
#pragma once

#include "cli/bench/figure.hpp"
#include "cli/bench/runner.hpp"

namespace pkx::cli {

/// The small sizes take every step of an experiment, in a fraction of the time.
enum class Coverage { small_sizes, whole };

/// Of one time over another: the claim that it is the longer, or the shorter.
constexpr Interval above_one{1};
constexpr Interval below_one{0, 1};

struct PaperReport {
    struct Verdict {
        std::string claim;
        Outcome outcome;
    };

    /// Adds a verdict, and the finding "That CLAIM holds here: EVIDENCE."
    void judge(const std::string& claim, Outcome outcome, const std::string& evidence);

    std::string title; ///< the paper, and the machine that it used
    std::vector<Figure> figures;
    /// Sentences computed from this run's figures: which of the paper's claims hold here, which
    /// do not, and what could not be rerun.
    std::vector<std::string> findings;
    std::vector<Verdict> verdicts;
};

[[nodiscard]] PaperReport cramer_shoup_paper(Runner& runner, Coverage coverage);
[[nodiscard]] PaperReport hashed_elgamal_paper(Runner& runner, Coverage coverage);
[[nodiscard]] PaperReport smes_paper(Runner& runner, Coverage coverage);
[[nodiscard]] PaperReport tori_paper(Runner& runner, Coverage coverage);
[[nodiscard]] PaperReport homomorphic_paper(Runner& runner, Coverage coverage);

} // namespace pkx::cli
