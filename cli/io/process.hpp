// Process-wide precautions.
#pragma once

#include "core/error.hpp"

namespace pkx::cli {

/// Turns core dumps off, and makes sure that no file can take a closed standard stream's place.
void harden_process();

/// Notes argv[0], for systems that cannot say where a running program lies.
void set_invocation_name(std::string name);
/// A path that runs this program again, or a name to look up in PATH.
[[nodiscard]] std::string own_program();

/// Ends the program with this fault's status and no message, since another process prints it.
struct ReportedElsewhere {
    Fault fault;
};

/// The exception being handled, as an Error.
[[nodiscard]] Error current_error();

} // namespace pkx::cli
