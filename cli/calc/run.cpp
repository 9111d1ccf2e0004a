#include "cli/calc/run.hpp"

#include "cli/calc/patient_sink.hpp"
#include "cli/calc/report.hpp"
#include "cli/calc/servers.hpp"
#include "cli/calc/table_files.hpp"
#include "cli/io/output.hpp"
#include "cli/io/progress_bar.hpp"
#include "cli/io/terminal.hpp"
#include "cli/keys/key_files.hpp"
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

    std::vector<calc::GroupAnswers> answers;
    std::exception_ptr failure; // past the point where another key could help
    try_secret_keys(arguments, Use::calc, [&](const SecretKey& key) {
        key.scheme().require(Use::calc);
        require_strength(key.scheme(), arguments);
        Servers servers(arguments, key);
        calc::Query query(key, order.tables, question, servers.calculation());
        for (const Error& doubt : query.doubts()) warn(doubt.cause(), doubt.remedy());
        ProgressBar progress("calculating", ProgressBar::Unit::steps,
                             !makes_table || !out.is_terminal());
        Rng rng = Rng::system();
        try {
            if (makes_table) {
                PatientSink patient(out, servers.calculation());
                write_table(patient, format, key.public_key(), query.new_table(),
                            [&](calc::RowSink& rows) { query.write_rows(rng, rows, progress); });
            } else {
                answers = query.answers(rng, progress);
            }
        } catch (const Error& error) {
            if (error.fault() != Fault::wrong_key) throw;
            failure = std::current_exception();
        }
    });
    if (failure) std::rethrow_exception(failure);
    if (!makes_table) {
        out.write(bytes_of(arguments.has("json") ? answers_json(question, answers)
                                                 : answers_text(question, answers)));
    }
    out.commit();
}

} // namespace pkx::cli
