#include "protocols/agree/agree.hpp"

#include "cli/commands/commands.hpp"
#include "cli/io/output.hpp"
#include "cli/io/terminal.hpp"
#include "cli/keys/signers.hpp"
#include "cli/options.hpp"
#include "cli/protocols/lists.hpp"
#include "cli/protocols/progress.hpp"
#include "formats/lines.hpp"

namespace pkx::cli {
namespace {

void send(const Arguments& arguments) {
    const std::size_t count = arguments.number("count", 1, most_list_items).value_or(1);
    const PublicKey key = load_recipient(arguments, Use::agree);
    const std::string keys_path = arguments.value("keys").value();
    if (is_same_destination(keys_path, arguments.value("output").value_or("-"))) {
        throw Error(Fault::usage, "the keys and the message would go to the same place",
                    "give --keys and -o a file each");
    }
    const Format format = chosen_format(arguments).value_or(Format::binary);
    if (format == Format::json && list_size(key.scheme(), count) > most_json_plaintext_bytes) {
        throw too_large_for_json();
    }
    const std::optional<SecretKey> signer = chosen_signing_key(arguments);
    const agree::Terms terms{arguments.value("purpose").value_or(""), signer ? &*signer : nullptr};
    Output keys(keys_path, Content::plaintext, replace_policy(arguments));
    Output message(arguments, content_of(format));

    Rng rng = Rng::system();
    const agree::Offer offer = with_progress("agreeing", [&](Progress& progress) {
        return agree::send(key, count, rng, terms, progress);
    });
    // The keys are safe first, so that no message can go out whose keys are lost.
    keys.write(key_lines(offer.keys));
    keys.commit();
    if (keys_path != "-") remember_input(keys_path); // a link may yet lead the message there
    const SecretBytes body = offer.message.encode();
    write_object(message, format, {offer.message.type(), key.scheme().name(), body});
    message.commit();
}

void require_sender(const std::optional<agree::Signature>& signature, const Signers& accepted) {
    constexpr const char* remedy = "do not use it; have the sender send again, with --sign";
    if (!signature) throw Error(Fault::bad_input, "it is not signed", remedy);
    if (accepted.includes(signature->sender)) return;
    throw Error(Fault::bad_input,
                "it names another sender, " + to_hex(signature->sender.fingerprint()), remedy);
}

void allow_unconfirmed(const Arguments& arguments, const std::string& name) {
    if (arguments.has("purpose")) {
        throw Error(Fault::bad_input, "it is in the form of pkx 1.0, which is bound to no purpose",
                    "do not use it; have it sent again");
    }
    warn(name + " is in the form of pkx 1.0, so its keys are unconfirmed: a change would not show",
         "compare a hash of the keys with the sender, or have them sent again");
}

void receive(const Arguments& arguments) {
    Input input(arguments.input_path());
    const std::optional<Signers> accepted = chosen_signers(arguments);
    const EnvelopeReader reader =
        read_envelope(input, {agree::confirmed_type, agree::signed_type, agree::unconfirmed_type});
    const Object& object = reader.object();
    std::optional<agree::Message> message;
    std::optional<KeyedList> unconfirmed;
    concerning(input.name(), [&] {
        const Scheme& scheme = find_stored_group(object.scheme);
        if (object.type->name == agree::unconfirmed_type) {
            unconfirmed = KeyedList::decode(scheme, object.body);
        } else {
            message = agree::Message::decode(object.type->name, scheme, object.body);
        }
        if (accepted) require_sender(message ? message->signature : std::nullopt, *accepted);
        if (unconfirmed) allow_unconfirmed(arguments, input.name());
    });
    const SecretKey key =
        load_secret_key(arguments, (message ? message->list : unconfirmed.value()).recipient);
    Output out(arguments, Content::plaintext);
    out.write(key_lines(with_progress("agreeing", [&](Progress& progress) {
        return concerning(input.name(), [&] {
            if (unconfirmed) return agree::receive_unconfirmed(key, *unconfirmed, progress);
            return agree::receive(key, message.value(), arguments.value("purpose").value_or(""),
                                  progress);
        });
    })));
    out.commit();
    if (!message || !message->signature) return;
    note(input.name() + ": signed by " + to_hex(message->signature->sender.fingerprint()) +
         (accepted ? "" : ", which proves nothing until --from names that key"));
}

Command send_subcommand() {
    return {
        .name = "send",
        .summary = "Make keys, and the message that carries them",
        .description = {"Writes N keys of 256 bits to KEYS, one a line in hexadecimal and readable "
                        "only by you, and then the message to send to the public key's holder."},
        .options = {recipient_option("The receiver's elgamal public key, a file or a line"),
                    {"count", 'n', "N", "How many keys, up to 1000000 (default: 1)"},
                    {"keys", 0, "KEYS", "Write the secret keys to KEYS", Offer::files, false, true},
                    sign_option("Sign the message with this pkx or SSH secret key"),
                    {"purpose", 0, "TEXT",
                     "Bind the keys to TEXT, which the receiver must give too"},
                    output_option("Write the message to OUT, not to standard output"),
                    armor_option(),
                    format_option()},
        .examples = {{"Make a key for each day of a year",
                      "pkx agree send -r station.pub -n 365 --keys year.keys -o year.msg"}},
        .run = send,
    };
}

Command receive_subcommand() {
    return {
        .name = "receive",
        .summary = "Get the same keys from the message",
        .description = {"Reads the message in FILE, or on standard input, and writes its keys as "
                        "the sender has them. An altered message gives no keys, and exit status 4.",
                        "Anyone can make a message, so name its sender with --from. To refuse "
                        "an old message that is played again, use a new --purpose each time."},
        .options =
            {identity_option(),
             from_option(
                 "Refuse it unless this key, or one in this list, signed it; may be repeated"),
             {"purpose", 0, "TEXT", "The purpose that the sender gave"},
             output_option()},
        .operands = {"[FILE]", 0, 1},
        .examples =
            {{"Recover the year's keys",
              "pkx agree receive -i station.key -o received.keys year.msg\n"
              "cmp year.keys received.keys"},
             {"Take keys only from Alice, and only for this year",
              "pkx agree send -r station.pub --sign alice.key --purpose 2027 --keys new.keys |\n"
              "    pkx agree receive -i station.key --from alice.pub --purpose 2027"}},
        .run = receive,
    };
}

} // namespace

Command agree_command() {
    return {
        .name = "agree",
        .summary = "Agree on a sequence of keys with one message",
        .description = {"The sender and the holder of an elgamal key get the same keys, each from "
                        "a Diffie-Hellman exchange of its own. The message confirms the keys, and "
                        "can be signed. Whoever later learns the secret key can "
                        "recover the keys from the message."},
        .examples = {{"Agree on three keys",
                      "pkx keygen -s elgamal -o station\n"
                      "pkx agree send -r station.pub -n 3 --keys sent.keys |\n"
                      "    pkx agree receive -i station.key"}},
        .subcommands = {send_subcommand(), receive_subcommand()},
    };
}

} // namespace pkx::cli
