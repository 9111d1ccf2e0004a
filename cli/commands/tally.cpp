#include "protocols/tally/tally.hpp"

#include "cli/commands/commands.hpp"
#include "cli/io/terminal.hpp"
#include "cli/keys/key_files.hpp"
#include "cli/options.hpp"
#include "cli/protocols/lists.hpp"
#include "cli/protocols/progress.hpp"
#include "formats/lines.hpp"

namespace pkx::cli {
namespace {

/// Encryption is randomised, so two lists that are equal are one list given twice.
void warn_of_repeats(std::span<const tally::NamedList> lists) {
    std::map<std::string_view, const std::string*> seen;
    for (const tally::NamedList& named : lists) {
        const auto [first, is_new] = seen.emplace(text_of(named.list.elements), &named.name);
        if (is_new) continue;
        warn(named.name + " is the same list as " + *first->second + ", and counts again",
             "if that is not meant, give it once");
    }
}

/// Refuses as soon as they hold more than `limit` values together.
std::vector<tally::NamedList> read_operands(const Arguments& arguments, std::size_t limit) {
    std::vector<std::string> paths = arguments.operands();
    if (paths.empty()) paths.emplace_back("-");
    std::vector<tally::NamedList> lists;
    std::size_t count = 0;
    for (const std::string& path : paths) {
        Input input(path);
        lists.push_back({input.name(), read_keyed_list(input, tally::list_type)});
        count += lists.back().list.count;
        if (count > limit) throw list_too_long();
    }
    warn_of_repeats(lists);
    return lists;
}

void encrypt(const Arguments& arguments) {
    Input input(arguments.input_path());
    const PublicKey key = load_recipient(arguments, Use::tally);
    const tally::Values values =
        concerning(input.name(), [&] { return read_numbers_vartime(input); });
    input.require_unchanged();
    ListOutput out(arguments, key.scheme(), 2 * values.size());
    Rng rng = Rng::system();
    out.save(tally::list_type, with_progress("encrypting", [&](Progress& progress) {
                 return tally::encrypt(key, values, rng, progress);
             }));
}

void add(const Arguments& arguments) {
    const auto lists = read_operands(arguments, SIZE_MAX);
    ListOutput out(arguments, *lists.front().list.scheme, 2);
    out.save(tally::list_type, with_progress("adding", [&](Progress& progress) {
                 return tally::add(lists, progress);
             }));
}

void mix(const Arguments& arguments) {
    const PublicKey key = load_recipient(arguments, Use::tally);
    const auto lists = read_operands(arguments, most_list_items);
    ListOutput out(arguments, key.scheme(), 2 * tally::total_count(lists));
    Rng rng = Rng::system();
    out.save(tally::list_type, with_progress("mixing", [&](Progress& progress) {
                 return tally::mix(key, lists, rng, progress);
             }));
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
    const KeyedList list = read_keyed_list(input, tally::list_type);
    const SecretKey key = load_secret_key(arguments);
    Output out(arguments, Content::plaintext);
    out.write(number_lines_vartime(with_progress("decrypting", [&](Progress& progress) {
        SearchBar search(limit);
        return concerning(input.name(), [&] {
            return tally::decrypt_vartime(key, list, limit, progress, search);
        });
    })));
    out.commit();
}

Command encrypt_subcommand() {
    return {
        .name = "encrypt",
        .summary = "Encrypt whole numbers, one a line",
        .description = {"Reads up to 1,000,000 numbers from FILE, or standard input, and writes "
                        "one list of their ciphertexts. A number is plain digits, from 0 to "
                        "2^48 - 1. Blank lines and spaces are ignored."},
        .options = {recipient_option("Encrypt to this elgamal public key, a file or a line"),
                    output_option(), armor_option(), format_option()},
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
                        "inputs always give the same bytes, so anyone can check a sum."},
        .options = {output_option(), armor_option(), format_option()},
        .operands = {"[FILE...]", 0, Operands::any_number},
        .examples = {{"Add two lists", "pkx tally add -o total.tally north.tally south.tally"}},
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
                        "The shuffle carries no proof: a mixer could drop, replace or mark values "
                        "unnoticed."},
        .options = {recipient_option("The public key that the lists are under"), output_option(),
                    armor_option(), format_option()},
        .operands = {"[FILE...]", 0, Operands::any_number},
        .examples = {{"Pass two lists through two mixers",
                      "pkx tally mix -r office.pub north.tally south.tally |\n"
                      "    pkx tally mix -r office.pub -o mixed.tally"}},
        .run = mix,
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
                        "and read only by the key's holder. That holder can open any list, not "
                        "just a sum. Nothing proves what a list holds or who made it."},
        .examples = {{"Add three numbers without seeing them",
                      "pkx keygen -s elgamal -o office\n"
                      "seq 3 | pkx tally encrypt -r office.pub | pkx tally add |\n"
                      "    pkx tally decrypt -i office.key"}},
        .subcommands = {encrypt_subcommand(), add_subcommand(), mix_subcommand(),
                        decrypt_subcommand()},
    };
}

} // namespace pkx::cli
