// Any object in any spelling.
#include "formats/envelope.hpp"
#include "formats/text.hpp"
#include "fuzz/fuzzer.hpp"

namespace pkx::fuzz {
namespace {

Bytes respell(ByteView file, Format format) {
    MemorySource source(file);
    EnvelopeReader reader(source);
    MemorySink sink;
    EnvelopeWriter writer(sink, format, reader.object());
    writer.write(read_all(reader.payload(), MiB).value().view());
    writer.finish();
    return to_bytes(sink.view());
}

} // namespace

void consume(ByteView input) {
    MemorySource existing(input);
    const bool is_protected = holds_secret(existing);
    const Bytes binary = respell(input, Format::binary);
    require(input[0] != binary[0] || std::ranges::equal(input, binary)); // one binary encoding
    MemorySource canonical(binary);
    // JSON may escape any letter, which no writer of keys does.
    require(is_protected || !holds_secret(canonical) || std::ranges::count(input, '\\') != 0);
    for (const Format format : {Format::armor, Format::json}) {
        const Bytes text = respell(binary, format);
        try {
            require(respell(text, Format::binary) == binary);
        } catch (const Error&) {
            std::abort(); // pkx wrote what it refuses to read
        }
    }
}

} // namespace pkx::fuzz
