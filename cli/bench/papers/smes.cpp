#include "cli/bench/papers/papers.hpp"

namespace pkx::cli {

PaperReport smes_paper(Runner& /*runner*/) {
    return {};
}

} // namespace pkx::cli
