// Each paper's experiments, run again.
#pragma once

#include "cli/bench/figure.hpp"
#include "cli/bench/runner.hpp"

namespace pkx::cli {

struct PaperReport {
    std::string title; ///< the paper, and the machine that it used
    std::vector<Figure> figures;
    /// Sentences computed from this run's figures: which of the paper's claims hold here, which
    /// do not, and what could not be rerun.
    std::vector<std::string> findings;
};

[[nodiscard]] PaperReport cramer_shoup_paper(Runner& runner);
[[nodiscard]] PaperReport hashed_elgamal_paper(Runner& runner);
[[nodiscard]] PaperReport smes_paper(Runner& runner);
[[nodiscard]] PaperReport tori_paper(Runner& runner);
[[nodiscard]] PaperReport homomorphic_paper(Runner& runner);

} // namespace pkx::cli
