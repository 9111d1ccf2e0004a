#include "cli/keys/key_host.hpp"

#include "cli/keys/plugin_process.hpp"

namespace pkx::cli {

SecretBytes UserHost::ask_passphrase(const std::string& prompt) {
    const std::scoped_lock lock(turn_);
    return passphrases_.existing(prompt);
}

bool UserHost::find_passphrase(const std::string& prompt, const PassphraseTest& passes) {
    const std::scoped_lock lock(turn_);
    return passphrases_.find(prompt, passes);
}

SecretBytes UserHost::ask_new_passphrase() {
    const std::scoped_lock lock(turn_);
    return passphrases_.create();
}

std::unique_ptr<age::PluginChannel> UserHost::start_plugin(const std::string& program,
                                                           std::string_view machine) {
    return start_plugin_process(program, machine);
}

} // namespace pkx::cli
