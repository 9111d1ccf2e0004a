#include "protocols/tally/tally.hpp"

#include "cli/commands/commands.hpp"
#include "cli/io/table.hpp"
#include "cli/keys/signers.hpp"
#include "cli/options.hpp"
#include "cli/protocols/lists.hpp"
#include "cli/protocols/progress.hpp"
#include "cli/protocols/tally_files.hpp"
#include "core/spelling.hpp"
#include "formats/lines.hpp"

namespace pkx::cli {
namespace {

tally::Unproved unproved_policy(const Arguments& arguments) {
    return arguments.has("allow-unproved") ? tally::Unproved::allowed : tally::Unproved::only_alone;
}

std::optional<std::string> chosen_round(const Arguments& arguments) {
    std::optional<std::string> round = arguments.value("round");
    if (!round || tally::is_round_name(*round)) return round;
    throw Error(Fault::usage, "--round cannot be " + quote(*round),
                "use up to 64 ASCII letters, digits, spaces and signs, as in 2027-03");
}

/// What only the user can say of the inputs: their round, and whether a mix may hold subtotals.
void require_as_meant(const Arguments& arguments, std::span<const tally::Transcript> account,
                      bool is_mixed_next, Fault fault) {
    tally::require_one_round(account, chosen_round(arguments));
    const tally::Step* sum = tally::mixed_subtotal(account, is_mixed_next);
    if (sum == nullptr || arguments.has("allow-subtotals")) return;
    throw Error(fault,
                sum->name + ": it joins several contributions before a mix, so one of them could "
                            "mark another, and find it in the output",
                "mix the contributions themselves, or give --allow-subtotals if that sum is meant");
}

void encrypt(const Arguments& arguments) {
    const std::string round = chosen_round(arguments).value_or("");
    Input input(arguments.input_path());
    const PublicKey key = load_recipient(arguments, Use::tally);
    const std::optional<SecretKey> signer = chosen_signing_key(arguments);
    const tally::Values values =
        concerning(input.name(), [&] { return read_numbers_vartime(input); });
    input.require_unchanged();
    TallyOutput out(arguments, list_size(key.scheme(), 2 * values.size()));
    Rng rng = Rng::system();
    out.save(
        tally::contribution_type, with_progress("encrypting", [&](Progress& progress) {
            return tally::encrypt(key, values, {round, signer ? &*signer : nullptr}, rng, progress);
        }));
}

void add(const Arguments& arguments) {
    auto inputs = read_tally_operands(arguments);
    tally::require_one_round(inputs, chosen_round(arguments));
    TallyOutput out(arguments, 0, tally::transcript_size(inputs, tally::Origin::sum));
    out.save(tally::list_type, with_progress("adding", [&](Progress& progress) {
                 return tally::add(std::move(inputs), unproved_policy(arguments), progress);
             }));
}

void mix(const Arguments& arguments) {
    const bool is_proved = arguments.has("transcript");
    if (arguments.has("sign") && !is_proved) {
        throw Error(Fault::usage, "a mixer's signature goes in the transcript",
                    "give --transcript with --sign");
    }
    const PublicKey key = load_recipient(arguments, Use::tally);
    const std::optional<SecretKey> signer = chosen_signing_key(arguments);
    auto inputs = read_tally_operands(arguments, most_list_items);
    require_as_meant(arguments, inputs, true, Fault::usage);
    TallyOutput out(arguments, list_size(key.scheme(), 2 * tally::total_count(inputs)),
                    tally::transcript_size(inputs, tally::Origin::mix));
    const tally::Unproved unproved = unproved_policy(arguments);
    Rng rng = Rng::system();
    out.save(tally::list_type, with_progress("mixing", [&](Progress& progress) {
                 return is_proved ? tally::mix(key, std::move(inputs), unproved,
                                               signer ? &*signer : nullptr, rng, progress)
                                  : tally::mix_unproved(key, inputs, unproved, rng, progress);
             }));
}

/// One for each key, also in a list of keys.
std::vector<tally::Party> parties_of(const Arguments& arguments, std::string_view option) {
    std::vector<tally::Party> parties;
    for (const std::string& value : arguments.values(option)) {
        const Arguments one({{std::string(option), {value}}}, {});
        const Signers signers = chosen_signers(one, {option}).value();
        const std::vector<PublicKey>& keys = signers.own_keys();
        if (keys.empty() || std::ranges::any_of(signers.ssh_keys(), &ssh::PublicKey::is_rsa)) {
            throw Error(Fault::usage, value + ": it holds an RSA key, which cannot sign in a tally",
                        "give Ed25519 keys of SSH's, or keys of pkx's");
        }
        for (const PublicKey& key : keys) {
            parties.push_back(
                {keys.size() == 1 ? value : abbreviated(key.fingerprint()) + " in " + value,
                 [only = Signers(key)](const PublicKey& signer) { return only.includes(signer); }});
        }
    }
    return parties;
}

std::string steps_table(std::span<const tally::Transcript> account) {
    std::vector<Row> rows{{"STEP", "KIND", "LISTS TAKEN", "VALUES", "SIGNED BY", "ROUND"}};
    for_each_step(account, [&](const tally::Step& step, auto /*inputs*/) {
        rows.push_back({std::to_string(rows.size()), std::string(name_of(step.origin)),
                        std::to_string(step.inputs), std::to_string(step.list.count),
                        step.signer ? to_hex(step.signer->fingerprint()) : "nobody", step.round});
    });
    return table_text("rlrrll", rows);
}

void verify(const Arguments& arguments) {
    const auto contributors = parties_of(arguments, "from");
    const auto mixers = parties_of(arguments, "mixer");
    auto files = read_tally_operands(arguments);
    if (const auto path = arguments.value("recipient")) {
        const PublicKey key = load_public_key(*path);
        concerning(files.front().name,
                   [&] { files.front().result().require_key(key.scheme(), key.fingerprint()); });
    }
    const auto account = with_progress(
        "verifying", [&](Progress& progress) { return tally::verify(std::move(files), progress); });
    require_as_meant(arguments, account, false, Fault::bad_input);
    if (!contributors.empty()) tally::require_contributors(account, contributors);
    tally::require_mixers(account, mixers);
    print(steps_table(account));
}

/// A bar whose clock starts only when its stage of the work does.
class SearchBar final : public Progress {
public:
    explicit SearchBar(std::uint64_t limit) : task_("searching up to " + std::to_string(limit)) {}

    void expect(std::uint64_t total) override {
        if (!bar_) bar_.emplace(task_, ProgressBar::Unit::steps);
        bar_->expect(total);
    }
    void advance(std::uint64_t units) override {
        if (bar_) bar_->advance(units);
    }

private:
    std::string task_;
    std::optional<ProgressBar> bar_;
};

void decrypt(const Arguments& arguments) {
    const std::uint64_t limit =
        arguments.number("max", 0, tally::largest_value).value_or(tally::default_search_limit);
    Input input(arguments.input_path());
    const auto list = read_tally_file(input, {tally::list_type, tally::contribution_type});
    const SecretKey key = load_secret_key(arguments, list.result().recipient);
    Output out(arguments, Content::plaintext);
    out.write(number_lines_vartime(with_progress("decrypting", [&](Progress& progress) {
        SearchBar search(limit);
        return tally::decrypt_vartime(key, list, limit, progress, search);
    })));
    out.commit();
}

Option transcript_option(std::string_view help) {
    return {"transcript", 0, "OUT", help, Offer::files};
}

Option round_option(std::string_view help = "Require that every contribution is for this round") {
    return {"round", 0, "ID", help};
}

Option allow_subtotals_option() {
    return {"allow-subtotals", 0, "", "Accept a sum of several contributions as a value in a mix"};
}

Option allow_unproved_option() {
    return {"allow-unproved", 0, "", "Join lists without a proof, if you trust whoever made them"};
}

Command encrypt_subcommand() {
    return {
        .name = "encrypt",
        .summary = "Encrypt whole numbers, one a line",
        .description = {"Reads up to 1,000,000 numbers from FILE, or standard input, and writes "
                        "a contribution: their ciphertexts, with a proof that they were not made "
                        "from anyone else's. A number is plain digits, from 0 to 2^48 - 1. Blank "
                        "lines and spaces are ignored."},
        .options = {recipient_option("Encrypt to this elgamal public key, a file or a line"),
                    round_option("Name the tally that this is for, so that it counts in no other"),
                    sign_option("Sign the contribution with this secret key"), output_option(),
                    armor_option(), format_option()},
        .operands = {"[FILE]", 0, 1},
        .examples = {{"Encrypt a branch's figures",
                      "printf '120\\n75\\n' | pkx tally encrypt -r office.pub -o north.tally\n"
                      "printf '310\\n' | pkx tally encrypt -r office.pub -o south.tally"}},
        .run = encrypt,
    };
}

Command add_subcommand() {
    return {
        .name = "add",
        .summary = "Sum ciphertexts, without a key",
        .description = {"Adds every ciphertext of every FILE, or of standard input, and writes a "
                        "list that holds only the sum. The lists must be under one key. The same "
                        "inputs always give the same bytes.",
                        "A FILE is a contribution, a transcript, which stands for its result, or a "
                        "list. Every proof is checked, and a ciphertext that comes in twice is "
                        "refused. A list carries no proof, so it is taken only alone: to join a "
                        "sum or a mix with others, give its transcript."},
        .options = {output_option(),
                    transcript_option(
                        "Also write the inputs and the sum to OUT, for 'pkx tally verify'"),
                    round_option(), allow_unproved_option(), armor_option(), format_option()},
        .operands = {"[FILE...]", 0, Operands::any_number},
        .examples =
            {{"Add two lists", "pkx tally add -o total.tally north.tally south.tally"},
             {"Add a third to their sum",
              "pkx tally add --transcript two.transcript -o two.tally north.tally south.tally\n"
              "echo 5 | pkx tally encrypt -r office.pub | pkx tally add -o three.tally "
              "two.transcript -"}},
        .run = add,
    };
}

Command mix_subcommand() {
    return {
        .name = "mix",
        .summary = "Re-randomise and shuffle ciphertexts",
        .description = {"Joins the lists in every FILE, or on standard input, and writes their "
                        "ciphertexts afresh in a secret random order. If one mixer in a chain is "
                        "honest, nobody can tell from the lists which value came from where.",
                        "It takes and checks each FILE as add does. With --transcript it also "
                        "proves that it dropped, replaced and marked nothing. Hand that to the "
                        "next mixer, in place of the list."},
        .options = {recipient_option("The public key that the lists are under"), output_option(),
                    transcript_option(
                        "Also write the inputs, the result and a proof of shuffle to OUT"),
                    sign_option("Sign this mix, in the transcript, with this secret key"),
                    round_option(), allow_subtotals_option(), allow_unproved_option(),
                    armor_option(), format_option()},
        .operands = {"[FILE...]", 0, Operands::any_number},
        .examples =
            {{"Pass two lists through two mixers",
              "pkx tally mix -r office.pub north.tally south.tally |\n"
              "    pkx tally mix -r office.pub -o mixed.tally"},
             {"The same, with proofs",
              "pkx tally mix -r office.pub --transcript 1.transcript -o 1.tally north.tally "
              "south.tally\n"
              "pkx tally mix -r office.pub --transcript 2.transcript -o 2.tally 1.transcript"}},
        .run = mix,
    };
}

Command verify_subcommand() {
    return {
        .name = "verify",
        .summary = "Check how a sum or a mixed list arose",
        .description = {"Checks every proof and signature in the last transcript among the FILEs, "
                        "back to the contributions, and prints its steps. It needs no secret. If "
                        "anything is false or unproved, it names the step and exits with 4.",
                        "A list among the FILEs must be that transcript's result. Any other "
                        "contribution or transcript must be a part of it, so a contributor or a "
                        "mixer can check that they were not left out. Where a transcript starts "
                        "from a list, also give the transcript that ends in that list.",
                        "With --from, there must be exactly one contribution signed by each of "
                        "those keys, and no other. With --mixer, each of those keys must have "
                        "signed a mix of all the contributions."},
        .options = {from_option(
                        "Require a contribution signed by this key, or by each in this list"),
                    {"mixer", 0, "PUB", "Require a mix signed by this key, or by each in this list",
                     Offer::files, true},
                    round_option(),
                    allow_subtotals_option(),
                    {"recipient", 'r', "PUB", "Require that the lists are under this key",
                     Offer::files}},
        .operands = {"[FILE...]", 0, Operands::any_number},
        .examples = {{"Check that a list is a true mix, and that north is in it",
                      "pkx tally verify north.tally 2.transcript 2.tally"}},
        .run = verify,
    };
}

Command decrypt_subcommand() {
    return {
        .name = "decrypt",
        .summary = "Print a list's numbers, one a line",
        .description = {"Finds each number by a search, which goes up to 2^32 unless --max says "
                        "otherwise. If any is out of range, nothing is printed and the exit code "
                        "is 4. The time grows with the square root of the numbers, and so reveals "
                        "their size to anyone who can measure it."},
        .options = {identity_option(),
                    {"max", 0, "N", "Search up to N, at most 2^48 - 1 (default: 4294967296)"},
                    output_option()},
        .operands = {"[FILE]", 0, 1},
        .examples = {{"Open a sum", "pkx tally decrypt -i office.key total.tally"}},
        .run = decrypt,
    };
}

} // namespace

Command tally_command() {
    return {
        .name = "tally",
        .summary = "Add and shuffle encrypted numbers",
        .description = {"Numbers encrypted to an elgamal key can be added and shuffled by anyone, "
                        "and read only by the key's holder. A transcript proves how a sum or a "
                        "mixed list arose from the contributions.",
                        "The holder can open any list, and so must see only the last one, and no "
                        "transcript. Where nobody should be trusted with the key, or numbers must "
                        "be proved to be in range, use 'pkx vote'."},
        .examples = {{"Add three numbers without seeing them",
                      "pkx keygen -s elgamal -o office\n"
                      "seq 3 | pkx tally encrypt -r office.pub | pkx tally add |\n"
                      "    pkx tally decrypt -i office.key"}},
        .subcommands = {encrypt_subcommand(), add_subcommand(), mix_subcommand(),
                        verify_subcommand(), decrypt_subcommand()},
    };
}

} // namespace pkx::cli
