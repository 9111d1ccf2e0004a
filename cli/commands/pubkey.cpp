#include "cli/commands/commands.hpp"
#include "cli/io/output.hpp"
#include "cli/keys/key_files.hpp"
#include "cli/options.hpp"
#include "containers/keys/hybrid.hpp"
#include "containers/keys/key_files.hpp"
#include "containers/ssh/signing_half.hpp"
#include "formats/key_line.hpp"
#include "formats/types/types.hpp"
#include "schemes/xwing/xwing.hpp"

namespace pkx::cli {
namespace {

constexpr std::array spellings{"line", "age", "ssh", "format", "armor"};

void save_text(const Arguments& arguments, const std::string& text) {
    Output out(arguments, Content::text);
    out.write(bytes_of(text));
    out.commit();
}

PublicKey public_half(const Input& input, Source& source, UserHost& host) {
    auto reader = concerning(input.name(), [&] {
        return EnvelopeReader(source, {secret_key_type, protected_key_type, public_key_type});
    });
    if (reader.object().type->name == public_key_type) return public_key_from(reader);
    SecretKeyFile file(input, reader);
    const bool would_ask = std::holds_alternative<ProtectedKey>(file.key) && !host.has_passphrase();
    if (would_ask && input.is_own_file()) {
        if (auto key = public_key_beside(file.name, fingerprint_of(file.key))) return *key;
    }
    return file.unlock(host).public_key();
}

std::string age_line(const PublicKey& key) {
    if (key.scheme().name() == xwing::scheme_name) {
        return age::spell_hybrid(xwing::kem_half(key.bytes()));
    }
    throw Error(Fault::usage, "age has no key of scheme " + key.scheme().name(),
                "make an xwing key with 'pkx keygen'");
}

/// Another tool's keys have only that tool's spelling.
std::string foreign_lines(const Arguments& arguments, Source& source, const KeyContext& context) {
    if (arguments.has("format") || arguments.has("armor")) {
        throw Error(Fault::usage, "an age or SSH key is spelled only as a line",
                    "leave out --format and --armor");
    }
    std::string lines;
    for (const auto& identity : read_identities(source, context)) {
        for (const auto& recipient : identity->recipients()) {
            if (!recipient->facts().has_public_key) {
                throw Error(Fault::usage,
                            "only " + recipient->facts().kind + " knows the public key",
                            "ask that program, or look for a comment in the file");
            }
            const std::string line = recipient->line();
            const std::string other = kind_of(line) == FileKind::ssh_public_key ? "age" : "ssh";
            if (arguments.has(other)) {
                throw Error(Fault::usage, "this kind of key has no spelling for --" + other,
                            "leave out --" + other + ", and pkx prints the key's own line");
            }
            lines += line + '\n';
        }
    }
    return lines;
}

void run_pubkey(const Arguments& arguments) {
    for (std::size_t i = 0; i + 2 < spellings.size(); ++i) {
        for (const char* other : std::span(spellings).subspan(i + 1)) {
            require_at_most_one(arguments, spellings[i], other);
        }
    }
    Input input(arguments.operands().empty() ? default_key_path() : arguments.input_path());
    UserHost host(arguments);
    PeekSource source(input);
    if (!concerning(input.name(), [&] { return is_pkx_object(kind_of(source)); })) {
        return save_text(arguments, concerning(input.name(), [&] {
                             return foreign_lines(arguments, source, {input.name(), host});
                         }));
    }
    const PublicKey key = public_half(input, source, host);
    if (arguments.has("age")) return save_text(arguments, age_line(key) + '\n');
    if (arguments.has("ssh")) return save_text(arguments, ssh::signing_half(key).line() + '\n');
    if (arguments.has("line")) return save_text(arguments, write_key_line(object_of(key)) + '\n');
    save_object(arguments, key_format(key.bytes().size(), chosen_format(arguments)),
                object_of(key));
}

} // namespace

Command pubkey_command() {
    return {
        .name = "pubkey",
        .summary = "Print the public key of a secret key",
        .description = {"Rebuilds the public key from KEY, or from your default key. KEY may also "
                        "be a public key, to spell it another way. For an age or SSH secret key, "
                        "it prints that tool's own line.",
                        "It asks for no passphrase if NAME.pub lies beside NAME.key, and has the "
                        "fingerprint that the secret key names."},
        .options = {{"line", 0, "", "Print one line, for -r and -R (keys up to 64 KiB)"},
                    {"age", 0, "", "Print an xwing key as age1pq1..., for people who have age"},
                    {"ssh", 0, "",
                     "Print an xwing or ed25519 key as ssh-ed25519, to check signatures"},
                    output_option(),
                    armor_option(),
                    format_option("Write in this format (default: json, or binary over 64 KiB)")},
        .operands = {"[KEY]", 0, 1},
        .examples = {{"Replace a lost public key", "pkx pubkey alice.key -o copy.pub"},
                     {"Add a key to a list of recipients", "pkx pubkey --line bob.pub >> team.txt"},
                     {"Give your key to someone who has age", "pkx pubkey --age alice.key"}},
        .run = run_pubkey,
    };
}

} // namespace pkx::cli
