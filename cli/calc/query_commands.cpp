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
            {"An EXPRESSION is a statistic, or arithmetic between statistics, as in "
             "sum(x*w)/sum(w). The statistics are count, sum, mean, variance, stddev, "
             "sample_variance and sample_stddev of one argument; covariance, correlation, "
             "slope(Y, X) and intercept(Y, X) of two; and median, min, max and quantile(X, Q) of a "
             "column. An argument is made of columns, numbers, +, -, * and ^. A name with spaces "
             "or punctuation goes in double quotes. Rows where an argument has no value are left "
             "out, and count() counts all rows. Several TABLEs are queried as one.",
             "A CONDITION compares columns with constants, by =, !=, <, <=, >, >=, in (A, B), "
             "between A and B, or is missing, and joins them by and, or and not. As an argument it "
             "is 1 or 0. Comparing, --by, median, min, max and quantile need a column that 'calc "
             "encrypt --categories' named. Neither server learns a row's value, a group's size or "
             "a constant that is compared with.",
             "Results are exact, and a query that could overflow is refused beforehand. "
             "Expressions of the form NAME = ARGUMENT make a new encrypted table instead. An "
             "altered table is refused, but anyone with the public key can make a whole new one: "
             "--pin refuses that too.",
             "Both servers run as children unless an option names a command. With "
             "--calculation-server, each TABLE is a path below that server's root folder."},
        .options = {identity_option(),
                    {.name = "by",
                     .value = "COLUMN",
                     .help = "Give results for each value of COLUMN",
                     .repeats = true},
                    {.name = "where",
                     .value = "CONDITION",
                     .help = "Use only the rows where CONDITION holds",
                     .repeats = true},
                    {.name = "pin",
                     .value = "ID",
                     .help = "The ID that 'pkx inspect' shows, for each TABLE in turn",
                     .repeats = true},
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
                     {"Compare groups, among some of the rows",
                      "pkx calc encrypt -r owner.pub --categories team,age -o by.pkxt staff.csv\n"
                      "pkx calc run -i owner.key by.pkxt 'mean(salary)' 'median(age)' \\\n"
                      "    --by team --where 'age >= 30'"},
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
