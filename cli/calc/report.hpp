// The answers to a question, for people and for scripts.
#pragma once

#include "protocols/calc/totals.hpp"

namespace pkx::cli {

/// A line for each expression; or with groups a line for each, under a header.
[[nodiscard]] std::string answers_text(const calc::Question& question,
                                       std::span<const calc::GroupAnswers> groups);
[[nodiscard]] std::string answers_json(const calc::Question& question,
                                       std::span<const calc::GroupAnswers> groups);

} // namespace pkx::cli
