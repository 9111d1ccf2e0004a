// What `pkx calc encrypt` and `pkx calc decrypt` do.
#pragma once

#include "cli/command.hpp"

namespace pkx::cli {

void encrypt_table(const Arguments& arguments);
void decrypt_table(const Arguments& arguments);

} // namespace pkx::cli
