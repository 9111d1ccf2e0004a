#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <mutex>

namespace pkx {

/// A value that is made when first needed. A failure is kept too, so that nobody is asked twice.
template <class T>
class Lazy {
public:
    explicit Lazy(std::function<T()> make) : make_(std::move(make)) {}

    const T& operator*() const {
        const std::scoped_lock lock(mutex_);
        if (!value_ && !failure_) {
            try {
                value_ = std::make_unique<T>(make_());
            } catch (...) {
                failure_ = std::current_exception();
            }
        }
        if (failure_) std::rethrow_exception(failure_);
        return *value_;
    }
    const T* operator->() const { return &**this; }

private:
    std::function<T()> make_;
    mutable std::mutex mutex_;
    mutable std::unique_ptr<T> value_;
    mutable std::exception_ptr failure_;
};

} // namespace pkx
