#include "stream/cobblestone.hpp"
#include "stream/message_digest.hpp"
#include "support/test.hpp"

#include <future>

namespace pkx::test {
namespace {

constexpr Chunking short_last{.size = 16 * KiB, .last_may_be_full = false};
constexpr Chunking marked_last{.size = 64 * KiB, .last_may_be_full = true};

class PlainCipher final : public PayloadCipher {
public:
    explicit PlainCipher(Chunking chunking) : chunking_(chunking) {}

    [[nodiscard]] Chunking chunking() const override { return chunking_; }
    [[nodiscard]] Aead make_aead() const override {
        return {Aead::Algorithm::aes_256_gcm, FileKey().view()};
    }
    [[nodiscard]] Nonce nonce(std::uint64_t chunk, bool last) const override {
        Nonce nonce{};
        copy_bytes(bytes_of(std::array{chunk}), nonce);
        nonce.back() = last && chunking_.last_may_be_full ? 1 : 0;
        return nonce;
    }

private:
    Chunking chunking_;
};

/// Hides random access, as a pipe does, and pauses after every `burst` bytes.
template <std::size_t burst>
struct Bursts : Source {
    explicit Bursts(ByteView bytes) : inner(bytes) {}
    std::size_t read(MutableByteView out) override { return inner.read(out); }
    std::size_t read_available(MutableByteView out) override {
        return read(out.first(std::min(burst, out.size())));
    }
    MemorySource inner;
};
using Streamed = Bursts<SIZE_MAX>;
using Trickle = Bursts<50'001>;

/// A stream that stays open after its last byte.
struct OpenEnded final : Streamed {
    using Streamed::Streamed;
    std::size_t read_available(MutableByteView out) override {
        if (const std::size_t size = read(out); size != 0) return size;
        if (on_wait) on_wait();
        interrupted.get_future().wait();
        throw Error(Fault::system, "interrupted", "");
    }
    void interrupt() override {
        if (!std::exchange(was_interrupted, true)) interrupted.set_value();
    }
    std::function<void()> on_wait;
    std::promise<void> interrupted;
    bool was_interrupted = false;
};

template <class From = MemorySource>
Bytes encrypt(Chunking chunking, ByteView message) {
    From source(message);
    MemorySink sink;
    encrypt_payload(PlainCipher(chunking), source, sink);
    return to_bytes(sink.view());
}

PayloadReader reader_of(Chunking chunking, Source& source) {
    return {std::make_unique<PlainCipher>(chunking), source, 0};
}

template <class From = MemorySource>
Bytes decrypt(Chunking chunking, ByteView payload, ByteRange range = {}) {
    From source(payload);
    MemorySink sink;
    reader_of(chunking, source).decrypt(sink, range);
    return to_bytes(sink.view());
}

template <class From>
Bytes reencrypt(Chunking from, Chunking to, ByteView payload) {
    From source(payload);
    MemorySink sink;
    reader_of(from, source).reencrypt(PlainCipher(to), sink);
    return to_bytes(sink.view());
}

/// What a payload releases before it is refused.
template <class From>
Bytes salvage(Chunking chunking, ByteView payload) {
    From source(payload);
    MemorySink sink;
    CHECK(fault_of([&] { reader_of(chunking, source).decrypt(sink); }) == Fault::bad_input);
    return to_bytes(sink.view());
}

Bytes message_of(std::size_t size) {
    Rng rng = seeded(size);
    return random_bytes(rng, size);
}

} // namespace

TEST_CASE("payloads round-trip at every edge, alike from any source on any number of threads") {
    const Chunking chunking = GENERATE(short_last, marked_last);
    const Chunking other = chunking.last_may_be_full ? short_last : marked_last;
    for (const std::size_t edge : {std::size_t{1}, chunking.size, batch_size, 3 * batch_size}) {
        for (const std::size_t size : {edge - 1, edge, edge + 1}) {
            const Bytes message = message_of(size);
            const Bytes payload = encrypt(chunking, message);
            const std::size_t full = size / chunking.size;
            const bool ends_full =
                chunking.last_may_be_full && full != 0 && size % chunking.size == 0;
            CHECK(payload.size() == size + (full + (ends_full ? 0 : 1)) * Aead::tag_size);
            const Bytes other_payload = encrypt(other, message);
            for (const std::size_t threads : {1, 5}) {
                const ScopedSettings scope(backend(), threads);
                CHECK((encrypt(chunking, message) == payload));
                CHECK((encrypt<Streamed>(chunking, message) == payload));
                CHECK((encrypt<Trickle>(chunking, message) == payload));
                CHECK((decrypt(chunking, payload) == message));
                CHECK((decrypt<Streamed>(chunking, payload) == message));
                CHECK((decrypt<Trickle>(chunking, payload) == message));
                CHECK((reencrypt<MemorySource>(chunking, other, payload) == other_payload));
                CHECK((reencrypt<Trickle>(chunking, other, payload) == other_payload));
                CHECK((reencrypt<Streamed>(chunking, chunking, payload) == payload));
            }
        }
    }
}

TEST_CASE(
    "a payload that is cut, extended or reordered releases its intact start, and is refused") {
    const Chunking chunking = GENERATE(short_last, marked_last);
    const std::size_t step = chunking.sealed_size();
    const Bytes message = message_of(2 * batch_size);
    const Bytes payload = encrypt(chunking, message);
    const auto releases = [&](ByteView bytes, std::size_t chunks) {
        const Bytes expected = to_bytes(ByteView(message).first(chunks * chunking.size));
        return salvage<MemorySource>(chunking, bytes) == expected &&
               salvage<Streamed>(chunking, bytes) == expected;
    };
    const std::size_t per_batch = batch_size / chunking.size;
    for (const std::size_t chunks : {std::size_t{0}, std::size_t{1}, per_batch, per_batch + 2}) {
        for (const std::size_t extra :
             {std::size_t{0}, std::size_t{1}, std::size_t{16}, step - 1}) {
            CHECK(releases(ByteView(payload).first(chunks * step + extra), chunks));
        }
        Bytes flipped = payload;
        flipped[chunks * step + 5] ^= 1;
        CHECK(releases(flipped, chunks));
    }
    Bytes longer = payload;
    longer.push_back(0);
    CHECK(releases(longer, 2 * per_batch));
    Bytes swapped = payload;
    std::swap_ranges(swapped.data(), swapped.data() + step, swapped.data() + step);
    CHECK(releases(swapped, 0));
}

TEST_CASE("damage ends the work, although the input stays open") {
    const ScopedSettings scope(backend(), 3);
    Bytes payload = encrypt(short_last, message_of(3 * batch_size));
    payload[payload.size() - 20] ^= 1;
    for (int round = 0; round < 20; ++round) {
        OpenEnded source(payload);
        NullSink sink;
        CHECK(fault_of([&] { reader_of(short_last, source).decrypt(sink); }) == Fault::bad_input);
    }
}

TEST_CASE("each whole chunk is written before the pipeline waits for more") {
    const Bytes message = message_of(2 * short_last.size + 100);
    OpenEnded source(message);
    MemorySink sink;
    source.on_wait = [&] { source.interrupt(); };
    CHECK(fault_of([&] { encrypt_payload(PlainCipher(short_last), source, sink); }) ==
          Fault::system);
    CHECK(sink.view().size() == 2 * short_last.sealed_size());
}

TEST_CASE("an input that changed never becomes a whole payload") {
    struct Torn final : Streamed {
        using Streamed::Streamed;
        void require_unchanged() const override { throw Error(Fault::system, "changed", ""); }
    };
    const Chunking chunking = GENERATE(short_last, marked_last);
    for (const std::size_t size : {std::size_t{10}, batch_size, 3 * batch_size + 10}) {
        const Bytes message = message_of(size);
        Torn source(message);
        MemorySink sink;
        CHECK(fault_of([&] { encrypt_payload(PlainCipher(chunking), source, sink); }) ==
              Fault::system);
        CHECK(fault_of([&] { decrypt(chunking, sink.view()); }) == Fault::bad_input);
    }
}

TEST_CASE("a range equals that slice of the message") {
    const Chunking chunking = GENERATE(short_last, marked_last);
    const std::size_t size = GENERATE(as<std::size_t>(), 0, 100, batch_size, 2 * batch_size + 77);
    const Bytes message = message_of(size);
    const Bytes payload = encrypt(chunking, message);
    for (const std::size_t offset :
         {std::size_t{0}, chunking.size - 1, chunking.size, size / 2, size}) {
        for (const std::size_t length : {std::size_t{0}, std::size_t{2}, batch_size, SIZE_MAX}) {
            if (offset > size) continue;
            const Bytes slice =
                to_bytes(ByteView(message).subspan(offset, std::min(length, size - offset)));
            CHECK((decrypt(chunking, payload, {offset, length}) == slice));
            CHECK((decrypt<Trickle>(chunking, payload, {offset, length}) == slice));
        }
    }
    for (const std::size_t offset : {size + 1, size + 5 * chunking.size, SIZE_MAX}) {
        CHECK(fault_of([&] { decrypt(chunking, payload, {offset, 1}); }) == Fault::usage);
        CHECK(fault_of([&] { decrypt<Streamed>(chunking, payload, {offset, 1}); }) == Fault::usage);
        const ByteView cut = ByteView(payload).first(payload.size() - 16);
        CHECK(fault_of([&] { decrypt(chunking, cut, {offset, 1}); }) == Fault::bad_input);
    }
}

TEST_CASE("Cobblestone's commitment binds the key and the context") {
    Rng rng = seeded(1);
    const auto key = rng.draw<FileKey>();
    const Digest context{1};
    MemorySink prefix;
    (void)cobblestone::begin(key, context, rng, prefix);
    const auto opening = [&](const FileKey& with, const Digest& under) {
        MemorySource source(prefix.view());
        return fault_of([&] { (void)cobblestone::resume(with, under, source, 0); });
    };
    CHECK_FALSE(opening(key, context).has_value());
    CHECK(opening(FileKey(), context) == Fault::bad_input);
    CHECK(opening(key, Digest{}) == Fault::bad_input);
}

TEST_CASE("a message's digest follows its definition") {
    const Bytes message = message_of(2 * leaf_size);
    Trickle source(message);
    CHECK(message_digest(source) == Hash("message")
                                        .add(leaf_digest(ByteView(message).first(leaf_size)))
                                        .add(leaf_digest(ByteView(message).last(leaf_size)))
                                        .add(leaf_digest({}))
                                        .digest());
}

} // namespace pkx::test
