// --batch: one job for each of many files.
#pragma once

#include "cli/io/input.hpp"
#include "cli/io/output.hpp"

namespace pkx::cli {

struct BatchJob {
    std::string task; ///< as in "encrypting"
    Content content;
    /// The output's path for an input's, before -o moves it. Null if nothing is written.
    std::function<std::string(const std::string&)> rename;
    /// Runs on several threads at once.
    std::function<void(Input&, Sink&)> convert;
};

/// Refuses several files without --batch, and --batch without files.
void check_batch_operands(const Arguments& arguments);

/// Reports each file that fails and goes on. Then throws an Error of the first failure's kind.
void run_batch(const Arguments& arguments, const BatchJob& job);

} // namespace pkx::cli
