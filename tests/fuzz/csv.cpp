// Whatever table is read, pkx writes as CSV that reads back the same.
#include "formats/csv/reader.hpp"
#include "formats/csv/writer.hpp"
#include "fuzz/fuzzer.hpp"

namespace pkx::fuzz {
namespace {

Bytes rewrite(ByteView text, const csv::Options& options) {
    MemorySource source(text);
    const csv::TableReader reader(*source.random_access(), options);
    MemorySink sink;
    csv::TableWriter writer(reader.layout(), sink);
    reader.read(writer);
    return to_bytes(sink.view());
}

} // namespace

void consume(ByteView input) {
    // The length chooses options, so that any file is a seed.
    csv::Options options;
    if (input.size() % 3 == 1) options.round = 2;
    if (input.size() % 5 == 1) options.decimal_mark = csv::Mark::comma;
    if (input.size() % 7 == 1) options.totals = csv::Totals::drop;
    const Bytes written = rewrite(input, options);
    try {
        require(rewrite(written,
                        {.separator = ',', .header_row = 1, .decimal_mark = csv::Mark::point}) ==
                written);
    } catch (const Error&) {
        std::abort(); // pkx wrote what it refuses to read
    }
}

} // namespace pkx::fuzz
