// Starting the two servers, and being one.
#pragma once

#include "cli/calc/link.hpp"
#include "cli/command.hpp"
#include "cli/io/child.hpp"
#include "schemes/keys.hpp"

namespace pkx::cli {

[[nodiscard]] Option timeout_option();

/// The owner's connection: to the commands that the options name, or else to two children.
class Servers {
public:
    /// Refuses options that do not go together. True if the tables are on this machine.
    [[nodiscard]] static bool tables_are_local(const Arguments& arguments);

    Servers(const Arguments& arguments, const SecretKey& key);

    [[nodiscard]] calc::Channel& calculation() { return link_->channel(); }

private:
    std::optional<Child> transformation_;
    std::optional<Child> calculation_;
    std::optional<Link> link_; // last, so that it closes before the children are waited for
};

void serve_calculation(const Arguments& arguments);
void serve_transformation(const Arguments& arguments);

} // namespace pkx::cli
