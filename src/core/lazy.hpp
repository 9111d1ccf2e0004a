// Values that are made only when they are needed.
#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <mutex>

namespace pkx {

/// Made by whichever thread first needs it. A failure is kept too, so that nobody is asked twice.
template <class T>
class MadeOnce {
public:
    template <class Make>
    const T& get(const Make& make) const {
        std::call_once(once_, [&] {
            try {
                value_ = std::make_unique<const T>(make());
            } catch (...) {
                failure_ = std::current_exception();
            }
        });
        if (failure_) std::rethrow_exception(failure_);
        return *value_;
    }

private:
    mutable std::once_flag once_;
    mutable std::unique_ptr<const T> value_;
    mutable std::exception_ptr failure_;
};

/// The same, where the way to make it is known from the start.
template <class T>
class Lazy {
public:
    explicit Lazy(std::function<T()> make) : make_(std::move(make)) {}

    const T& operator*() const { return value_.get(make_); }
    const T* operator->() const { return &**this; }

private:
    std::function<T()> make_;
    MadeOnce<T> value_;
};

} // namespace pkx
