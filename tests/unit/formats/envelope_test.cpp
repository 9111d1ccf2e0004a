// Seeded properties of every object type in every spelling.
#include "core/codec.hpp"
#include "formats/envelope.hpp"
#include "formats/text.hpp"
#include "support/test.hpp"

#include <set>

namespace pkx::test {
namespace {

void write_random_fields(const std::vector<Field>& fields, Rng& rng, ByteWriter& out) {
    using enum Field::Kind;
    for (const Field& field : fields) {
        const std::size_t size = rng.u64() % 70;
        switch (field.kind) {
        case u32:
            out.count(rng.u64() >> 32);
            break;
        case u64:
            out.u64(rng.u64() >> 11);
            break;
        case text:
            out.text("\"é\n" + std::string(size % 5, 'x'));
            break;
        case digest:
            out.raw(random_bytes(rng, 32));
            break;
        case blob:
            out.blob(random_bytes(rng, size));
            break;
        case rest:
            out.raw(random_bytes(rng, size));
            break;
        case list:
            out.count(size % 3);
            for (std::size_t i = 0; i < size % 3; ++i) write_random_fields(field.items, rng, out);
        }
    }
}

Bytes spell(const Object& object, ByteView payload, Format format) {
    MemorySink sink;
    EnvelopeWriter writer(sink, format, object);
    writer.write(payload.first(payload.size() / 3));
    writer.write(payload.subspan(payload.size() / 3));
    writer.finish();
    return to_bytes(sink.view());
}

Bytes respell(ByteView file, Format format) {
    MemorySource source(file);
    EnvelopeReader reader(source);
    return spell(reader.object(), read_all(reader.payload(), MiB).value().view(), format);
}

Bytes random_object(const ObjectType& type, Rng& rng, std::size_t payload_size) {
    ByteWriter body;
    write_random_fields(type.fields, rng, body);
    return spell({type.name, "some:scheme", body.view()},
                 random_bytes(rng, type.has_payload ? payload_size : 0), Format::binary);
}

} // namespace

TEST_CASE("every spelling is lossless, at every length modulo the line width") {
    Rng rng = seeded(1);
    for (const ObjectType& type : object_types()) {
        for (std::size_t round = 0; round < 100; ++round) {
            const Bytes binary = random_object(type, rng, round < 97 ? round : 3000 * round);
            for (const Format format : {Format::binary, Format::json, Format::armor}) {
                REQUIRE((respell(respell(binary, format), Format::binary) == binary));
            }
        }
    }
}

TEST_CASE("a flipped, missing or added byte never gives another object") {
    Rng rng = seeded(2);
    std::set<std::string> layouts;
    for (const ObjectType& type : object_types()) {
        std::string layout;
        for (const Field& field : type.fields) layout += field.name;
        // Keys and files get every change at every place. The protocols' types share that code, so
        // each of their layouts gets the three changes in turn.
        const bool is_basic = type.code < 16;
        if (!is_basic && !layouts.insert(layout).second) continue;
        const Bytes binary = random_object(type, rng, 0);
        for (const Format format : {Format::binary, Format::json, Format::armor}) {
            const Bytes file = respell(binary, format);
            for (std::size_t at = 0; at < 3 * file.size(); at += is_basic ? 1 : 7) {
                Bytes changed = file;
                const auto place = changed.begin() + static_cast<std::ptrdiff_t>(at / 3);
                if (at % 3 == 0) *place ^= static_cast<std::uint8_t>(1U << rng.u64() % 8);
                if (at % 3 == 1) changed.erase(place);
                if (at % 3 == 2) changed.insert(place, static_cast<std::uint8_t>(rng.u64()));
                Bytes read;
                const auto fault = fault_of([&] { read = respell(changed, Format::binary); });
                // Text may change harmlessly, and a payload has its own authentication.
                const bool harmless = type.has_payload ? text_of(read).starts_with(text_of(binary))
                                                       : format != Format::binary && read == binary;
                INFO(type.name << " as " << name_of(format) << " at " << at / 3);
                REQUIRE((fault ? fault == Fault::bad_input : harmless));
            }
        }
    }
}

TEST_CASE("type codes and names are unique") {
    for (const ObjectType& type : object_types()) {
        CHECK(std::ranges::count(object_types(), type.code, &ObjectType::code) == 1);
        CHECK(find_object_type(type.name) == &type);
    }
}

TEST_CASE("base64 has one spelling") {
    for (const bool secret : {false, true}) {
        const Base64 codec{secret};
        // A long text goes to another library than a short one.
        for (const std::size_t zeros : {0, 30'000}) {
            const std::string start(zeros / 3 * 4, 'A');
            const std::string plain = std::string(zeros, '\0') + "fooba";
            Bytes out(zeros + 12);
            CHECK(codec.encode(bytes_of(plain)) == start + "Zm9vYmE=");
            CHECK(codec.decode(start + "Zm9vYmE=", out) == plain.size());
            for (const char* bad :
                 {"Zm9vYmF=", "Zm9vYmE", "Zm==YmE=", "    YmE=", "Zm9vYm\xc3=", "Z-9vYmE="}) {
                CHECK_FALSE(codec.decode(start + bad, out).has_value());
            }
            CHECK_FALSE(codec.decode("    " + start + "YmE=", out).has_value());
        }
    }
}

} // namespace pkx::test
