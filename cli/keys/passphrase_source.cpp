#include "cli/keys/passphrase_source.hpp"

#include "cli/io/prompt.hpp"
#include "cli/options.hpp"
#include "core/ct.hpp"
#include "core/random.hpp"
#include "formats/bech32.hpp"
#include "formats/text.hpp"

#include <climits>

namespace pkx::cli {
namespace {

// A terminal silently cuts a line at 4,095 bytes, so the limit lies below that.
constexpr std::size_t most_passphrase_bytes = 4000;
constexpr int most_tries = 3;

Error too_long() {
    return {Fault::usage, "the passphrase is not one line of at most 4,000 bytes",
            "keep nothing else in a passphrase file"};
}

SecretBytes checked(ByteView typed) {
    if (trim(text_of(typed)).empty())
        throw Error(Fault::usage, "the passphrase is empty", "use several random words");
    if (typed.size() > most_passphrase_bytes) throw too_long();
    return to_secret_bytes(typed);
}

/// The file's one line that is not blank.
SecretBytes read_passphrase(Source& file) {
    const std::optional<Buffer> whole = read_all(file, 2 * most_passphrase_bytes);
    if (!whole) throw too_long();
    std::string_view found;
    for (auto text = without_byte_order_mark(text_of(whole->view())); !text.empty();) {
        const std::string_view line = take_line(text);
        if (trim(line).empty()) continue;
        if (!found.empty()) throw too_long();
        found = line;
    }
    return checked(bytes_of(found));
}

} // namespace

SecretBytes invent_passphrase() {
    constexpr std::size_t group_size = 5;
    constexpr std::size_t bits_per_letter = 5;
    const std::string spelled =
        Bech32{"x", to_secret_bytes(Rng::system().draw<Seed>().view())}.encode();
    const ByteView letters = bytes_of(spelled).subspan(2); // after "x1"
    SecretBytes phrase;
    for (std::size_t i = 0; i < invented_passphrase_bits / bits_per_letter; ++i) {
        if (i != 0 && i % group_size == 0) phrase.push_back('-');
        phrase.push_back(letters[i]);
    }
    return phrase;
}

PassphraseSource::PassphraseSource(const Arguments& arguments, std::string_view option)
    : option_(option) {
    require_at_most_one(arguments, option_ + "-file", option_ + "-fd");
    if (const auto path = arguments.value(option_ + "-file")) file_.emplace(*path);
    if (const auto fd = arguments.number(option_ + "-fd", 0, INT_MAX)) {
        file_.emplace("/dev/fd/" + std::to_string(*fd));
    }
}

SecretBytes PassphraseSource::existing(const std::string& prompt) {
    if (!file_) return checked(ask(prompt));
    if (from_file_.empty()) {
        from_file_ = concerning(file_->name(), [&] { return read_passphrase(*file_); });
    }
    return from_file_;
}

bool PassphraseSource::find(const std::string& prompt, const PassphraseTest& passes) {
    if (file_) return passes(existing(prompt));
    if (std::ranges::any_of(passed_, passes)) return true;
    for (int tries = 0; tries < most_tries; ++tries) {
        if (tries != 0) tell_person("That is not it. Try again, or press Enter to give up.");
        const SecretBytes typed = ask(prompt);
        if (typed.empty()) break;
        if (passes(checked(typed))) {
            passed_.push_back(typed);
            return true;
        }
    }
    return false;
}

SecretBytes PassphraseSource::create() {
    if (file_) return existing({});
    for (int tries = 0; tries < most_tries; ++tries) {
        if (tries != 0) tell_person("They do not match. Start again.");
        SecretBytes passphrase = choose();
        // The person who typed both is told whether they match.
        if (ct::declassify(ct::equal(passphrase, ask("Repeat the passphrase")))) return passphrase;
    }
    throw Error(Fault::usage, "the passphrases do not match", "try again");
}

SecretBytes PassphraseSource::choose() const {
    const SecretBytes typed = ask("New passphrase (or Enter, to have one made)");
    if (!typed.empty()) return checked(typed);
    SecretBytes invented = invent_passphrase();
    tell_person("Your passphrase, of " + std::to_string(invented_passphrase_bits) +
                " random bits, is " + std::string(text_of(invented)));
    tell_person("Save it now. Nothing can recover it.");
    return invented;
}

SecretBytes PassphraseSource::ask(const std::string& prompt) const {
    if (!has_terminal()) {
        throw Error(Fault::usage, "a passphrase is needed, and there is no terminal to ask on",
                    "supply it with --" + option_ + "-file or --" + option_ + "-fd");
    }
    if (auto line = ask_person(prompt, Typing::hidden)) return std::move(*line);
    throw Error(Fault::usage, "no passphrase was typed", "type it, and end it with Enter");
}

} // namespace pkx::cli
