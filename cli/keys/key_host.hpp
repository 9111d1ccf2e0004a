#pragma once

#include "cli/keys/passphrase_source.hpp"
#include "containers/keys/context.hpp"

#include <mutex>

namespace pkx::cli {

/// Answers keys' questions from the options or the terminal, one at a time.
class UserHost final : public KeyHost {
public:
    explicit UserHost(const Arguments& arguments, std::string_view option = "passphrase")
        : passphrases_(arguments, option) {}

    [[nodiscard]] SecretBytes ask_passphrase(const std::string& prompt) override;
    [[nodiscard]] bool find_passphrase(const std::string& prompt,
                                       const PassphraseTest& passes) override;
    [[nodiscard]] std::unique_ptr<age::PluginChannel>
    start_plugin(const std::string& program, std::string_view machine) override;
    /// Asks twice.
    [[nodiscard]] SecretBytes ask_new_passphrase();
    /// Whether an option supplies it, so that nobody will be asked.
    [[nodiscard]] bool has_passphrase() const { return passphrases_.is_given(); }

private:
    std::mutex turn_;
    PassphraseSource passphrases_;
};

} // namespace pkx::cli
