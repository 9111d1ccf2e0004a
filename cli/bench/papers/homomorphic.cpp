#include "cli/bench/papers/papers.hpp"

namespace pkx::cli {

PaperReport homomorphic_paper(Runner& /*runner*/) {
    return {};
}

} // namespace pkx::cli
