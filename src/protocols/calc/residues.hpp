// Under same-r a signed word is a residue modulo p, and a cell is its ElGamal encryption.
#pragma once

#include "protocols/calc/word.hpp"
#include "schemes/calc/same_r.hpp"

namespace pkx::calc {

[[nodiscard]] Natural residue_of(const Modulus& modulus, Word word);
/// A bad-input Error unless the residue is that of a word.
[[nodiscard]] Word word_of_residue(const Modulus& modulus, const Natural& residue);
/// A bad-input Error unless the cells are valid.
[[nodiscard]] std::vector<ElGamalPair> pairs_in(const SafePrimeGroup& group, ByteView cells);

} // namespace pkx::calc
