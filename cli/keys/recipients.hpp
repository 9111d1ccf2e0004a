// Whom a command encrypts to, and in which format.
#pragma once

#include "cli/keys/key_files.hpp"
#include "cli/keys/list_files.hpp"
#include "containers/encrypted_file.hpp"

namespace pkx::cli {

/// -r, -R and -p.
[[nodiscard]] std::vector<Option> recipient_options();
/// --format, with age among its choices.
[[nodiscard]] Option file_format_option(std::string_view help);

class ChosenRecipients {
public:
    /// Loads the keys of -r and -R, for so many files, and refuses a weak or self-weakening list.
    /// With no recipient option at all it takes the default key, and says so.
    ChosenRecipients(const Arguments& arguments, std::string_view passphrase_option,
                     std::size_t files = 1);

    [[nodiscard]] const RecipientList& list() const { return list_; }

    /// In the format that -a and --format choose, or else that the recipients need, or else
    /// `usual`.
    [[nodiscard]] FilePlan plan(FileFormat usual = {}) const;

private:
    void add(Recipients recipients);

    std::optional<FileFormat> named_format_;
    bool armors_;
    UserHost host_;
    RecipientList list_;
};

} // namespace pkx::cli
