// A plugin of age as a process, which may die, stall or write anything.
#pragma once

#include "containers/age/plugin_channel.hpp"

#include <memory>

namespace pkx::cli {

/// Starts `program` from one of the absolute folders in PATH. It gets no descriptor of pkx's, and
/// whatever it has to say is shown as text, after its name.
[[nodiscard]] std::unique_ptr<age::PluginChannel> start_plugin_process(const std::string& program,
                                                                       std::string_view machine);

} // namespace pkx::cli
