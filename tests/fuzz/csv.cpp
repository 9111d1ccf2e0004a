// Whatever table is read, pkx writes as CSV that reads back the same.
#include "formats/csv/reader.hpp"
#include "formats/csv/writer.hpp"
#include "fuzz/fuzzer.hpp"

namespace pkx::fuzz {
namespace {

struct Rewritten {
    Bytes text;
    calc::Layout layout;
};

Rewritten rewrite(ByteView text, const csv::Options& options) {
    MemorySource source(text);
    const csv::TableReader reader(*source.random_access(), options);
    MemorySink sink;
    reader.read(
        4, [&] { return csv::TableWriter(reader.layout()); }, sink);
    return {to_bytes(sink.view()), reader.layout()};
}

/// Anyone with the public key can put any bytes in a group's text.
void write_forged_text(ByteView text) {
    const calc::Layout layout{2, {{.name = "a", .bits = 0, .limbs = 0, .has_text = true}}};
    try {
        (void)csv::TableWriter(layout)({.rows = 2, .text = std::string(text_of(text))});
    } catch (const Error& error) {
        require(error.fault() == Fault::bad_input);
    }
}

} // namespace

void consume(ByteView input) {
    write_forged_text(input);
    // The length chooses options, so that any file is a seed.
    csv::Options options;
    if (input.size() % 3 == 1) options.round = 2;
    if (input.size() % 5 == 1) options.decimal_mark = csv::Mark::comma;
    if (input.size() % 7 == 1) options.totals = csv::Totals::drop;
    if (input.size() % 11 == 1) options.categories = {"a"};
    const Rewritten first = rewrite(input, options);

    csv::Options plain{.separator = ',',
                       .header_row = 1,
                       .decimal_mark = csv::Mark::point,
                       .totals = csv::Totals::keep};
    for (const calc::Column& column : first.layout.columns) {
        if (column.has_text) plain.text.push_back(column.name);
    }
    try {
        const Rewritten second = rewrite(first.text, plain);
        // Text that is all spaces makes a blank row, and a last row of text may pass for a
        // footnote.
        const bool keeps_rows = second.layout.rows == first.layout.rows;
        require(second.text == first.text || (!keeps_rows && first.layout.has_text()));
    } catch (const Error&) {
        require(first.layout.has_text()); // or pkx wrote numbers that it refuses to read
    }
}

} // namespace pkx::fuzz
