#include "stream/payload.hpp"

#include "core/topic.hpp"
#include "stream/forgiving_source.hpp"

#include <map>
#include <mutex>

namespace pkx {
namespace {

/// At most `size` bytes of a source from `start`, which is zero unless it has random access.
class Window final : public Source, RandomAccess {
public:
    Window(Source& source, std::uint64_t start, std::uint64_t size)
        : source_(source), whole_(source.random_access()), start_(start), size_(size) {}

    std::size_t read(MutableByteView out) override { return taken(source_.read(clip(0, out))); }
    std::size_t read_available(MutableByteView out) override {
        return size_ == 0 ? 0 : taken(source_.read_available(clip(0, out)));
    }
    void interrupt() override { source_.interrupt(); }
    RandomAccess* random_access() override { return whole_ != nullptr ? this : nullptr; }
    [[nodiscard]] std::optional<std::uint64_t> size_hint() const override {
        const auto size = source_.size_hint();
        return size ? std::optional(std::min(size_, *size - start_)) : std::nullopt;
    }

private:
    std::size_t read_at(std::uint64_t offset, MutableByteView out) override {
        return whole_->read_at(start_ + offset, clip(offset, out));
    }
    [[nodiscard]] MutableByteView clip(std::uint64_t offset, MutableByteView out) const {
        return out.first(std::min<std::uint64_t>(out.size(), size_ - std::min(size_, offset)));
    }
    std::size_t taken(std::size_t size) {
        size_ -= size;
        return size;
    }

    Source& source_;
    RandomAccess* whole_;
    std::uint64_t start_;
    std::uint64_t size_;
};

/// Joins what the batches of a salvage report, in whatever order they finish.
class LossLedger {
public:
    explicit LossLedger(std::size_t preamble) : preamble_(preamble) {}

    void add(std::uint64_t offset, const Salvaged& part, bool last) {
        const auto in_plaintext = [&](std::uint64_t at) {
            return std::max<std::uint64_t>(offset + std::min(at, part.size), preamble_) - preamble_;
        };
        const std::scoped_lock lock(mutex_);
        for (const ByteRange& range : part.lost) {
            const std::uint64_t begin = in_plaintext(range.offset);
            const std::uint64_t end = in_plaintext(range.offset + range.length);
            if (begin != end) ends_[begin] = end;
        }
        // Batches past the end are empty, and also call themselves the last.
        if (!last || offset > last_offset_) return;
        last_offset_ = offset;
        whole_.size = in_plaintext(part.size);
        whole_.end_is_lost = part.end_is_lost;
    }

    Salvaged total() && {
        std::vector<ByteRange>& lost = whole_.lost;
        for (const auto& [begin, end] : ends_) {
            if (lost.empty() || lost.back().offset + lost.back().length != begin) {
                lost.push_back({begin, 0});
            }
            lost.back().length += end - begin;
        }
        return std::move(whole_);
    }

private:
    std::size_t preamble_;
    std::mutex mutex_;
    std::map<std::uint64_t, std::uint64_t> ends_; // of the lost ranges, by their beginnings
    std::uint64_t last_offset_ = UINT64_MAX;
    Salvaged whole_;
};

} // namespace

void encrypt_payload(const PayloadCipher& cipher, Source& plaintext, Sink& out,
                     Progress& progress) {
    const auto make_transform = [&]() -> Transform {
        return [coder = ChunkCoder(cipher)](const Batch& batch, BatchOutput& output) {
            output.ready = coder.seal(batch.first_unit, batch.input, batch.last, output.space);
        };
    };
    const Chunking chunking = cipher.chunking();
    const Pipeline pipeline{.unit_size = chunking.size,
                            .units_per_batch = batch_size / chunking.size,
                            .lookahead = chunking.lookahead(),
                            .growth = chunking.growth(),
                            .make_transform = make_transform};
    pipeline.run(plaintext, out, progress);
}

const PublicKey* PayloadReader::surviving_sender() {
    try {
        return sender();
    } catch (const Error& error) {
        // A chunk that is intact and holds no valid key is a forgery, not an accident.
        if (error.topic() != Topic::salvage) throw;
        return nullptr;
    }
}

PayloadReader::Unit PayloadReader::unit() const {
    return {cipher_->chunking().size, cipher_->chunking().sealed_size()};
}

void PayloadReader::open(const ChunkCoder& coder, const Batch& batch, MutableByteView out,
                         const ChunkCoder::OnOpened& on_opened) const {
    coder.open(batch.first_unit, batch.input, batch.last, position_, out, on_opened);
}

PayloadReader::Salvager PayloadReader::salvager(const std::vector<PublicKey>* signers) {
    if (signers != nullptr) throw std::logic_error("a signer is required of an unsigned payload");
    return [](const ChunkCoder& coder, const Batch& batch, MutableByteView out) {
        return coder.salvage(batch.first_unit, batch.input, batch.last, out);
    };
}

Pipeline PayloadReader::pipeline(std::function<Transform()> make_transform) const {
    return {.unit_size = unit().sealed_size,
            .units_per_batch = batch_size / unit().size,
            .lookahead = cipher_->chunking().lookahead(),
            .make_transform = std::move(make_transform)};
}

void PayloadReader::decrypt(Sink& out, ByteRange range, Progress& progress) {
    constexpr std::uint64_t far_beyond_any_file = std::uint64_t{1} << 60;
    std::ignore = sender();
    const Chunking chunking = cipher_->chunking();
    const Unit each = unit();
    const std::size_t step = each.sealed_size;
    const std::uint64_t begin = each.preamble + std::min(range.offset, far_beyond_any_file);
    const std::uint64_t end = begin + std::min(range.length, far_beyond_any_file);
    // Starting no later than the last unit tells a range past the end from a truncated file.
    const std::uint64_t seekable =
        source_.random_access() != nullptr ? source_.size_hint().value_or(0) : 0;
    const std::uint64_t first =
        std::min(begin / each.size, chunking.count(seekable, step, true) - 1);
    const std::uint64_t past_last =
        std::max<std::uint64_t>(first + 1, divide_rounding_up(end, each.size));
    const std::uint64_t window_size = (past_last - first) * step + chunking.lookahead();

    const auto make_transform = [&]() -> Transform {
        return [&, coder = ChunkCoder(*cipher_)](const Batch& batch, BatchOutput& output) {
            const bool ends =
                batch.last && batch.first_unit * step + batch.input.size() < window_size;
            const std::uint64_t number = first + batch.first_unit;
            const std::uint64_t from = number * each.size;
            std::uint64_t to = from;
            open(coder, {number, batch.input, ends}, output.space, [&](std::size_t size) {
                to = from + size;
                output.ready = output.space.first(std::clamp(end, from, to) - from)
                                   .subspan(std::clamp(begin, from, to) - from);
            });
            if (ends && begin > to) {
                throw Error(Fault::usage, "the range starts past the end of the plaintext",
                            "give an offset of at most " + std::to_string(to - each.preamble));
            }
        };
    };
    Window window(source_, first * step, window_size);
    pipeline(make_transform).run(window, out, progress);
}

class PayloadReader::Plaintext final : public Source {
public:
    explicit Plaintext(PayloadReader& reader)
        : reader_(reader), unit_(reader.unit()), coder_(*reader.cipher_) {}

    std::size_t read(MutableByteView out) override {
        std::size_t size = rest_.read(out);
        for (; size < out.size() && !ended_; size += rest_.read(out.subspan(size))) open_next();
        return size;
    }
    void interrupt() override { reader_.source_.interrupt(); }
    void require_unchanged() const override { reader_.source_.require_unchanged(); }
    [[nodiscard]] std::optional<std::uint64_t> size_hint() const override {
        const auto sealed = reader_.source_.size_hint();
        return sealed ? std::optional(*sealed / unit_.sealed_size * unit_.size) : std::nullopt;
    }

private:
    void open_next() {
        const std::size_t wanted = unit_.sealed_size + reader_.cipher_->chunking().lookahead();
        const ByteView ahead = bytes_of(reader_.source_.peek(wanted));
        const bool last = ahead.size() < wanted;
        const ByteView sealed = last ? ahead : ahead.first(unit_.sealed_size);
        plain_.resize(std::max(plain_.size(), sealed.size() + 1));
        std::size_t size = 0;
        reader_.open(coder_, {number_, sealed, last}, plain_, [&](std::size_t n) { size = n; });
        reader_.source_.skip(sealed.size());
        rest_ =
            MemorySource(ByteView(plain_).first(size).subspan(number_ == 0 ? unit_.preamble : 0));
        ++number_;
        ended_ = last;
    }

    PayloadReader& reader_;
    Unit unit_;
    ChunkCoder coder_;
    SecretBytes plain_;
    MemorySource rest_{{}};
    std::uint64_t number_ = 0;
    bool ended_ = false;
};

std::unique_ptr<Source> PayloadReader::plaintext() {
    std::ignore = sender();
    return std::make_unique<Plaintext>(*this);
}

Salvaged PayloadReader::salvage(Sink& out, const std::vector<PublicKey>* signers,
                                Progress& progress) {
    const Salvager salvage_batch = salvager(signers);
    const Unit each = unit();
    LossLedger ledger(each.preamble);
    const auto make_transform = [&]() -> Transform {
        return [&, coder = ChunkCoder(*cipher_)](const Batch& batch, BatchOutput& output) {
            const Salvaged part = salvage_batch(coder, batch, output.space);
            ledger.add(batch.first_unit * each.size, part, batch.last);
            const std::size_t skipped = batch.first_unit == 0 ? each.preamble : 0;
            output.ready =
                output.space.first(part.size).subspan(std::min<std::size_t>(skipped, part.size));
        };
    };
    // Armor that is damaged or cut short ends the chunks early.
    ForgivingSource readable(source_);
    pipeline(make_transform).run(readable, out, progress);
    Salvaged result = std::move(ledger).total();
    result.end_is_lost = result.end_is_lost || readable.failure().has_value();
    return result;
}

void PayloadReader::reencrypt(const PayloadCipher& to, Sink& out, Progress& progress) {
    const Chunking before = cipher_->chunking();
    const Chunking after = to.chunking();
    const std::size_t unit = std::max(before.size, after.size); // whole chunks of both
    const auto make_transform = [&]() -> Transform {
        return [&, opener = ChunkCoder(*cipher_), sealer = ChunkCoder(to),
                plain = SecretBytes()](const Batch& batch, BatchOutput& output) mutable {
            const std::uint64_t offset = batch.first_unit * unit;
            plain.resize(std::max(plain.size(), batch.input.size() + 1));
            std::size_t size = 0;
            opener.open(offset / before.size, batch.input, batch.last, position_, plain,
                        [&](std::size_t opened) { size = opened; });
            output.ready = sealer.seal(offset / after.size, ByteView(plain).first(size), batch.last,
                                       output.space);
        };
    };
    // Looking past an empty last chunk keeps it in one batch with the plaintext's end.
    const Pipeline pipeline{.unit_size = unit / before.size * before.sealed_size(),
                            .units_per_batch = batch_size / unit,
                            .lookahead = Aead::tag_size + 1,
                            .growth = after.growth(),
                            .make_transform = make_transform};
    pipeline.run(source_, out, progress);
}

} // namespace pkx
