// Checking the proofs and signatures of transcripts, which needs no secret.
#pragma once

#include "protocols/proofs/ciphertexts.hpp"
#include "protocols/tally/transcript.hpp"

namespace pkx::tally {

/// What is wanted of the results of all the transcripts together.
enum class Wanted { sum, list };

/// A bad-input Error names the first false step, or a ciphertext that comes in twice. Unproved
/// lists pass. There is at least one transcript, and all are under one key.
/// Progress is in the ciphertexts of all steps.
template <ProtocolGroup G>
[[nodiscard]] proofs::Ciphertexts<G> audit(const G& group, std::span<const Transcript> transcripts,
                                           Wanted wanted, Progress& progress);

} // namespace pkx::tally
