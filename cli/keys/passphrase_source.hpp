// Passphrases come from a file, a descriptor or the terminal, and never from an argument.
#pragma once

#include "cli/command.hpp"
#include "cli/io/input.hpp"

namespace pkx::cli {

class PassphraseSource {
public:
    /// From --OPTION-file or --OPTION-fd. It is opened now, and read once, when first needed.
    explicit PassphraseSource(const Arguments& arguments, std::string_view option = "passphrase");

    /// Whether an option supplies it, so that nobody will be asked.
    [[nodiscard]] bool is_given() const { return file_.has_value(); }

    [[nodiscard]] SecretBytes existing(const std::string& prompt);
    /// Asks twice.
    [[nodiscard]] SecretBytes create();

private:
    [[nodiscard]] SecretBytes ask(const std::string& prompt) const;

    std::string option_;
    std::optional<Input> file_;
    SecretBytes from_file_;
};

} // namespace pkx::cli
