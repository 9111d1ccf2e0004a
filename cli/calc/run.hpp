// What `pkx calc run` does.
#pragma once

#include "cli/command.hpp"

namespace pkx::cli {

void run_query(const Arguments& arguments);

} // namespace pkx::cli
