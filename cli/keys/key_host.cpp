#include "cli/keys/key_host.hpp"

namespace pkx::cli {

SecretBytes UserHost::ask_passphrase(const std::string& prompt) {
    const std::scoped_lock lock(turn_);
    return passphrases_.existing(prompt);
}

SecretBytes UserHost::ask_new_passphrase() {
    const std::scoped_lock lock(turn_);
    return passphrases_.create();
}

} // namespace pkx::cli
