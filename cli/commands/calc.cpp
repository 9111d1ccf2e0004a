#include "cli/calc/actions.hpp"
#include "cli/calc/query_commands.hpp"
#include "cli/commands/commands.hpp"
#include "cli/options.hpp"

namespace pkx::cli {
namespace {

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
