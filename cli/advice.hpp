#pragma once

#include "core/error.hpp"

namespace pkx::cli {

/// The same error, with the command or the option for its topic added to its remedy.
[[nodiscard]] Error with_advice(const Error& error);

} // namespace pkx::cli
