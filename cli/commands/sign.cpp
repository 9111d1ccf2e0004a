// sign and verify.
#include "cli/commands/commands.hpp"
#include "cli/io/output.hpp"
#include "cli/io/progress_bar.hpp"
#include "cli/io/terminal.hpp"
#include "cli/keys/key_files.hpp"
#include "cli/options.hpp"
#include "containers/keys/key_files.hpp"
#include "containers/keys/ssh_keys.hpp"
#include "containers/signature_file.hpp"
#include "containers/ssh/signature.hpp"
#include "containers/ssh/signing_half.hpp"
#include "formats/types/types.hpp"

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
    key.scheme().require(Use::sign);
    require_strength(key.scheme(), arguments);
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
    Input key_file(path ? *path : default_key_path());
    const std::string& name = key_file.name();
    PeekSource source(key_file);
    UserHost host(arguments);

    const FileKind kind = concerning(name, [&] { return kind_of(source); });
    if (kind == FileKind::ssh_public_key) {
        throw Error(Fault::usage, name + ": it is a public key, where a secret key is needed",
                    "give the secret half of the pair; pkx does not use ssh-agent");
    }
    if (kind == FileKind::ssh_secret_key) {
        if (arguments.has("format") && format != Format::armor) {
            throw Error(Fault::usage, "an SSH key signs only in OpenSSH's format, which is armor",
                        "leave out --format");
        }
        const auto file = concerning(name, [&] { return ssh::SecretKeyFile::read(source); });
        warn_if_readable(key_file);
        return sign_for_ssh(arguments, ssh::unlock(file, {name, host}), input);
    }
    const auto reader = concerning(name, [&] {
        return EnvelopeReader(source, {secret_key_type, protected_key_type});
    });
    const SecretKey key = SecretKeyFile(key_file, reader).unlock(host);
    if (wants_ssh) return sign_for_ssh(arguments, ssh::signing_half(key), input);
    sign_for_pkx(arguments, key, format, input);
}

SignerKey load_signer(const std::string& path_or_line) {
    if (is_key_itself(path_or_line)) {
        MemorySource line(bytes_of(path_or_line));
        return concerning("-r", [&] { return read_signer(line); });
    }
    Input input(path_or_line);
    return concerning(input.name(), [&] { return read_signer(input); });
}

Option signature_format_option() {
    Option option = format_option("Write in this format (default: json, or ssh for an SSH key)");
    option.choices.emplace_back("ssh");
    return option;
}

void verify(const Arguments& arguments) {
    Input input(arguments.input_path());
    Input file(arguments.value("signature").value());
    const SignerKey key = load_signer(arguments.value("recipient").value());
    const auto signature = concerning(file.name(), [&] { return SignatureReader(file, key); });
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
             "Encryption alone does not prove who sent a file; a signature does. Sign the "
             "plaintext, and encrypt the signature too if it should stay private: it lets anyone "
             "confirm a guess at the file.",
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
        .description = {"Exits with 0 if SIG is the given key's signature of FILE, or of standard "
                        "input, and with 4 if it is not. SIG may be pkx's own, or OpenSSH's in the "
                        "namespace 'file'."},
        .options = {recipient_option("The signer's pkx or SSH public key, a file or a line"),
                    {"signature", 0, "SIG", "The signature to check", Offer::files, false, true}},
        .operands = {"[FILE]", 0, 1},
        .examples = {{"Sign a file, and check it",
                      "pkx sign -i signer.key -o notes.sig notes.txt\n"
                      "pkx verify -r signer.pub --signature notes.sig notes.txt"}},
        .run = verify,
    };
}

} // namespace pkx::cli
