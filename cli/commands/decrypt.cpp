#include "cli/batch.hpp"
#include "cli/commands/commands.hpp"
#include "cli/io/progress_bar.hpp"
#include "cli/io/terminal.hpp"
#include "cli/keys/keyring.hpp"
#include "cli/options.hpp"
#include "containers/encrypted_file.hpp"
#include "core/spelling.hpp"

namespace pkx::cli {
namespace {

ByteRange chosen_range(const Arguments& arguments) {
    const auto text = arguments.value("range");
    if (!text) return {};
    const std::size_t colon = text->find(':');
    if (colon != std::string::npos) {
        const auto offset = parse_whole_number(text->substr(0, colon));
        const auto length =
            colon + 1 == text->size() ? UINT64_MAX : parse_whole_number(text->substr(colon + 1));
        if (offset && length) return {*offset, *length};
    }
    throw Error(Fault::usage, "--range cannot be " + quote(*text),
                "give OFFSET:LENGTH in bytes, as in 4096:100, or OFFSET: for all that follows");
}

std::string plaintext_path(const std::string& path) {
    if (auto stem = without_suffix(path)) return *stem;
    throw Error(Fault::usage, path + ": its name does not end in .pkx or .age",
                "decrypt it by itself, and name the output with -o");
}

void decrypt(const Keyring& keyring, Input& input, Sink& out, ByteRange range,
             bool shows_progress) {
    concerning(input.name(), [&] {
        PeekSource source(input);
        const auto file = read_encrypted_file(source);
        keyring.unlock(*file, shows_progress);
        ProgressBar progress("decrypting", ProgressBar::Unit::bytes, shows_progress);
        file->payload().decrypt(out, range, progress);
    });
}

void run_decrypt(const Arguments& arguments) {
    check_batch_operands(arguments);
    require_at_most_one(arguments, "check", "output");
    require_at_most_one(arguments, "batch", "range");
    const ByteRange range = chosen_range(arguments);
    const bool only_checks = arguments.has("check");
    if (arguments.has("batch")) {
        const Keyring keyring(arguments);
        return run_batch(arguments,
                         {"decrypting", Content::plaintext, only_checks ? nullptr : plaintext_path,
                          [&](Input& in, Sink& out) { decrypt(keyring, in, out, {}, false); }});
    }
    Input input(arguments.input_path());
    const Keyring keyring(arguments);
    if (only_checks) {
        NullSink nowhere;
        decrypt(keyring, input, nowhere, range, true);
        return note(input.name() + (arguments.has("range") ? ": the range is intact" : ": intact"));
    }
    Output out(arguments, Content::plaintext);
    try {
        decrypt(keyring, input, out, range, !out.is_terminal());
        out.commit();
    } catch (const Error& error) {
        if (!out.has_released_data()) throw;
        throw Error(error.fault(), error.cause() + "; the output so far is incomplete",
                    "discard that output, and " + error.remedy(), error.topic());
    }
}

} // namespace

Command decrypt_command() {
    return {
        .name = "decrypt",
        .summary = "Decrypt a file",
        .description =
            {"Decrypts FILE, or standard input, in any of pkx's formats or age's. It asks for a "
             "passphrase "
             "only if the file or the key needs one.",
             "Only authenticated bytes are released. A file named with -o appears whole "
             "or not at all. A pipe gets the data as it is decrypted, so check the exit "
             "status: after damage, it has had every chunk before the damage, and no more.",
             "A range is clipped at the end of the plaintext. In a binary file given by "
             "name, only the chunks that it touches are read, and only they are checked."},
        .options = {identities_option(),
                    output_option("Write to OUT; with --batch, into the folder OUT"),
                    {"range", 0, "OFFSET:LENGTH", "Decrypt only these bytes of the plaintext"},
                    {"check", 0, "", "Authenticate the file, and write nothing"},
                    {"batch", 0, "", "Decrypt each FILE.pkx or FILE.age to FILE, in parallel"}},
        .operands = {"[FILE...]", 0, Operands::any_number},
        .examples = {{"Decrypt a file", "pkx decrypt -i alice.key -o copy.txt notes.txt.pkx"},
                     {"Read 10 bytes from the middle",
                      "pkx decrypt -i alice.key --range 5:10 notes.txt.pkx"},
                     {"Check a set of backups", "pkx decrypt -i alice.key --check --batch *.pkx"}},
        .run = run_decrypt,
    };
}

} // namespace pkx::cli
