// --batch: one job for each of many files.
#pragma once

#include "cli/batch_files.hpp"
#include "cli/io/input.hpp"
#include "cli/io/output.hpp"

namespace pkx::cli {

struct BatchJob {
    std::string task; ///< as in "encrypting"
    std::string done; ///< as in "encrypted"
    Content content;
    /// The output's path for an input's, before -o moves it. Null if nothing is written. If it is
    /// the same path, and there is no -o, the file is rewritten in place.
    std::function<std::string(const std::string&)> rename;
    /// Runs on several threads at once. What it returns, if anything, is said at the end of all the
    /// files that returned the same, as in "3 files went from ...".
    std::function<std::string(Input&, Sink&)> convert;
};

/// Reports each file that fails and goes on. It ends with a count, which is an Error of the first
/// failure's kind if there was one.
void run_batch(const Arguments& arguments, const BatchFiles& given, const BatchJob& job);

} // namespace pkx::cli
