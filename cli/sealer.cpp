#include "cli/sealer.hpp"

#include "cli/io/terminal.hpp"
#include "cli/keys/signers.hpp"
#include "cli/options.hpp"

namespace pkx::cli {

Option threshold_option(std::string_view help) {
    return {"threshold", 0, "T", help};
}

std::vector<Option> resigning_options() {
    return {sign_option("Sign the new file with this secret key"),
            {"unsigned", 0, "", "Drop the signature of a signed file"}};
}

std::unique_ptr<const Signatory> chosen_sender(const Arguments& arguments) {
    require_at_most_one(arguments, "sign", "unsigned");
    const std::optional<SecretKey> key = chosen_signing_key(arguments);
    return key ? std::make_unique<const Signatory>(*key) : nullptr;
}

void require_signature_settled(const FileReader& file, const Arguments& arguments) {
    if (!file.is_signed() || arguments.has("sign") || arguments.has("unsigned")) return;
    throw Error(Fault::usage, "it is signed, and its signature cannot carry over to a new file",
                "sign it anew with --sign KEY, or drop the signature with --unsigned");
}

std::optional<std::string> unchecked_signer(FileReader& file, const Signatory* sender,
                                            const Arguments& arguments) {
    if (sender == nullptr || arguments.has("from")) return std::nullopt;
    const PublicKey* const before = file.payload().sender();
    if (before == nullptr) return "nobody";
    if (Signers(sender->key).includes(*before)) return std::nullopt;
    return to_hex(before->fingerprint());
}

bool names_recipients(const Arguments& arguments) {
    const std::array options{"recipient", "recipients-file", "passphrase", "new-passphrase-file",
                             "new-passphrase-fd"};
    return std::ranges::any_of(options, [&](const char* option) { return arguments.has(option); });
}

Sealer::Sealer(const Arguments& arguments, std::string_view passphrase_option, std::size_t files)
    : threshold_(arguments.number("threshold", 1, most_recipients)),
      names_format_(arguments.has("format")), recipients_(arguments, passphrase_option, files),
      sender_(chosen_sender(arguments)) {
    if (!names_format_ && recipients().wants_age() && plan().format.container == Container::pkx) {
        note("age's format has no signatures or thresholds, so the recipients will need pkx");
    }
}

FilePlan Sealer::plan(FileFormat usual, std::uint32_t usual_threshold) const {
    FilePlan plan = recipients_.plan(usual);
    plan.threshold = static_cast<std::uint32_t>(threshold_.value_or(usual_threshold));
    plan.sender = sender_.get();
    if (!names_format_ && (sender_ || plan.threshold > 1)) plan.format.container = Container::pkx;
    return plan;
}

} // namespace pkx::cli
