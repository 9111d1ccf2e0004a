// calc encrypt and calc decrypt.
#include "cli/advice.hpp"
#include "cli/calc/actions.hpp"
#include "cli/calc/spool.hpp"
#include "cli/calc/table_files.hpp"
#include "cli/io/input.hpp"
#include "cli/io/output.hpp"
#include "cli/io/progress_bar.hpp"
#include "cli/io/terminal.hpp"
#include "cli/keys/key_files.hpp"
#include "cli/options.hpp"
#include "core/spelling.hpp"
#include "formats/csv/reader.hpp"
#include "formats/csv/writer.hpp"

#include <map>

namespace pkx::cli {
namespace {

/// A smaller file is not worth a scratch file, and a stream already takes one.
constexpr std::uint64_t least_stashed_bytes = 4 * MiB;

csv::Options csv_options(const Arguments& arguments) {
    csv::Options options{.columns = arguments.values("columns"),
                         .categories = arguments.values("categories"),
                         .text = arguments.values("text"),
                         .missing = arguments.values("missing"),
                         .header_row = arguments.number("header-row", 1, UINT32_MAX),
                         .round = arguments.number("round", 0, calc::most_column_decimals)};
    if (const auto name = arguments.value("separator")) {
        const std::map<std::string_view, char> separators{
            {"comma", ','}, {"semicolon", ';'}, {"tab", '\t'}, {"pipe", '|'}, {"space", ' '}};
        options.separator = separators.at(*name);
    }
    if (const auto name = arguments.value("decimal")) {
        options.decimal_mark = name == "point" ? csv::Mark::point : csv::Mark::comma;
    }
    if (const auto name = arguments.value("totals")) {
        options.totals = name == "keep" ? csv::Totals::keep : csv::Totals::drop;
    }
    return options;
}

void show_remarks(const csv::TableReader& reader, const std::string& name) {
    const std::string subject = name + ": ";
    for (const Error& loss : reader.remarks().losses) {
        warn(subject + loss.cause(), with_advice(loss).remedy());
    }
    for (const std::string& remark : reader.remarks().notes) note(subject + remark);
    std::string names;
    for (const calc::Column& column : reader.layout().columns) {
        if (column.lanes() == 0) names += (names.empty() ? "" : ", ") + quote(column.name);
    }
    if (!names.empty()) {
        note(subject + "stored as text, which a query can use only with --categories: " + names);
    }
}

void encrypt_rows(const csv::TableReader& reader, const PublicKey& key, NewTable& table) {
    const auto make_sealer = [&]() -> csv::GroupEncoder {
        const auto sealer = std::make_shared<calc::GroupSealer>(table.head, key, table.header.key,
                                                                table.rng.fork());
        return [sealer](const calc::Group& group) { return sealer->seal(group); };
    };
    reader.read(table.head.group_rows, make_sealer, table.payload);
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
    std::optional<ScratchStash> stash;
    if (!spool && input.size_hint() >= least_stashed_bytes) stash.emplace();
    concerning(input.name(), [&] {
        ProgressBar progress("encrypting", ProgressBar::Unit::bytes, !out.is_terminal());
        if (!spool) progress.expect(2 * input.size_hint().value_or(0));
        const csv::TableReader reader(*file, options, progress, stash ? &*stash : nullptr);
        if (spool) progress.expect(2 * spool->size()); // known only after the first pass
        show_remarks(reader, input.name());
        NewTable table(out, format, key, reader.layout(), reader.dictionary(),
                       reader.longest_row());
        encrypt_rows(reader, key, table);
        input.require_unchanged();
        table.payload.finish();
    });
    out.commit();
}

void decrypt_table(const Arguments& arguments) {
    const auto input = std::make_shared<Input>(arguments.input_path());
    const calc::OpenTable table = concerning(input->name(), [&] { return read_table(input); });
    Output out(arguments, Content::plaintext);
    csv::TableWriter writer(table.head.layout, arguments.has("verbatim") ? csv::Formulas::keep
                                                                         : csv::Formulas::disarm);
    try_secret_keys(arguments, Use::calc, [&](const SecretKey& key) {
        key.scheme().require(Use::calc);
        concerning(input->name(), [&] {
            ProgressBar progress("decrypting", ProgressBar::Unit::steps, !out.is_terminal());
            calc::decrypt_table(
                table.head, *table.payload, key,
                [&](const calc::Group& group) { out.write(writer(group)); }, progress);
        });
    });
    out.commit();
    if (writer.disarmed() != 0) {
        warn("put an apostrophe before " + counted(writer.disarmed(), "cell") +
                 " of text that a spreadsheet would run as a formula",
             "--verbatim writes all text as it was");
    }
}

} // namespace pkx::cli
