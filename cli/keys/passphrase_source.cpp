#include "cli/keys/passphrase_source.hpp"

#include "cli/io/prompt.hpp"
#include "cli/options.hpp"
#include "core/ct.hpp"
#include "formats/text.hpp"

#include <climits>

namespace pkx::cli {
namespace {

// A terminal silently cuts a line at 4,095 bytes, so the limit lies below that.
constexpr std::size_t most_passphrase_bytes = 4000;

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

PassphraseSource::PassphraseSource(const Arguments& arguments, std::string_view option)
    : option_(option) {
    require_at_most_one(arguments, option_ + "-file", option_ + "-fd");
    if (const auto path = arguments.value(option_ + "-file")) file_.emplace(*path);
    if (const auto fd = arguments.number(option_ + "-fd", 0, INT_MAX)) {
        file_.emplace("/dev/fd/" + std::to_string(*fd));
    }
}

SecretBytes PassphraseSource::existing(const std::string& prompt) {
    if (!file_) return ask(prompt);
    if (from_file_.empty()) {
        from_file_ = concerning(file_->name(), [&] { return read_passphrase(*file_); });
    }
    return from_file_;
}

SecretBytes PassphraseSource::create() {
    SecretBytes passphrase = existing("New passphrase");
    // The person who typed both is told whether they match.
    if (!file_ && !ct::declassify(ct::equal(passphrase, ask("Repeat the passphrase")))) {
        throw Error(Fault::usage, "the passphrases do not match", "try again");
    }
    return passphrase;
}

SecretBytes PassphraseSource::ask(const std::string& prompt) const {
    const std::optional<SecretBytes> line = ask_hidden(prompt);
    if (!line) {
        throw Error(Fault::usage, "a passphrase is needed, and there is no terminal to ask on",
                    "supply it with --" + option_ + "-file or --" + option_ + "-fd");
    }
    return checked(*line);
}

} // namespace pkx::cli
