#pragma once

namespace pkx {

/// Starts libsodium and libcrypto, and makes GMP wipe what it frees. Call once, before anything
/// else.
void initialise_libraries();

} // namespace pkx
