#include "cli/calc/run.hpp"

#include "cli/calc/patient_sink.hpp"
#include "cli/calc/report.hpp"
#include "cli/calc/servers.hpp"
#include "cli/calc/table_files.hpp"
#include "cli/io/output.hpp"
#include "cli/io/progress_bar.hpp"
#include "cli/io/terminal.hpp"
#include "cli/keys/key_files.hpp"
#include "cli/keys/old_keys.hpp"
#include "cli/options.hpp"
#include "core/spelling.hpp"
#include "formats/csv/names.hpp"
#include "protocols/calc/owner.hpp"

#include <sodium.h>

namespace pkx::cli {
namespace {

bool is_expression(std::string_view operand) {
    const bool is_path = operand.ends_with(".pkxt") || operand.starts_with('/') ||
                         operand.starts_with("./") || operand.starts_with("../");
    return !is_path && operand.find_first_of("(=") != std::string_view::npos;
}

/// The path by which a server on this machine, whose root is /, finds the table.
std::string local_path(const std::string& name) {
    if (name == "-" || descriptor_named(name)) {
        throw Error(Fault::usage, "a server cannot read a table from a stream",
                    "save the table as a file first");
    }
    std::error_code error;
    std::string path = std::filesystem::canonical(name, error);
    if (error) throw system_error("open", name, error.value());
    remember_input(path);
    return path;
}

void pin(std::span<calc::WantedTable> tables, std::span<const std::string> ids) {
    if (!ids.empty() && ids.size() != tables.size()) {
        throw Error(Fault::usage, "the pins are not as many as the tables",
                    "give --pin once for each table, in the same order");
    }
    for (std::size_t i = 0; i < ids.size(); ++i) {
        Digest& id = tables[i].id.emplace();
        if (ids[i].size() != 2 * id.size() ||
            sodium_hex2bin(id.data(), id.size(), ids[i].data(), ids[i].size(), nullptr, nullptr,
                           nullptr) != 0) {
            throw Error(Fault::usage, quote(ids[i]) + " is not a table's ID",
                        "give the 64 hexadecimal digits that 'pkx inspect' shows for a copy "
                        "that you trust");
        }
    }
}

struct Order {
    explicit Order(const Arguments& arguments) {
        const std::vector<std::string>& words = arguments.operands();
        for (const std::string& word : words) {
            // The first is a table whatever its name, unless no other could be.
            const bool is_first_table = &word == words.data() && !word.ends_with(')');
            if (is_first_table || !is_expression(word)) {
                tables.push_back({word});
            } else {
                question.expressions.push_back(calc::parse_expression(word));
            }
        }
        if (tables.empty()) {
            throw Error(Fault::usage, "no table is given",
                        "name one before the expressions; write an odd name as ./NAME");
        }
        if (question.expressions.empty()) {
            throw Error(Fault::usage, "no expression is given",
                        "add a statistic such as 'mean(age)' or 'count()', or a new column such "
                        "as 'months = 12 * age'");
        }
        question.by = arguments.values("by");
        for (const std::string& text : arguments.values("where")) {
            question.where.push_back(calc::parse_condition(text));
        }
        calc::require_coherent(question);
        pin(tables, arguments.values("pin"));
        if (!Servers::tables_are_local(arguments)) return;
        for (calc::WantedTable& table : tables) table.name = local_path(table.name);
    }

    std::vector<calc::WantedTable> tables;
    calc::Question question;
};

/// A query whose tables the key has opened.
struct OpenQuery {
    OpenQuery(const Arguments& arguments, const Order& order, SecretKey owner)
        : key(std::move(owner)), servers(arguments, key),
          query(key, order.tables, order.question, servers.calculation()) {}

    SecretKey key;
    Servers servers;
    calc::Query query;
};

/// A key that was rotated away opens tables, but whatever is new goes to the default key.
PublicKey new_table_recipient(const Arguments& arguments, const SecretKey& key) {
    if (arguments.has("identity") || old_key_paths().empty()) return key.public_key();
    if (has_default_key()) {
        PublicKey current = default_public_key(arguments);
        if (current.fingerprint() == key.fingerprint()) return current;
        if (current.scheme().info().serves(Use::calc)) {
            require_strength(current.scheme(), arguments);
            note("an old key opened the input; the new table is encrypted to your default key");
            return current;
        }
    }
    warn(
        "the new table is encrypted to an old key, since you have no default calc key",
        "keep the old key, or decrypt the table and encrypt it to a key from 'pkx keygen -s calc'");
    return key.public_key();
}

void write_new_table(OpenQuery& open, const PublicKey& recipient, Format format, Output& out) {
    ProgressBar progress("calculating", ProgressBar::Unit::steps, !out.is_terminal());
    Rng rng = Rng::system();
    PatientSink patient(out, open.servers.calculation());
    write_table(patient, format, recipient, open.query.new_table(),
                [&](calc::RowSink& rows) { open.query.write_rows(rng, rows, progress); });
}

std::vector<calc::GroupAnswers> answers_to(calc::Query& query) {
    ProgressBar progress("calculating", ProgressBar::Unit::steps, true);
    Rng rng = Rng::system();
    return query.answers(rng, progress);
}

} // namespace

void run_query(const Arguments& arguments) {
    const Order order(arguments);
    const calc::Question& question = order.question;
    const bool makes_table = question.expressions[0].is_new_column();
    const std::optional<Format> chosen = chosen_format(arguments);
    if (makes_table ? arguments.has("json") : chosen.has_value()) {
        throw Error(Fault::usage, "--json is for statistics, and --format is for a new table",
                    "use the one that suits " + quote(question.expressions[0].text));
    }
    for (const calc::Expression& each : question.expressions) csv::require_storable(each.name);
    const Format format = chosen.value_or(Format::binary);
    Output out(arguments, makes_table ? content_of(format) : Content::plaintext);

    std::optional<OpenQuery> opened;
    try_secret_keys(arguments, Use::calc, [&](SecretKey key) {
        key.scheme().require(Use::calc);
        require_strength(key.scheme(), arguments);
        opened.emplace(arguments, order, std::move(key));
    });
    OpenQuery& open = opened.value();
    for (const Error& doubt : open.query.doubts()) warn(doubt.cause(), doubt.remedy());
    if (makes_table) {
        write_new_table(open, new_table_recipient(arguments, open.key), format, out);
    } else {
        const std::vector<calc::GroupAnswers> answers = answers_to(open.query);
        opened.reset(); // the servers need not wait for a slow reader
        out.write(bytes_of(arguments.has("json") ? answers_json(question, answers)
                                                 : answers_text(question, answers)));
    }
    out.commit();
}

} // namespace pkx::cli
