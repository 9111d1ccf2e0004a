// The protocols' plain text: numbers, agreed keys and rosters, one to a line.
//
// Readers take any line ending, and skip byte-order marks, blank lines, spaces or quotes around
// an entry, and empty cells after it. An Error names the line.
#pragma once

#include "core/io.hpp"
#include "protocols/agree/agree.hpp"
#include "protocols/tally/tally.hpp"
#include "protocols/vote/election.hpp"

namespace pkx {

/// Decimal digits only: a separator means different things in different places.
[[nodiscard]] tally::Values read_numbers_vartime(Source& source);
[[nodiscard]] SecretBytes number_lines_vartime(const tally::Values& values);

/// In hexadecimal.
[[nodiscard]] SecretBytes key_lines(const agree::Keys& keys);

/// One-line signing keys. A # starts a comment, which after a key is the voter's name.
[[nodiscard]] std::vector<vote::Voter> read_roster(Source& source);

} // namespace pkx
