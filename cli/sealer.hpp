// How a command encrypts: to whom, how many of them it takes, and who signs.
#pragma once

#include "cli/keys/recipients.hpp"
#include "stream/signed_payload.hpp"

namespace pkx::cli {

[[nodiscard]] Option threshold_option(std::string_view help);
/// --sign and --unsigned, for a command that rewrites a file.
[[nodiscard]] std::vector<Option> resigning_options();

/// From --sign; null without it.
[[nodiscard]] std::unique_ptr<const Signatory> chosen_sender(const Arguments& arguments);
/// Refuses to rewrite a signed file without --sign or --unsigned.
void require_signature_settled(const FileReader& file, const Arguments& arguments);

/// Whose signature `sender` would replace, unchecked, by signing an unlocked file anew: a
/// fingerprint, or "nobody". Empty if that is its own, or one that --from has accepted.
[[nodiscard]] std::optional<std::string> unchecked_signer(FileReader& file, const Signatory* sender,
                                                          const Arguments& arguments);

/// Whether the command need not fall back on the default key.
[[nodiscard]] bool names_recipients(const Arguments& arguments);

class Sealer {
public:
    /// As ChosenRecipients, with --sign and --threshold.
    Sealer(const Arguments& arguments, std::string_view passphrase_option, std::size_t files = 1);

    [[nodiscard]] const RecipientList& recipients() const { return recipients_.list(); }
    /// Whatever no option settles is as usual.
    [[nodiscard]] FilePlan plan(FileFormat usual = {}, std::uint32_t usual_threshold = 1) const;

private:
    std::optional<std::uint64_t> threshold_;
    bool names_format_;
    ChosenRecipients recipients_;
    std::unique_ptr<const Signatory> sender_;
};

} // namespace pkx::cli
