#include "cli/age/flags.hpp"
#include "cli/commands/commands.hpp"
#include "cli/io/output.hpp"
#include "cli/io/process.hpp"
#include "cli/io/prompt.hpp"
#include "cli/io/terminal.hpp"
#include "cli/keys/key_files.hpp"
#include "cli/keys/recipients.hpp"
#include "cli/options.hpp"
#include "containers/keys/passphrase.hpp"
#include "containers/keys/plugin.hpp"
#include "containers/strength.hpp"

namespace pkx::cli {
namespace {

bool has_identities(const Arguments& arguments) {
    return arguments.has("identity") || arguments.has("plugin");
}

void check_flags(const Arguments& arguments) {
    if (arguments.operands().size() > 1) {
        throw Error(Fault::usage, "more than one INPUT is given", "put every flag before INPUT");
    }
    for (const char* flag : {"encrypt", "armor", "passphrase", "recipient", "recipients-file"}) {
        require_at_most_one(arguments, "decrypt", flag);
    }
    if (arguments.has("decrypt")) return;
    if (has_identities(arguments) && !arguments.has("encrypt")) {
        throw Error(Fault::usage, "-i and -j need -d or -e",
                    "add -d to decrypt, or -e to encrypt to that identity");
    }
    const bool has_keys =
        has_identities(arguments) || arguments.has("recipient") || arguments.has("recipients-file");
    if (has_keys == arguments.has("passphrase")) {
        throw Error(Fault::usage,
                    has_keys ? "-p cannot be combined with other recipients"
                             : "no recipient is given",
                    "give -r or -R, or else -p; see 'pkx age --help'");
    }
}

Identities named_identities(const Arguments& arguments, KeyHost& host) {
    Identities all;
    for (const std::string& path : arguments.values("identity")) {
        std::ranges::move(load_identities(path, host), std::back_inserter(all));
    }
    for (const std::string& name : arguments.values("plugin")) {
        all.push_back(age::plugin_identity(name, {"-j", host}));
    }
    return all;
}

SecretBytes ask_or_refuse(const std::string& question) {
    if (auto line = ask_hidden(question)) return std::move(*line);
    throw Error(
        Fault::usage, "a passphrase is needed, and there is no terminal to ask on",
        "in a script, use 'pkx encrypt --format age' or 'pkx decrypt' with --passphrase-file");
}

SecretBytes ask_new_passphrase() {
    SecretBytes typed =
        ask_or_refuse("Enter passphrase (leave empty to autogenerate a secure one)");
    if (typed.empty()) {
        SecretBytes invented = invent_passphrase();
        (void)ask_or_refuse("Your passphrase is " + std::string(text_of(invented)) +
                            " - save it, then press Enter");
        return invented;
    }
    // The person who typed both is told whether they match.
    if (!ct::declassify(ct::equal(typed, ask_or_refuse("Confirm passphrase")))) {
        throw Error(Fault::usage, "the passphrases do not match", "try again");
    }
    return typed;
}

RecipientList named_recipients(const Arguments& arguments, const Identities& identities,
                               KeyHost& host) {
    RecipientList list;
    for (const std::string& line : arguments.values("recipient")) {
        list.add(concerning("-r", [&] { return parse_recipient(line, {"-r", host}); }));
    }
    for (const std::string& path : arguments.values("recipients-file")) {
        const auto skip = [&](const Error& unusable) {
            warn(path + ": " + unusable.cause() + ", so it is left out", unusable.remedy());
        };
        for (auto& recipient : load_recipient_list(path, host, 1, skip))
            list.add(std::move(recipient));
    }
    for (const auto& identity : identities) {
        for (auto& recipient : identity->recipients()) list.add(std::move(recipient));
    }
    if (arguments.has("passphrase")) list.add(passphrase_recipient(ask_new_passphrase));
    if (const auto objection = judge(list.members()).objection) throw Error(*objection);
    return list;
}

/// "-o -" asks for the data even on a terminal.
Output open_output(const Arguments& arguments, Content content) {
    const std::string path = arguments.value("output").value_or("");
    return {path.empty() ? "-" : path, path == "-" ? Content::text : content, Replace::other_files};
}

void encrypt(const Arguments& arguments, Input& input, const Identities& identities,
             KeyHost& host) {
    const RecipientList recipients = named_recipients(arguments, identities, host);
    const Format spelling = arguments.has("armor") ? Format::armor : Format::binary;
    Output out = open_output(arguments, content_of(spelling));
    Rng rng = Rng::system();
    encrypt_file({recipients, {Container::age, spelling}, Rules::age}, input, out, rng);
    out.commit();
}

void decrypt(const Arguments& arguments, Input& input, Identities identities) {
    Output out = open_output(arguments, Content::plaintext);
    concerning(input.name(), [&] {
        PeekSource source(input);
        const auto file = read_encrypted_file(source, Rules::age);
        // A plugin may know the passphrase, so whatever is given is tried, and nothing is asked.
        const bool asks = file->has_passphrase() && identities.empty();
        if (asks) {
            identities =
                only(passphrase_identity([] { return ask_or_refuse("Enter passphrase"); }));
        }
        if (file->unlock(identities) == nullptr) {
            if (asks) throw wrong_passphrase("it");
            if (file->has_passphrase()) {
                throw Error(Fault::usage, "it has a passphrase, but identities are given",
                            "leave out -i and -j");
            }
            throw Error(Fault::wrong_key, "no identity matched any of the recipients",
                        "name a recipient's identity with -i or -j");
        }
        file->payload().decrypt(out);
    });
    out.commit();
}

void run_age(const Arguments& arguments) {
    if (arguments.has("version")) return print("pkx " PKX_VERSION "\n");
    try {
        check_flags(arguments);
        Input input(arguments.input_path().empty() ? "-" : arguments.input_path());
        UserHost host(arguments);
        Identities identities = named_identities(arguments, host);
        if (arguments.has("decrypt")) return decrypt(arguments, input, std::move(identities));
        encrypt(arguments, input, identities, host);
    } catch (const Error&) {
        const Error error = current_error();
        throw Error(Fault::system, error.cause(), error.remedy()); // age has one exit code
    }
}

} // namespace

Command age_command() {
    return {
        .name = "age",
        .summary = "Run age's own command line",
        .description =
            {"Takes the flags of age, for scripts and programs that call it. pkx does the same "
             "when "
             "it is started as pkx-age, or through a link named age. Flags come before INPUT, and "
             "pkx's other options are not taken.",
             "It is as strict as age: armor must be tidy, post-quantum and other recipients do not "
             "mix, and a passphrase comes only from the terminal. The exit status is 0 on success, "
             "2 "
             "for a flag that cannot be parsed, and 1 for any other failure.",
             "An existing OUTPUT is replaced, but only once the new one is whole. An input or a "
             "secret key never is, nor a file that is not empty when standard input was. Plaintext "
             "is created with mode 0600."},
        .options = {{"encrypt", 'e', "", "Encrypt INPUT, which is the default"},
                    {"decrypt", 'd', "", "Decrypt INPUT"},
                    {"output", 'o', "OUTPUT", "Write to OUTPUT, not to standard output",
                     Offer::files},
                    {"armor", 'a', "", "Encrypt to text"},
                    {"passphrase", 'p', "", "Encrypt with a passphrase"},
                    {"recipient", 'r', "RECIPIENT", "Encrypt to this key; may be repeated",
                     Offer::nothing, true},
                    {"recipients-file", 'R', "PATH", "Encrypt to each key in PATH; may be repeated",
                     Offer::files, true},
                    {"identity", 'i', "PATH",
                     "Decrypt with the keys in PATH, or with -e encrypt to them; may be repeated",
                     Offer::files, true},
                    {"plugin", 'j', "PLUGIN", "The same, with a plugin's own default identity",
                     Offer::nothing, true},
                    {"version", 0, "", "Print the version of pkx"}},
        .operands = {"[INPUT]", 0, 1},
        .examples = {{"Encrypt a file as age would, and decrypt it",
                      "pkx age -r \"$(pkx pubkey --age alice.key)\" -o notes.age notes.txt\n"
                      "pkx age -d -i alice.key notes.age"}},
        .run = run_age,
        .own_parser = parse_age_flags,
    };
}

} // namespace pkx::cli
