#pragma once

#include "cli/io/progress_bar.hpp"

namespace pkx::cli {

/// Runs work(progress) under a bar, which is gone before the result can reach the terminal.
template <class Work>
auto with_progress(const std::string& task, const Work& work) {
    ProgressBar progress(task, ProgressBar::Unit::steps);
    return work(progress);
}

} // namespace pkx::cli
