#include "cli/keys/keyring.hpp"

#include "cli/io/table.hpp"
#include "cli/options.hpp"
#include "core/spelling.hpp"

#include <set>

namespace pkx::cli {
namespace {

template <class T, class Make>
const T& once(std::variant<std::monostate, T, Error>& attempt, const Make& make) {
    if (std::holds_alternative<std::monostate>(attempt)) {
        try {
            attempt = make();
        } catch (const Error& error) {
            attempt = error;
        }
    }
    if (const auto* error = std::get_if<Error>(&attempt)) throw *error;
    return std::get<T>(attempt);
}

std::string schemes_in(const Header& header) {
    constexpr std::size_t most_shown = 4;
    std::set<std::string> names;
    for (const Stanza& stanza : header.stanzas()) {
        if (stanza.scheme != passphrase_scheme) names.insert(quote(stanza.scheme));
    }
    std::vector<std::string_view> shown(names.begin(), names.end());
    if (shown.size() > most_shown) {
        shown.resize(most_shown);
        shown.emplace_back("others");
    }
    return joined(shown, " or ");
}

} // namespace

Option identities_option() {
    Option option = identity_option();
    option.help = "Try this secret key; may be repeated (default: your default key)";
    option.repeats = true;
    return option;
}

Keyring::Keyring(const Arguments& arguments)
    : passphrases_(arguments), keys_were_named_(arguments.has("identity")) {
    std::set<std::string> seen;
    for (const std::string& path : arguments.values("identity")) {
        if (!seen.insert(path).second) continue;
        add(path);
        concerning(path, [&] { entries_.back().scheme.require(Use::encrypt); });
    }
    if (!keys_were_named_ && has_default_key()) add(default_key_path());
    // Keys that need no passphrase go first, in case they are enough.
    entries_.sort([](const Entry& a, const Entry& b) {
        return !a.file.is_protected() && b.file.is_protected();
    });
}

void Keyring::add(const std::string& path) {
    Input input(path);
    SecretKeyFile file(input);
    entries_.push_back({scheme_of(file.key), std::move(file)});
}

const Decapsulator& Keyring::load(Entry& entry) {
    const std::scoped_lock lock(mutex_);
    return once(entry.loaded, [&] {
        const SecretKey key = entry.file.unlock(passphrases_);
        return concerning(entry.file.name, [&] { return Decapsulator(key); });
    });
}

const PassphraseKey& Keyring::derive(const Argon2Parameters& parameters) {
    // Under the lock, so that a batch never holds more than one Argon2 memory.
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(derived_, parameters, &PassphraseKey::parameters);
    if (found != derived_.end()) return *found;
    return derived_.emplace_back(
        once(file_passphrase_, [&] { return passphrases_.existing("Passphrase"); }), parameters);
}

Opened Keyring::open(const Header& header) {
    const std::optional<Argon2Parameters> parameters = header.passphrase_parameters();
    const bool tries_passphrase = parameters && (!keys_were_named_ || passphrases_.is_given());
    std::optional<Error> unusable_key;
    for (Entry& entry : entries_) {
        if (!header.has_scheme(entry.scheme.name())) continue;
        const Decapsulator* key = nullptr;
        try {
            key = &load(entry);
        } catch (const Error& error) {
            unusable_key = error; // another key may still open the file
            continue;
        }
        if (auto file_key = header.unwrap(*key)) return {std::move(*file_key), key->fingerprint()};
    }
    if (tries_passphrase) {
        if (auto file_key = header.unwrap(derive(*parameters))) return {std::move(*file_key)};
    }
    throw unusable_key.value_or(nothing_opens(header, tries_passphrase));
}

Error Keyring::nothing_opens(const Header& header, bool tried_passphrase) const {
    if (tried_passphrase) {
        return {Fault::wrong_key, "the passphrase does not open it",
                "check the passphrase, its spaces too, and the keyboard layout"};
    }
    if (header.has_scheme(passphrase_scheme)) {
        return {Fault::wrong_key, "no given key opens it, but it has a passphrase",
                "leave out -i, and pkx asks for the passphrase"};
    }
    const char* cause = keys_were_named_   ? "no given key opens it"
                        : entries_.empty() ? "no key is named, and there is no default key"
                                           : "the default key does not open it";
    return {Fault::wrong_key, cause,
            "name a recipient's secret key with -i; it is encrypted to " + schemes_in(header)};
}

} // namespace pkx::cli
