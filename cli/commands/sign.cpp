// sign and verify.
#include "cli/commands/commands.hpp"
#include "cli/io/output.hpp"
#include "cli/io/progress_bar.hpp"
#include "cli/io/terminal.hpp"
#include "cli/keys/signers.hpp"
#include "cli/options.hpp"
#include "containers/signature_file.hpp"
#include "containers/ssh/signature.hpp"
#include "containers/ssh/signing_half.hpp"

#include <unistd.h>

namespace pkx::cli {
namespace {

ProgressBar hashing_bar(const Input& input) {
    return {"hashing", ProgressBar::Unit::bytes, !input.is_terminal()};
}

void sign_for_ssh(const Arguments& arguments, const ssh::SecretKey& key, Input& input) {
    Output out(arguments, Content::text);
    ProgressBar progress = hashing_bar(input);
    ssh::write_signature(key, input, out, progress);
    out.commit();
}

void sign_for_pkx(const Arguments& arguments, const SecretKey& key, Format format, Input& input) {
    Output out(arguments, content_of(format));
    Rng rng = Rng::system();
    ProgressBar progress = hashing_bar(input);
    write_signature(key, input, format, out, rng, progress);
    out.commit();
}

void sign(const Arguments& arguments) {
    const bool wants_ssh = arguments.value("format") == "ssh";
    const Format format =
        wants_ssh ? Format::armor : chosen_format(arguments).value_or(Format::json);
    Input input(arguments.input_path());
    const auto path = arguments.value("identity");
    const AnySecretKey key = load_any_signing_key(path ? *path : default_key_path(), arguments);
    if (const auto* own = std::get_if<SecretKey>(&key)) {
        if (wants_ssh) return sign_for_ssh(arguments, ssh::signing_half(*own), input);
        return sign_for_pkx(arguments, *own, format, input);
    }
    if (arguments.has("format") && format != Format::armor) {
        throw Error(Fault::usage, "an SSH key signs only in OpenSSH's format, which is armor",
                    "leave out --format");
    }
    sign_for_ssh(arguments, std::get<ssh::SecretKey>(key), input);
}

Option signature_format_option() {
    Option option = format_option("Write in this format (default: json, or ssh for an SSH key)");
    option.choices.emplace_back("ssh");
    return option;
}

std::string signature_path(const Arguments& arguments) {
    if (auto named = arguments.value("signature")) return *named;
    if (arguments.input_path() == "-") {
        throw Error(Fault::usage, "--signature is required for standard input",
                    "add --signature SIG, or name a FILE that has FILE.sig beside it");
    }
    std::string beside = arguments.input_path() + ".sig";
    if (access(beside.c_str(), F_OK) == 0) return beside;
    throw Error(Fault::system, "there is no signature at " + beside,
                "name it with --signature; if the file is encrypted and signed, use 'pkx decrypt "
                "--from'");
}

void verify(const Arguments& arguments) {
    Input input(arguments.input_path());
    Input file(signature_path(arguments));
    const auto signers = chosen_signers(arguments, {"recipient", "recipients-file"});
    if (!signers) {
        throw Error(Fault::usage, "no signer is given",
                    "name the public key with -r, or a list with -R");
    }
    const auto signature = concerning(file.name(), [&] { return SignatureReader(file, *signers); });
    if (ProgressBar progress = hashing_bar(input); !signature.matches(input, progress)) {
        throw Error(Fault::bad_input, input.name() + ": the signature does not match",
                    "do not trust this file; get it and its signature again");
    }
    note(input.name() + ": good signature by " + signature.fingerprint());
}

} // namespace

Command sign_command() {
    return {
        .name = "sign",
        .summary = "Make a detached signature",
        .description =
            {"Signs FILE, or standard input, with an xwing, ed25519, elgamal or SSH key. "
             "The signature lets anyone confirm a guess at the file. For a file that is to be "
             "encrypted, use 'pkx encrypt --sign', which signs inside the encryption.",
             "--format ssh writes OpenSSH's format, which 'ssh-keygen -Y verify -n file' checks. "
             "It takes an xwing or an ed25519 key, and an SSH key writes nothing else."},
        .options = {identity_option(),
                    {"output", 'o', "SIG", "Write to SIG, not to standard output", Offer::files},
                    armor_option(),
                    signature_format_option()},
        .operands = {"[FILE]", 0, 1},
        .examples = {{"Make a signing key, and sign a file",
                      "pkx keygen -s ed25519 -o release\n"
                      "pkx sign -i release.key -o notes.sig notes.txt"},
                     {"Sign for people who have only OpenSSH",
                      "pkx sign -i release.key --format ssh -o notes.txt.sig notes.txt\n"
                      "pkx pubkey --ssh release.pub"}},
        .run = sign,
    };
}

Command verify_command() {
    return {
        .name = "verify",
        .summary = "Check a detached signature",
        .description = {"Exits with 0 if SIG is a signature of FILE, or of standard input, by one "
                        "of the given keys, and with 4 if it is not. SIG may be pkx's own, or "
                        "OpenSSH's in the namespace 'file'."},
        .options = {{"recipient", 'r', "PUB",
                     "Accept this pkx or SSH public key, a file or a line; may be repeated",
                     Offer::files, true},
                    {"recipients-file", 'R', "LIST", "Accept each key in LIST; may be repeated",
                     Offer::files, true},
                    {"signature", 0, "SIG", "The signature to check (default: FILE.sig)",
                     Offer::files}},
        .operands = {"[FILE]", 0, 1},
        .examples = {{"Sign a file, and check it",
                      "pkx sign -i signer.key -o notes.txt.sig notes.txt\n"
                      "pkx verify -r signer.pub notes.txt"}},
        .run = verify,
    };
}

} // namespace pkx::cli
