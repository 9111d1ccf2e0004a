#pragma once

#include <cstdint>

namespace pkx {

/// Hears how long work is going. The base class ignores it. Any thread may call.
class Progress {
public:
    virtual ~Progress() = default;

    /// The units of work expected in all. For a random search it is the mean, and may be passed.
    virtual void expect(std::uint64_t /*total*/) {}
    virtual void advance(std::uint64_t /*units*/) {}

    static Progress& ignored() {
        static Progress nobody;
        return nobody;
    }
};

} // namespace pkx
