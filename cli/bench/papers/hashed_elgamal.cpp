#include "cli/bench/papers/papers.hpp"

namespace pkx::cli {

PaperReport hashed_elgamal_paper(Runner& /*runner*/) {
    return {};
}

} // namespace pkx::cli
