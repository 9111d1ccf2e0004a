#include "stream/forgiving_source.hpp"

namespace pkx {
namespace {

/// The least that a system reads at a time, so the least that one bad sector costs.
constexpr std::size_t block_size = 4 * KiB;

} // namespace

std::size_t ForgivingSource::read(MutableByteView out) {
    if (whole_ == nullptr) return read_stream(out);
    const std::size_t size = read_at(0, out);
    start_ += size;
    return size;
}

std::optional<std::uint64_t> ForgivingSource::size_hint() const {
    const auto size = source_.size_hint();
    return size ? std::optional(*size - std::min(*size, start_)) : std::nullopt;
}

std::size_t ForgivingSource::read_stream(MutableByteView out) {
    // A read that fails takes its bytes with it, so each is kept small.
    constexpr std::size_t step = 4 * block_size;
    std::size_t size = 0;
    try {
        while (size < out.size() && !failure_) {
            const std::size_t wanted = std::min(step, out.size() - size);
            const std::size_t more = source_.read(out.subspan(size, wanted));
            size += more;
            if (more < wanted) break;
        }
    } catch (const Error& error) {
        failure_ = error;
    }
    return size;
}

std::size_t ForgivingSource::read_at(std::uint64_t offset, MutableByteView out) {
    try {
        return whole_->read_at(start_ + offset, out);
    } catch (const Error&) {
        return read_by_blocks(start_ + offset, out);
    }
}

std::size_t ForgivingSource::read_by_blocks(std::uint64_t offset, MutableByteView out) {
    const std::uint64_t end = std::min(offset + out.size(), source_.size_hint().value_or(0));
    std::uint64_t at = offset;
    while (at < end) {
        const MutableByteView block = out.subspan(
            at - offset, std::min<std::uint64_t>(block_size - at % block_size, end - at));
        std::size_t size = block.size();
        try {
            size = whole_->read_at(at, block);
        } catch (const Error&) {
            std::ranges::fill(block, 0);
        }
        at += size;
        if (size < block.size()) break;
    }
    return at - offset;
}

} // namespace pkx
