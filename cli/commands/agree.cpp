#include "protocols/agree/agree.hpp"

#include "cli/commands/commands.hpp"
#include "cli/keys/key_files.hpp"
#include "cli/options.hpp"
#include "cli/protocols/lists.hpp"
#include "cli/protocols/progress.hpp"
#include "formats/lines.hpp"

#include <filesystem>

namespace pkx::cli {
namespace {

std::filesystem::path destination_of(const std::string& output) {
    const std::filesystem::path path =
        std::filesystem::absolute(output == "-" ? "/dev/stdout" : output);
    std::error_code unresolved;
    const std::filesystem::path resolved = std::filesystem::weakly_canonical(path, unresolved);
    return unresolved ? path : resolved;
}

void send(const Arguments& arguments) {
    const std::size_t count = arguments.number("count", 1, most_list_items).value_or(1);
    const PublicKey key = load_recipient(arguments, Use::agree);
    const std::string keys_path = arguments.value("keys").value();
    if (destination_of(keys_path) == destination_of(arguments.value("output").value_or("-"))) {
        throw Error(Fault::usage, "the keys and the message would go to the same place",
                    "give --keys and -o a file each");
    }
    Output keys(keys_path, Content::plaintext, replace_policy(arguments));
    ListOutput message(arguments, key.scheme(), count);

    Rng rng = Rng::system();
    const agree::Offer offer = with_progress(
        "agreeing", [&](Progress& progress) { return agree::send(key, count, rng, progress); });
    // The keys are safe first, so that no message can go out whose keys are lost.
    keys.write(key_lines(offer.keys));
    keys.commit();
    if (keys_path != "-") remember_input(keys_path); // a link may yet lead the message there
    message.save(agree::message_type, offer.message);
}

void receive(const Arguments& arguments) {
    Input input(arguments.input_path());
    const KeyedList message = read_keyed_list(input, agree::message_type);
    const SecretKey key = load_secret_key(arguments);
    Output out(arguments, Content::plaintext);
    out.write(key_lines(with_progress("agreeing", [&](Progress& progress) {
        return concerning(input.name(), [&] { return agree::receive(key, message, progress); });
    })));
    out.commit();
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
                        "the sender has them."},
        .options = {identity_option(), output_option()},
        .operands = {"[FILE]", 0, 1},
        .examples = {{"Recover the year's keys",
                      "pkx agree receive -i station.key -o received.keys year.msg\n"
                      "cmp year.keys received.keys"}},
        .run = receive,
    };
}

} // namespace

Command agree_command() {
    return {
        .name = "agree",
        .summary = "Agree on a sequence of keys with one message",
        .description = {"The sender and the holder of an elgamal key get the same keys, each from "
                        "a Diffie-Hellman exchange of its own. The message does not say who sent "
                        "it, so sign it if that matters. Whoever later learns the secret key can "
                        "recover the keys from the message."},
        .examples = {{"Agree on three keys",
                      "pkx keygen -s elgamal -o station\n"
                      "pkx agree send -r station.pub -n 3 --keys sent.keys |\n"
                      "    pkx agree receive -i station.key"}},
        .subcommands = {send_subcommand(), receive_subcommand()},
    };
}

} // namespace pkx::cli
