#include "cli/bench/papers/papers.hpp"

namespace pkx::cli {

PaperReport cramer_shoup_paper(Runner& /*runner*/) {
    return {};
}

} // namespace pkx::cli
