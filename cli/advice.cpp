#include "cli/advice.hpp"

#include "core/topic.hpp"

namespace pkx::cli {
namespace {

std::string advice_on(Topic topic) {
    switch (topic) {
    case Topic::schemes:
        return "'pkx schemes' lists them all, with their uses";
    case Topic::file_kind:
        return "'pkx inspect' says what a file is";
    case Topic::output_file:
        return "-o names the output";
    case Topic::untidy_armor:
        return "'pkx decrypt' takes it as it is";
    case Topic::recipient_list:
        return "name that with -R";
    case Topic::public_half:
        return "'pkx pubkey' prints it";
    case Topic::new_key:
        return "'pkx keygen' makes one";
    case Topic::new_elgamal_key:
        return "'pkx keygen -s elgamal' makes one";
    case Topic::new_torus:
        return "'pkx params --q-bits N' makes one";
    case Topic::fingerprint:
        return "'pkx inspect' shows a key's fingerprint";
    case Topic::secret_key:
        return "name that key with -i";
    case Topic::key_line:
        return "'pkx pubkey --line' prints a key in that form";
    case Topic::salvage:
        return "'pkx decrypt --salvage' recovers what is intact";
    case Topic::pkx_format:
        return "--format binary or --format armor does that";
    case Topic::threshold:
        return "--threshold sets it";
    case Topic::shares:
        return "'pkx share' makes a holder's part, and 'pkx decrypt --share' takes it";
    case Topic::search_limit:
        return "--max sets how far";
    case Topic::tally:
        return "see 'pkx tally'";
    case Topic::tally_transcript:
        return "--transcript writes one, and --allow-unproved joins lists that you trust, such as "
               "release 1's";
    case Topic::voter_state:
        return "--state names it";
    case Topic::board_status:
        return "'pkx vote status' lists the voters, and who has yet to post";
    case Topic::table_columns:
        return "'pkx inspect' lists its columns";
    case Topic::column_widths:
        return "--round N narrows them, and 'pkx inspect' shows the widths";
    case Topic::categories:
        return "'pkx calc encrypt --categories COLUMN' does that";
    case Topic::csv_columns:
        return "--columns takes their names";
    case Topic::csv_columns_or_header:
        return "use --missing, --text, --columns or --header-row";
    case Topic::csv_columns_or_rounding:
        return "use --round N, --text or --columns";
    case Topic::csv_decimal_mark:
        return "use --decimal point or --decimal comma";
    case Topic::csv_header_row:
        return "--header-row takes its number";
    case Topic::csv_missing:
        return "--missing adds words for a gap";
    case Topic::csv_separator:
        return "use --separator comma, semicolon, tab, pipe or space";
    case Topic::csv_separator_or_header:
        return "use --separator or --header-row";
    case Topic::csv_totals:
        return "use --totals drop or --totals keep";
    case Topic::none:
        break;
    }
    return "";
}

} // namespace

Error with_advice(const Error& error) {
    if (error.topic() == Topic::none) return error;
    return {error.fault(), error.cause(), error.remedy() + "; " + advice_on(error.topic())};
}

} // namespace pkx::cli
