#include "cli/bench/papers/papers.hpp"

namespace pkx::cli {

PaperReport tori_paper(Runner& /*runner*/) {
    return {};
}

} // namespace pkx::cli
