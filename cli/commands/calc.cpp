#include "cli/calc/actions.hpp"
#include "cli/calc/query_commands.hpp"
#include "cli/commands/commands.hpp"
#include "cli/options.hpp"

namespace pkx::cli {
namespace {

Command encrypt_subcommand() {
    return {
        .name = "encrypt",
        .summary = "Encrypt a CSV file as a table",
        .description =
            {"Reads FILE, or standard input, and encrypts all its columns to a calc key. Queries "
             "compute on the numbers, of which every digit is kept. They group, filter and rank "
             "only by the columns that --categories names, which take 16 bytes a row for each of "
             "their values, of which there may be 1,024.",
             "The separator, the header row and the decimal mark are found from the file. Where "
             "it leaves one open, or a row seems to total others, pkx stops and names the option "
             "that settles it. Among numbers, empty cells, NA, NaN, N/A, null and ? are gaps. "
             "Whatever is left out or rounded is named in a warning.",
             "The number of rows stays readable without the key. So do each column's name, its "
             "decimal places, its width, whether it lacks any value and how many categories it "
             "has, and roughly how much text there is."},
        .options = {recipient_option("The owner's public key, a file or a line"),
                    {.name = "columns",
                     .value = "NAMES",
                     .help = "Keep only these columns, with commas between them",
                     .repeats = true},
                    {.name = "categories",
                     .value = "NAMES",
                     .help = "Let queries group, filter and rank by these columns",
                     .repeats = true},
                    {.name = "text",
                     .value = "NAMES",
                     .help = "Store these columns as text, even where they hold numbers",
                     .repeats = true},
                    {.name = "missing",
                     .value = "WORDS",
                     .help = "More words or numbers that mark a gap, with commas between them",
                     .repeats = true},
                    {.name = "separator",
                     .value = "NAME",
                     .help = "What separates the cells",
                     .choices = {"comma", "semicolon", "tab", "pipe", "space"}},
                    {"header-row", 0, "N", "The row that names the columns, counted from 1"},
                    {.name = "decimal",
                     .value = "MARK",
                     .help = "The decimal mark",
                     .choices = {"point", "comma"}},
                    {"round", 0, "N", "Round to N decimal places, with ties to even"},
                    {.name = "totals",
                     .value = "WHAT",
                     .help = "What to do with rows that total or average other rows",
                     .choices = {"keep", "drop"}},
                    output_option(),
                    armor_option(),
                    format_option()},
        .operands = {"[FILE]", 0, 1},
        .examples =
            {{"Encrypt two columns",
              "pkx calc encrypt -r owner.pub --columns age,salary -o pay.pkxt staff.csv"},
             {"Encrypt every column, for questions by team and for the median age",
              "pkx calc encrypt -r owner.pub --categories team,age -o teams.pkxt staff.csv"}},
        .run = encrypt_table,
    };
}

Command decrypt_subcommand() {
    return {
        .name = "decrypt",
        .summary = "Decrypt a table to CSV",
        .description =
            {"Writes the table in FILE, or on standard input, as CSV with commas and "
             "decimal points. Only authenticated rows are written. A column name that a "
             "spreadsheet would take for a formula or a number gets an apostrophe, and so "
             "does text that it would run."},
        .options = {identity_option(),
                    {"verbatim", 0, "", "Put no apostrophe before text that looks like a formula"},
                    output_option()},
        .operands = {"[FILE]", 0, 1},
        .examples = {{"Show a table", "pkx calc decrypt -i owner.key staff.pkxt"}},
        .run = decrypt_table,
    };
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
