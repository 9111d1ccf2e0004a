#include "cli/calc/run.hpp"

#include "cli/calc/patient_sink.hpp"
#include "cli/calc/servers.hpp"
#include "cli/calc/table_files.hpp"
#include "cli/io/output.hpp"
#include "cli/io/progress_bar.hpp"
#include "cli/io/table.hpp"
#include "cli/keys/key_files.hpp"
#include "cli/options.hpp"
#include "core/spelling.hpp"
#include "formats/csv/names.hpp"
#include "formats/json.hpp"
#include "protocols/calc/owner.hpp"

#include <nlohmann/json.hpp>

#include <charconv>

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

struct Question {
    explicit Question(const Arguments& arguments) {
        const std::vector<std::string>& words = arguments.operands();
        for (const std::string& word : words) {
            // The first is a table whatever its name, unless no other could be.
            const bool is_first_table = &word == words.data() && !word.ends_with(')');
            if (is_first_table || !is_expression(word)) {
                tables.push_back(word);
            } else {
                expressions.push_back(calc::parse_expression(word));
            }
        }
        if (tables.empty()) {
            throw Error(Fault::usage, "no table is given",
                        "name one before the expressions; write an odd name as ./NAME");
        }
        if (expressions.empty()) {
            throw Error(Fault::usage, "no expression is given",
                        "add a statistic such as 'mean(age)' or 'count()', or a new column such "
                        "as 'months = 12 * age'");
        }
        if (!Servers::tables_are_local(arguments)) return;
        for (std::string& table : tables) table = local_path(table);
    }

    std::vector<std::string> tables;
    std::vector<calc::Expression> expressions;
};

/// Every digit of a decimal that ends; otherwise the fewest that identify the nearest double.
std::string answer_text(const calc::Answer& answer) {
    if (!answer.value) return "undefined";
    for (unsigned places = 0; answer.exact && places <= calc::most_decimals; ++places) {
        const mpq_class scaled = abs(*answer.exact) * calc::power_of_ten(places);
        if (scaled.get_den() != 1) continue;
        std::string digits = scaled.get_num().get_str();
        if (digits.size() <= places) digits.insert(0, places + 1 - digits.size(), '0');
        if (places != 0) digits.insert(digits.size() - places, 1, '.');
        return (*answer.exact < 0 ? "-" : "") + digits;
    }
    std::array<char, 32> text{};
    return {text.data(), std::to_chars(text.begin(), text.end(), *answer.value).ptr};
}

Json answer_json(const std::string& expression, const calc::Answer& answer) {
    Json result{{"expression", expression}, {"value", nullptr}, {"exact", nullptr}};
    if (answer.value) result["value"] = *answer.value;
    if (!answer.exact) return result;
    result["exact"] = answer.exact->get_str();
    if (answer.exact->get_den() == 1 && answer.exact->get_num().fits_slong_p()) {
        result["value"] = answer.exact->get_num().get_si();
    }
    return result;
}

std::string report(std::span<const calc::Expression> expressions,
                   std::span<const calc::Answer> answers, bool as_json) {
    Json results = Json::array();
    std::vector<Row> rows;
    for (std::size_t i = 0; i < answers.size(); ++i) {
        if (as_json) {
            results.push_back(answer_json(expressions[i].text, answers[i]));
        } else {
            rows.push_back({expressions[i].text, answer_text(answers[i])});
        }
    }
    return as_json ? print_json({{"results", results}}) : table_text("ll", rows);
}

} // namespace

void run_query(const Arguments& arguments) {
    const Question question(arguments);
    const bool makes_table = !question.expressions[0].statistic;
    const std::optional<Format> chosen = chosen_format(arguments);
    if (makes_table ? arguments.has("json") : chosen.has_value()) {
        throw Error(Fault::usage, "--json is for statistics, and --format is for a new table",
                    "use the one that suits " + quote(question.expressions[0].text));
    }
    for (const calc::Expression& each : question.expressions) csv::require_storable(each.name);
    const Format format = chosen.value_or(Format::binary);
    const SecretKey key = load_secret_key(arguments);
    key.scheme().require(Use::calc);
    if (makes_table) require_strength(key.scheme(), arguments);
    Output out(arguments, makes_table ? content_of(format) : Content::plaintext);

    std::vector<calc::Answer> answers;
    {
        Servers servers(arguments, key);
        calc::Query query(key, question.tables, question.expressions, servers.calculation());
        ProgressBar progress("calculating", ProgressBar::Unit::steps,
                             !makes_table || !out.is_terminal());
        Rng rng = Rng::system();
        if (makes_table) {
            PatientSink patient(out, servers.calculation());
            write_table(patient, format, key.public_key(), query.new_table(),
                        [&](calc::RowSink& rows) { query.run(rng, &rows, progress); });
        } else {
            answers = query.run(rng, nullptr, progress);
        }
    }
    if (!makes_table) {
        out.write(bytes_of(report(question.expressions, answers, arguments.has("json"))));
    }
    out.commit();
}

} // namespace pkx::cli
