// The calculator's stored forms and conversions, with keys, randomness and values marked undefined
// for Valgrind.
//
//   check_calc SCHEME BACKEND
#include "core/library.hpp"
#include "core/scoped_settings.hpp"
#include "protocols/calc/cells.hpp"
#include "protocols/calc/conversion.hpp"
#include "schemes/registry.hpp"

namespace pkx::calc {
namespace {

bool check(const Scheme& scheme) {
    auto seed = Rng::system().draw<Seed>();
    ct::classify(seed.view());
    Rng rng(std::move(seed));
    const KeyPair keys = generate_keys(scheme, rng);
    const auto file_key = rng.draw<FileKey>();
    Words values(2);
    rng.fill(mutable_bytes_of(values));

    Bytes cells(values.size() * cell_size(scheme));
    CellSealer(keys.public_key, file_key, rng.fork()).seal(0, 3, values, cells);
    ct::declassify(cells); // a table is published
    if (const SafePrimeGroup* group = same_r_group(scheme)) {
        Transformer transformer(*group, keys.secret_key, rng.fork());
        Bytes answer;
        const auto ask = [&](Message kind, ByteView question, std::size_t /*size*/) {
            return ByteView(answer = transformer.answer(kind, question));
        };
        Converter converter(*group, ask, rng.fork());
        cells = converter.to_stored(converter.at_degree(converter.to_arithmetic(cells), 2));
        ct::declassify(cells); // so is a result
    }
    Words opened;
    CellOpener(keys.secret_key, file_key).open(0, 3, cells, opened);
    return ct::declassify(ct::equal(bytes_of(opened), bytes_of(values)));
}

} // namespace
} // namespace pkx::calc

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape): a crash fails the check
    using namespace pkx;
    initialise_libraries();
    const std::vector<std::string_view> arguments(argv + 1, argv + argc);
    for (const Backend candidate : available_backends()) {
        if (name_of(candidate) != arguments.at(1)) continue;
        const ScopedSettings settings(candidate, 1);
        return calc::check(find_scheme(arguments.at(0))) ? 0 : 1;
    }
    return 1;
}
