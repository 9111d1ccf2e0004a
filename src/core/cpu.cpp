#include "core/cpu.hpp"

#include "platform/machine.hpp"

#include <atomic>

namespace pkx {
namespace {

const platform::VectorExtensions& extensions() {
    static const platform::VectorExtensions found = platform::vector_extensions();
    return found;
}

std::atomic<Backend>& current() {
    static std::atomic<Backend> chosen = available_backends().back();
    return chosen;
}

} // namespace

std::string_view name_of(Backend backend) {
    if (backend == Backend::avx512) return "avx512";
    return backend == Backend::avx2 ? "avx2" : "portable";
}

std::vector<Backend> available_backends() {
    std::vector<Backend> backends{Backend::portable};
    if (!extensions().avx2) return backends;
    backends.push_back(Backend::avx2);
    if (extensions().avx512) backends.push_back(Backend::avx512);
    return backends;
}

Backend backend() {
    return current();
}

void set_backend(Backend choice) {
    current() = choice;
}

bool use_ifma() {
    return backend() == Backend::avx512 && extensions().ifma;
}

} // namespace pkx
