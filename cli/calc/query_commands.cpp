#include "cli/calc/query_commands.hpp"

#include "cli/calc/run.hpp"
#include "cli/calc/servers.hpp"
#include "cli/options.hpp"

namespace pkx::cli {
namespace {

Option transformation_server_option() {
    return {"transformation-server", 0, "COMMAND",
            "The shell command by which the calculation server starts the other"};
}

} // namespace

Command run_subcommand() {
    return {
        .name = "run",
        .summary = "Compute statistics or new columns on encrypted tables",
        .description =
            {"An EXPRESSION is a statistic: count, sum, mean, variance, stddev, sample_variance or "
             "sample_stddev of one argument, or covariance or correlation of two. An argument is "
             "made of columns, numbers, +, -, * and ^. A name with spaces or punctuation goes in "
             "double quotes. Rows where an argument has no value are left out, and count() counts "
             "all rows. Several TABLEs are queried as one.",
             "Results are exact, and a query that could overflow is refused beforehand. "
             "Expressions of the form NAME = ARGUMENT make a new encrypted table instead.",
             "Both servers run as children unless an option names a command. With "
             "--calculation-server, each TABLE is a path below that server's root folder."},
        .options = {identity_option(),
                    json_option(),
                    {"calculation-server", 0, "COMMAND",
                     "The shell command that starts the calculation server"},
                    transformation_server_option(),
                    timeout_option(),
                    output_option(),
                    armor_option(),
                    format_option("Write a new table in this format (default: binary)")},
        .operands = {"TABLE... EXPRESSION...", 1, Operands::any_number},
        .examples = {{"Compute statistics",
                      "pkx calc run -i owner.key staff.pkxt 'count()' 'stddev(salary)' \\\n"
                      "    'correlation(age, \"hours-per-week\")'"},
                     {"Store a new column as a table",
                      "pkx calc run -i owner.key -o raised.pkxt staff.pkxt 'pay = 1.03 * salary'"}},
        .run = run_query,
    };
}

Command serve_subcommand() {
    Command calculation{
        .name = "calculation",
        .summary = "Be the server that has the tables and no key",
        .description = {"Answers one query on standard input and output. It reads only regular "
                        "files below its root folder, and writes none. It starts the "
                        "transformation server by a command of its own, never by one that a "
                        "query supplies."},
        .options = {{"root", 0, "FOLDER",
                     "Read tables only below FOLDER (default: the current one)", Offer::files},
                    transformation_server_option(),
                    {"transformation-fd", 0, "N",
                     "Reach a running transformation server through the socket N"},
                    timeout_option()},
        .examples = {{"Name both servers; put 'ssh HOST' before each to move it to another machine",
                      "pkx calc run -i owner.key staff.pkxt 'mean(age)' --calculation-server \\\n"
                      "    \"pkx calc serve calculation --root . --transformation-server \\\n"
                      "    'pkx calc serve transformation -i owner.key'\""}},
        .run = serve_calculation,
    };
    Command transformation{
        .name = "transformation",
        .summary = "Be the server that has the key and no table",
        .description = {"Helps with one query on standard input and output, if the key's owner has "
                        "authenticated it. Keep tables and their backups away from this server: "
                        "it could decrypt them."},
        .options = {identity_option(), timeout_option()},
        .examples = {{"Name only this server",
                      "pkx calc run -i owner.key staff.pkxt 'mean(age)' \\\n"
                      "    --transformation-server 'pkx calc serve transformation -i owner.key'"}},
        .run = serve_transformation,
    };
    return {.name = "serve",
            .summary = "Be one of the two servers",
            .description = {"A server speaks on standard input and output, and opens no port. "
                            "Between machines, ssh authenticates and encrypts its link."},
            .subcommands = {std::move(calculation), std::move(transformation)}};
}

} // namespace pkx::cli
