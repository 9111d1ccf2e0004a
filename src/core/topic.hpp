#pragma once

#include "core/error.hpp"

namespace pkx {

/// What a remedy asks the user to look up or to set. The engine knows no command or option, so the
/// program that shows an Error adds how that is done.
enum class Topic : std::uint8_t {
    none,
    schemes,
    file_kind,
    output_file,
    untidy_armor,
    recipient_list,
    public_half,
    new_key,
    new_elgamal_key,
    new_torus,
    fingerprint,
    secret_key,
    key_line,
    salvage,
    pkx_format,
    threshold,
    shares,
    search_limit,
    tally,
    tally_transcript,
    voter_state,
    board_status,
    table_columns,
    column_widths,
    categories,
    csv_columns,
    csv_columns_or_header,
    csv_columns_or_rounding,
    csv_decimal_mark,
    csv_header_row,
    csv_missing,
    csv_separator,
    csv_separator_or_header,
    csv_totals,
};

} // namespace pkx
