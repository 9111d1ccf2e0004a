#include "cli/calc/actions.hpp"
#include "cli/calc/servers.hpp"
#include "cli/commands/commands.hpp"
#include "cli/options.hpp"

namespace pkx::cli {
namespace {

Option transformation_server_option() {
    return {"transformation-server", 0, "COMMAND",
            "The shell command by which the calculation server starts the other"};
}

Command encrypt_subcommand() {
    return {
        .name = "encrypt",
        .summary = "Encrypt the numeric columns of a CSV file as a table",
        .description =
            {"Reads FILE, or standard input, and encrypts its columns of numbers to a calc key. "
             "Text columns are left out and named. Empty cells, NA and ? are missing values.",
             "The separator, the header row and the decimal mark are found from the file. Where "
             "it leaves one open, pkx stops and names the option that settles it.",
             "The number of rows stays readable without the key. So do each column's name, its "
             "decimal places, its width (16, 32, 48 or 64 bits) and whether it lacks any value."},
        .options = {recipient_option("The owner's public key, a file or a line"),
                    {.name = "columns",
                     .value = "NAMES",
                     .help = "Keep only these columns, with commas between them",
                     .repeats = true},
                    {.name = "separator",
                     .value = "NAME",
                     .help = "What separates the cells",
                     .choices = {"comma", "semicolon", "tab"}},
                    {"header-row", 0, "N", "The row that names the columns, counted from 1"},
                    {.name = "decimal",
                     .value = "MARK",
                     .help = "The decimal mark",
                     .choices = {"point", "comma"}},
                    {"round", 0, "N", "Round to N decimal places, with ties to even"},
                    {.name = "totals",
                     .value = "WHAT",
                     .help = "What to do with rows that start with a word such as Total",
                     .choices = {"keep", "drop"}},
                    output_option(),
                    armor_option(),
                    format_option()},
        .operands = {"[FILE]", 0, 1},
        .examples = {{"Encrypt two columns",
                      "pkx calc encrypt -r owner.pub --columns age,salary -o pay.pkxt staff.csv"}},
        .run = encrypt_table,
    };
}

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

Command decrypt_subcommand() {
    return {
        .name = "decrypt",
        .summary = "Decrypt a table to CSV",
        .description = {"Writes the table in FILE, or on standard input, as CSV with commas and "
                        "decimal points. Only authenticated rows are written. A column name that a "
                        "spreadsheet would take for a formula or a number gets an apostrophe."},
        .options = {identity_option(), output_option()},
        .operands = {"[FILE]", 0, 1},
        .examples = {{"Show a table", "pkx calc decrypt -i owner.key staff.pkxt"}},
        .run = decrypt_table,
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

} // namespace

Command calc_command() {
    return {
        .name = "calc",
        .summary = "Compute statistics on encrypted tables, across two servers",
        .description =
            {"Anyone with the owner's public key can encrypt a table. One server keeps the tables "
             "and has no key; the other has the key and no table. Together they compute exact "
             "statistics that only the owner can read.",
             "Neither learns a value, provided that both follow the protocol and that they do not "
             "collude. A server that cheats on purpose can change a result undetected."},
        .examples = {{"Make a key, encrypt a table and query it",
                      "pkx keygen -s calc -o owner\n"
                      "pkx calc encrypt -r owner.pub -o staff.pkxt staff.csv\n"
                      "pkx calc run -i owner.key staff.pkxt 'mean(age)' 'variance(age)'"}},
        .subcommands = {encrypt_subcommand(), run_subcommand(), decrypt_subcommand(),
                        serve_subcommand()},
    };
}

} // namespace pkx::cli
