#pragma once

#include "core/cpu.hpp"
#include "core/parallel.hpp"

namespace pkx {

/// Sets the back end and the thread count for one scope.
class ScopedSettings {
public:
    explicit ScopedSettings(Backend chosen, std::size_t threads = thread_count()) {
        set_backend(chosen);
        set_thread_count(threads);
    }
    ScopedSettings(const ScopedSettings&) = delete;
    ~ScopedSettings() {
        set_backend(backend_);
        set_thread_count(threads_);
    }

private:
    Backend backend_ = backend();
    std::size_t threads_ = thread_count();
};

} // namespace pkx
