#include "stream/message_digest.hpp"
#include "stream/payload.hpp"
#include "support/test.hpp"

namespace pkx::test {
namespace {

constexpr std::size_t batch_size = chunks_per_batch * chunk_size;
const Digest context = Hash("test").add("context").digest();

FileKey key(std::uint64_t seed = 0) {
    return seeded(seed).draw<FileKey>();
}

/// Hides random access, as a pipe does.
struct Streamed final : Source {
    explicit Streamed(ByteView bytes) : inner(bytes) {}
    std::size_t read(MutableByteView out) override { return inner.read(out); }
    MemorySource inner;
};

template <class From = MemorySource>
Bytes encrypt(ByteView message) {
    From source(message);
    MemorySink sink;
    Rng rng = seeded(1);
    encrypt_payload(key(), context, rng, source, sink);
    return to_bytes(sink.view());
}

template <class From = MemorySource>
Bytes decrypt(ByteView payload, ByteRange range = {}) {
    From source(payload);
    MemorySink sink;
    PayloadReader(key(), context, source, 0).decrypt(sink, range);
    return to_bytes(sink.view());
}

Bytes message_of(std::size_t size) {
    Rng rng = seeded(size);
    return random_bytes(rng, size);
}

} // namespace

TEST_CASE("payloads round-trip at every edge, alike from any source on any number of threads") {
    const std::size_t edge = GENERATE(as<std::size_t>(), 1, chunk_size, batch_size, 9 * batch_size);
    for (const std::size_t size : {edge - 1, edge, edge + 1}) {
        const Bytes message = message_of(size);
        const Bytes payload = encrypt(message);
        CHECK(payload.size() == payload_size(size));
        for (const std::size_t threads : {1, 2, 7}) {
            const ScopedSettings scope(backend(), threads);
            CHECK((encrypt(message) == payload));
            CHECK((encrypt<Streamed>(message) == payload));
            CHECK((decrypt(payload) == message));
            CHECK((decrypt<Streamed>(payload) == message));
        }
    }
}

TEST_CASE("a payload that is cut, extended or reordered is refused") {
    const Bytes payload = encrypt(message_of(2 * batch_size));
    const auto refused = [](ByteView bytes) {
        return fault_of([&] { decrypt(bytes); }) == Fault::bad_input &&
               fault_of([&] { decrypt<Streamed>(bytes); }) == Fault::bad_input;
    };
    for (const std::size_t chunks : {0, 1, 16, 32}) {
        const std::size_t edge = payload_prefix_size + chunks * sealed_chunk_size;
        for (const std::size_t size : {edge - 1, edge, edge + 1, edge + 15}) {
            CHECK(refused(ByteView(payload).first(size)));
        }
    }
    Bytes longer = payload;
    longer.push_back(0);
    CHECK(refused(longer));
    Bytes swapped = payload;
    const auto first = swapped.begin() + payload_prefix_size;
    std::swap_ranges(first, first + sealed_chunk_size, first + sealed_chunk_size);
    CHECK(refused(swapped));
}

TEST_CASE("the commitment binds the key and the context") {
    const Bytes payload = encrypt({});
    MemorySource first(payload);
    CHECK(fault_of([&] { PayloadReader(key(1), context, first, 0); }) == Fault::bad_input);
    MemorySource second(payload);
    CHECK(fault_of([&] { PayloadReader(key(), Digest{}, second, 0); }) == Fault::bad_input);
}

TEST_CASE("nothing from a damaged chunk onwards is released") {
    const Bytes message = message_of(8 * batch_size);
    Bytes payload = encrypt(message);
    payload[payload_size(3 * batch_size + 5)] ^= 1;
    const ScopedSettings scope(backend(), 4);
    MemorySource source(payload);
    MemorySink sink;
    CHECK(fault_of([&] { PayloadReader(key(), context, source, 0).decrypt(sink); }) ==
          Fault::bad_input);
    CHECK(std::ranges::equal(sink.view(), ByteView(message).first(3 * batch_size)));
}

TEST_CASE("a range equals that slice of the message") {
    const std::size_t size = GENERATE(as<std::size_t>(), 0, 100, batch_size, 2 * batch_size + 77);
    const Bytes message = message_of(size);
    const Bytes payload = encrypt(message);
    for (const std::size_t offset : {std::size_t{0}, chunk_size - 1, chunk_size, size / 2, size}) {
        for (const std::size_t length : {std::size_t{0}, std::size_t{2}, batch_size, SIZE_MAX}) {
            if (offset > size) continue;
            const Bytes slice =
                to_bytes(ByteView(message).subspan(offset, std::min(length, size - offset)));
            CHECK((decrypt(payload, {offset, length}) == slice));
            CHECK((decrypt<Streamed>(payload, {offset, length}) == slice));
        }
    }
    for (const std::size_t offset : {size + 1, size + 5 * chunk_size, SIZE_MAX}) {
        CHECK(fault_of([&] { decrypt(payload, {offset, 1}); }) == Fault::usage);
        CHECK(fault_of([&] { decrypt<Streamed>(payload, {offset, 1}); }) == Fault::usage);
        const ByteView cut = ByteView(payload).first(payload.size() - 16);
        CHECK(fault_of([&] { decrypt(cut, {offset, 1}); }) == Fault::bad_input);
    }
}

TEST_CASE("a message's digest follows its definition") {
    const Bytes message = message_of(2 * leaf_size);
    Streamed source(message);
    CHECK(message_digest(source) == Hash("message")
                                        .add(leaf_digest(ByteView(message).first(leaf_size)))
                                        .add(leaf_digest(ByteView(message).last(leaf_size)))
                                        .add(leaf_digest({}))
                                        .digest());
}

} // namespace pkx::test
