#include "cli/batch.hpp"
#include "cli/commands/commands.hpp"
#include "cli/io/progress_bar.hpp"
#include "cli/io/terminal.hpp"
#include "cli/opener.hpp"
#include "cli/options.hpp"
#include "cli/salvage.hpp"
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

std::optional<std::string> unless_named_encrypted(const std::string& path) {
    if (without_suffix(path)) return std::nullopt;
    return "its name does not end in .pkx or .age";
}

/// Returns the fingerprint of its signer, if it has one.
std::optional<std::string> decrypt(const Opener& opener, Input& input, Sink& out, ByteRange range,
                                   bool shows_progress) {
    return concerning(input.name(), [&] {
        PeekSource source(input);
        const auto file = read_encrypted_file(source);
        opener.unlock(*file, shows_progress);
        opener.check_sender(*file);
        ProgressBar progress("decrypting", ProgressBar::Unit::bytes, shows_progress);
        file->payload().decrypt(out, range, progress);
        const PublicKey* const sender = file->payload().sender();
        return sender != nullptr ? std::optional(to_hex(sender->fingerprint())) : std::nullopt;
    });
}

void tell_of_signer(const Opener& opener, const Input& input,
                    const std::optional<std::string>& signer) {
    if (!signer) return;
    note(input.name() + (opener.signers()
                             ? ": good signature by " + *signer
                             : ": signed by " + *signer +
                                   ", which could be anyone; --from checks whose key that is"));
}

void decrypt_batch(const Arguments& arguments) {
    const bool only_checks = arguments.has("check");
    const Opener opener(arguments);
    const BatchFiles given =
        list_batch_files(arguments, only_checks ? unless_encrypted : unless_named_encrypted);
    require_some(given);
    run_batch(arguments, given,
              {"decrypting",
               std::string(only_checks ? "intact" : "decrypted") +
                   (opener.signers() ? ", with good signatures" : ""),
               Content::plaintext, only_checks ? nullptr : plaintext_path,
               [&](Input& in, Sink& out) {
                   decrypt(opener, in, out, {}, false);
                   return std::string();
               }});
}

void run_decrypt(const Arguments& arguments) {
    check_batch_operands(arguments);
    require_at_most_one(arguments, "check", "output");
    require_at_most_one(arguments, "batch", "range");
    require_at_most_one(arguments, "salvage", "range");
    if (arguments.has("batch") && arguments.has("salvage")) {
        throw Error(Fault::usage, "--salvage takes one file, so that its zeros do not go unnoticed",
                    "find the damaged files with --check --batch, and salvage each by itself");
    }
    const ByteRange range = chosen_range(arguments);
    if (arguments.has("batch")) return decrypt_batch(arguments);

    Input input(arguments.input_path(), "add --batch for every file in it");
    const Opener opener(arguments);
    std::optional<Output> out;
    if (!arguments.has("check")) out.emplace(arguments, Content::plaintext);
    if (arguments.has("salvage")) {
        return concerning(input.name(), [&] { salvage(opener, input, out ? &*out : nullptr); });
    }
    if (!out) {
        NullSink nowhere;
        tell_of_signer(opener, input, decrypt(opener, input, nowhere, range, true));
        return note(input.name() + (arguments.has("range") ? ": the range is intact" : ": intact"));
    }
    try {
        const auto signer = decrypt(opener, input, *out, range, !out->is_terminal());
        out->commit();
        tell_of_signer(opener, input, signer);
    } catch (const Error& error) {
        if (!out->has_released_data()) throw;
        throw Error(error.fault(), error.cause() + "; the output so far is incomplete",
                    "discard that output, and " + error.remedy(), error.topic());
    }
}

} // namespace

Command decrypt_command() {
    std::vector<Option> options = opening_options();
    options.insert(
        options.end(),
        {output_option("Write to OUT; with --batch, into the folder OUT"),
         {"range", 0, "OFFSET:LENGTH", "Decrypt only these bytes; OFFSET: takes all that follow"},
         {"check", 0, "", "Authenticate the file, and write nothing"},
         {"salvage", 0, "", "Recover what is intact in a damaged file, with zeros for the rest"},
         {"batch", 0, "", "Decrypt each NAME.pkx or NAME.age, given or in a FOLDER, to NAME"}});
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
             "name, only the chunks that it touches are read, and only they are checked.",
             "A signed file is released in parts of 256 KiB, each once its signature has passed. "
             "Anyone can sign, so only --from shows who did: it refuses a file that is unsigned or "
             "by another key, with status 4. A file with a threshold takes that many keys (-i) and "
             "shares (--share) together. A wrong share is named and left out.",
             "--salvage writes every chunk that authenticates in its place, and zeros for the "
             "others. It lists the lost bytes, and exits with 4 if anything was damaged. It reads "
             "past bad sectors, and past a damaged header if your key's own stanza survives. With "
             "--from it keeps only parts whose signature passes. It cannot mend bytes that were "
             "inserted or removed, JSON, or armor past its first fault.",
             "--batch treats a FOLDER as 'pkx encrypt' does, and ends with a count."},
        .options = options,
        .operands = {"[FILE|FOLDER...]", 0, Operands::any_number},
        .examples = {{"Decrypt a file", "pkx decrypt -i alice.key -o copy.txt notes.txt.pkx"},
                     {"Read 10 bytes from the middle",
                      "pkx decrypt -i alice.key --range 5:10 notes.txt.pkx"},
                     {"Check a set of backups", "pkx decrypt -i alice.key --check --batch *.pkx"},
                     {"Recover what can be from a damaged file",
                      "pkx decrypt -i alice.key --salvage -o saved.txt notes.txt.pkx"}},
        .run = run_decrypt,
    };
}

} // namespace pkx::cli
