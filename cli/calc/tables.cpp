// calc encrypt and calc decrypt.
#include "cli/calc/actions.hpp"
#include "cli/calc/spool.hpp"
#include "cli/calc/table_files.hpp"
#include "cli/io/input.hpp"
#include "cli/io/output.hpp"
#include "cli/io/progress_bar.hpp"
#include "cli/io/terminal.hpp"
#include "cli/keys/key_files.hpp"
#include "cli/options.hpp"
#include "formats/csv/reader.hpp"
#include "formats/csv/writer.hpp"

namespace pkx::cli {
namespace {

csv::Options csv_options(const Arguments& arguments) {
    csv::Options options{.columns = arguments.values("columns"),
                         .header_row = arguments.number("header-row", 1, UINT32_MAX),
                         .round = arguments.number("round", 0, csv::most_places)};
    if (const auto name = arguments.value("separator")) {
        options.separator = name == "comma" ? ',' : name == "semicolon" ? ';' : '\t';
    }
    if (const auto name = arguments.value("decimal")) {
        options.decimal_mark = name == "point" ? csv::Mark::point : csv::Mark::comma;
    }
    if (const auto name = arguments.value("totals")) {
        options.totals = name == "keep" ? csv::Totals::keep : csv::Totals::drop;
    }
    return options;
}

} // namespace

void encrypt_table(const Arguments& arguments) {
    const Format format = chosen_format(arguments).value_or(Format::binary);
    const csv::Options options = csv_options(arguments);
    Input input(arguments.input_path());
    const PublicKey key = load_public_key(arguments.value("recipient").value());
    key.scheme().require(Use::calc);
    require_strength(key.scheme(), arguments);
    Output out(arguments, content_of(format));

    std::optional<Spool> spool;
    RandomAccess* file = input.random_access();
    if (file == nullptr) file = &spool.emplace(input);
    concerning(input.name(), [&] {
        ProgressBar progress("encrypting", ProgressBar::Unit::bytes, !out.is_terminal());
        if (!spool) progress.expect(2 * input.size_hint().value_or(0));
        const csv::TableReader reader(*file, options, progress);
        if (spool) progress.expect(2 * spool->size()); // known only after the first pass
        for (const std::string& remark : reader.notes()) note(input.name() + ": " + remark);
        write_table(out, format, key, reader.layout(), [&](calc::RowSink& rows) {
            reader.read(rows);
            input.require_unchanged();
        });
    });
    out.commit();
}

void decrypt_table(const Arguments& arguments) {
    const auto input = std::make_shared<Input>(arguments.input_path());
    const calc::OpenTable table = concerning(input->name(), [&] { return read_table(input); });
    const SecretKey key = load_secret_key(arguments);
    key.scheme().require(Use::calc);
    Output out(arguments, Content::plaintext);
    concerning(input->name(), [&] {
        ProgressBar progress("decrypting", ProgressBar::Unit::steps, !out.is_terminal());
        csv::TableWriter writer(table.head.layout, out);
        calc::decrypt_table(
            table.head, *table.payload, key,
            [&](const calc::Group& group) { writer.write(group.lanes); }, progress);
    });
    out.commit();
}

} // namespace pkx::cli
