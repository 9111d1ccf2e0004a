#include "core/peek_source.hpp"

namespace pkx {

std::size_t PeekSource::take(std::size_t size, std::size_t (Source::*fetch)(MutableByteView)) {
    SecretBytes more(size);
    more.resize((source_.*fetch)(more));
    taken_.erase(taken_.begin(), taken_.begin() + static_cast<std::ptrdiff_t>(start_));
    start_ = 0;
    append(taken_, more);
    return more.size();
}

std::string_view PeekSource::peek(std::size_t size) {
    if (held().size() < size) take(size - held().size(), &Source::read);
    return text_of(held()).substr(0, size);
}

std::string_view PeekSource::peek_line(std::size_t limit) {
    for (std::size_t searched = 0;;) {
        const std::string_view text = text_of(held()).substr(0, limit);
        const std::size_t end = text.find('\n', searched);
        if (end != std::string_view::npos) return text.substr(0, end + 1);
        searched = text.size();
        if (searched == limit || take(4 * KiB, &Source::read_available) == 0) {
            return text_of(held()).substr(0, searched);
        }
    }
}

std::size_t PeekSource::read_held(MutableByteView out) {
    const std::size_t size = MemorySource(held()).read(out);
    skip(size);
    return size;
}

std::size_t PeekSource::read(MutableByteView out) {
    const std::size_t size = read_held(out);
    return size == out.size() ? size : size + source_.read(out.subspan(size));
}

std::size_t PeekSource::read_available(MutableByteView out) {
    return held().empty() ? source_.read_available(out) : read_held(out);
}

RandomAccess* PeekSource::random_access() {
    return source_.random_access() != nullptr ? this : nullptr;
}

std::size_t PeekSource::read_at(std::uint64_t offset, MutableByteView out) {
    const std::size_t skipped = std::min<std::uint64_t>(offset, held().size());
    const std::size_t size = MemorySource(held().subspan(skipped)).read(out);
    return size + source_.random_access()->read_at(offset - skipped, out.subspan(size));
}

std::optional<std::uint64_t> PeekSource::size_hint() const {
    const auto size = source_.size_hint();
    return size ? std::optional(*size + held().size()) : std::nullopt;
}

} // namespace pkx
