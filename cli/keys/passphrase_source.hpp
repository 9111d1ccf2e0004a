// Passphrases come from a file, a descriptor or the terminal, and never from an argument.
#pragma once

#include "cli/command.hpp"
#include "cli/io/input.hpp"
#include "containers/keys/context.hpp"

namespace pkx::cli {

constexpr unsigned invented_passphrase_bits = 125;
/// Five groups of letters and digits that are not easily confused.
[[nodiscard]] SecretBytes invent_passphrase();

class PassphraseSource {
public:
    /// From --OPTION-file or --OPTION-fd. It is opened now, and read once, when first needed.
    explicit PassphraseSource(const Arguments& arguments, std::string_view option = "passphrase");

    /// Whether an option supplies it, so that nobody will be asked.
    [[nodiscard]] bool is_given() const { return file_.has_value(); }

    [[nodiscard]] SecretBytes existing(const std::string& prompt);
    /// A person gets three tries, and is not asked if a passphrase that passed before does again.
    [[nodiscard]] bool find(const std::string& prompt, const PassphraseTest& passes);
    /// Asks twice, and invents one on an empty answer.
    [[nodiscard]] SecretBytes create();

private:
    /// Empty if the person only presses Enter.
    [[nodiscard]] SecretBytes ask(const std::string& prompt) const;
    [[nodiscard]] SecretBytes choose() const;

    std::string option_;
    std::optional<Input> file_;
    SecretBytes from_file_;
    std::vector<SecretBytes> passed_;
};

} // namespace pkx::cli
