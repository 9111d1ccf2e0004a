#pragma once

#include "cli/io/child.hpp"
#include "cli/io/input.hpp"

namespace pkx::cli {

/// What a shell command prints. Its end comes only if the command succeeds, with every part of its
/// lists and pipelines; otherwise the read that would reach the end throws.
class CommandOutput final : public Source {
public:
    explicit CommandOutput(const std::string& command);

    [[nodiscard]] const std::string& name() const { return pipe_->name(); }

    std::size_t read(MutableByteView out) override;
    std::size_t read_available(MutableByteView out) override;
    void interrupt() override { pipe_->interrupt(); }

private:
    void require_success();

    std::optional<Child> child_;
    std::optional<Input> pipe_; // closed first, which ends a command that still writes
};

} // namespace pkx::cli
