// What the owner's and the contributors' subcommands of `pkx calc` do.
#pragma once

#include "cli/command.hpp"

namespace pkx::cli {

void encrypt_table(const Arguments& arguments);
void decrypt_table(const Arguments& arguments);
void run_query(const Arguments& arguments);

} // namespace pkx::cli
