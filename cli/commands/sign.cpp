// sign and verify.
#include "cli/commands/commands.hpp"
#include "cli/io/output.hpp"
#include "cli/io/progress_bar.hpp"
#include "cli/io/terminal.hpp"
#include "cli/keys/key_files.hpp"
#include "cli/options.hpp"
#include "formats/types/types.hpp"
#include "schemes/signature.hpp"
#include "stream/message_digest.hpp"

namespace pkx::cli {
namespace {

Digest digest_of(Input& input) {
    ProgressBar progress("hashing", ProgressBar::Unit::bytes, !input.is_terminal());
    const Digest digest = message_digest(input, progress);
    input.require_unchanged();
    return digest;
}

void sign(const Arguments& arguments) {
    const Format format = chosen_format(arguments).value_or(Format::json);
    Input input(arguments.input_path());
    const SecretKey key = load_secret_key(arguments);
    const Signer signer(key);
    require_strength(key.scheme(), arguments);
    Output out(arguments, content_of(format));

    Rng rng = Rng::system();
    ByteWriter body;
    body.raw(key.fingerprint()).raw(signer.sign(digest_of(input), rng));
    write_object(out, format, {signature_type, key.scheme().name(), body.view()});
    out.commit();
}

Bytes read_signature(Source& file, const PublicKey& signer) {
    const EnvelopeReader reader(file, {signature_type});
    ByteReader body(reader.object().body, "the signature");
    if (body.array<sizeof(Fingerprint)>() != signer.fingerprint() ||
        reader.object().scheme != signer.scheme().name()) {
        throw Error(Fault::bad_input, "the signature is not by the given key",
                    "check whose public key it is; until then, do not trust the file");
    }
    return to_bytes(body.rest());
}

void verify(const Arguments& arguments) {
    Input input(arguments.input_path());
    Input file(arguments.value("signature").value());
    const PublicKey key = load_public_key(arguments.value("recipient").value());
    const Verifier verifier(key);
    const Bytes signature = concerning(file.name(), [&] { return read_signature(file, key); });
    if (!verifier.verify(digest_of(input), signature)) {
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
        .description = {"Signs FILE, or standard input, with an ed25519 or an elgamal key. "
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
