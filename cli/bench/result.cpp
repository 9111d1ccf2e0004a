#include "cli/bench/result.hpp"

namespace pkx::cli {

std::vector<Backend> allowed_backends() {
    std::vector<Backend> backends = available_backends();
    std::erase_if(backends, [](Backend each) { return each > backend(); });
    return backends;
}

std::string Subject::label() const {
    return scheme + ' ' + op +
           (message_bytes != 0 ? " of " + std::to_string(message_bytes) + " bytes" : "") +
           " (--backend " + std::string(name_of(setting.backend)) + " --threads " +
           std::to_string(setting.threads) + ')';
}

std::string threads_text(std::size_t threads) {
    return std::to_string(threads) + (threads == 1 ? " thread" : " threads");
}

} // namespace pkx::cli
