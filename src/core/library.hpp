#pragma once

namespace pkx {

/// Starts the cryptographic libraries, and makes GMP wipe what it frees. Call once, before
/// anything else.
void initialise_libraries();

} // namespace pkx
