// sign and verify.
#include "cli/commands/commands.hpp"
#include "cli/io/output.hpp"
#include "cli/io/progress_bar.hpp"
#include "cli/io/terminal.hpp"
#include "cli/keys/key_files.hpp"
#include "cli/options.hpp"
#include "containers/signature_file.hpp"

namespace pkx::cli {
namespace {

ProgressBar hashing_bar(const Input& input) {
    return {"hashing", ProgressBar::Unit::bytes, !input.is_terminal()};
}

void sign(const Arguments& arguments) {
    const Format format = chosen_format(arguments).value_or(Format::json);
    Input input(arguments.input_path());
    const SecretKey key = load_secret_key(arguments);
    key.scheme().require(Use::sign);
    require_strength(key.scheme(), arguments);
    Output out(arguments, content_of(format));

    Rng rng = Rng::system();
    ProgressBar progress = hashing_bar(input);
    write_signature(key, input, format, out, rng, progress);
    out.commit();
}

void verify(const Arguments& arguments) {
    Input input(arguments.input_path());
    Input file(arguments.value("signature").value());
    const PublicKey key = load_public_key(arguments.value("recipient").value());
    key.scheme().require(Use::sign);
    const auto signature = concerning(file.name(), [&] { return SignatureReader(file, key); });
    if (ProgressBar progress = hashing_bar(input); !signature.matches(input, progress)) {
        throw Error(Fault::bad_input, input.name() + ": the signature does not match",
                    "do not trust this file; get it and its signature again");
    }
    note(input.name() + ": good signature by " + to_hex(key.fingerprint()));
}

} // namespace

Command sign_command() {
    return {
        .name = "sign",
        .summary = "Make a detached signature",
        .description = {"Signs FILE, or standard input, with an xwing, ed25519 or elgamal key. "
                        "Encryption alone does not prove who sent a file; a signature does. Sign "
                        "the plaintext, and encrypt the signature too if it should stay private: "
                        "it lets anyone confirm a guess at the file."},
        .options = {identity_option(),
                    {"output", 'o', "SIG", "Write to SIG, not to standard output", Offer::files},
                    armor_option(),
                    format_option("Write in this format (default: json)")},
        .operands = {"[FILE]", 0, 1},
        .examples = {{"Make a signing key, and sign a file",
                      "pkx keygen -s ed25519 -o release\n"
                      "pkx sign -i release.key -o notes.sig notes.txt"}},
        .run = sign,
    };
}

Command verify_command() {
    return {
        .name = "verify",
        .summary = "Check a detached signature",
        .description = {"Exits with 0 if SIG is the given key's signature of FILE, or of standard "
                        "input, and with 4 if it is not."},
        .options = {recipient_option("The signer's public key, a file or a line"),
                    {"signature", 0, "SIG", "The signature to check", Offer::files, false, true}},
        .operands = {"[FILE]", 0, 1},
        .examples = {{"Sign a file, and check it",
                      "pkx sign -i signer.key -o notes.sig notes.txt\n"
                      "pkx verify -r signer.pub --signature notes.sig notes.txt"}},
        .run = verify,
    };
}

} // namespace pkx::cli
