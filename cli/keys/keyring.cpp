#include "cli/keys/keyring.hpp"

#include "cli/io/progress_bar.hpp"
#include "cli/io/table.hpp"
#include "cli/keys/old_keys.hpp"
#include "cli/options.hpp"
#include "containers/keys/passphrase.hpp"
#include "core/spelling.hpp"

namespace pkx::cli {
namespace {

std::string stanza_kinds_of(const FileReader& file) {
    constexpr std::size_t most_shown = 4;
    std::set<std::string> names;
    for (const std::string& kind : file.stanza_kinds()) names.insert(quote(kind));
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
    option.help =
        "Try this pkx, age or SSH secret key; may be repeated (default: your default keys)";
    option.repeats = true;
    return option;
}

Keyring::Keyring(const Arguments& arguments)
    : host_(arguments), keys_were_named_(arguments.has("identity")),
      tries_passphrase_(!keys_were_named_ || host_.has_passphrase()) {
    std::set<std::string> seen;
    for (const std::string& path : arguments.values("identity")) {
        if (seen.insert(path).second) add(path);
    }
    if (!keys_were_named_ && has_default_key()) {
        try {
            add(default_key_path());
        } catch (const Error& error) {
            // A default key that opens no files must not stand in the way of a passphrase.
            if (error.fault() != Fault::usage) throw;
        }
    }
    if (!keys_were_named_) for_each_old_key([this](const std::string& path) { add(path); });
    if (tries_passphrase_) identities_.push_back(passphrase_identity(host_));
}

void Keyring::add(const std::string& path) {
    std::ranges::move(load_identities(path, host_), std::back_inserter(identities_));
}

const Identity& Keyring::unlock(FileReader& file, bool shows_progress) const {
    ProgressBar progress("trying keys", ProgressBar::Unit::steps, shows_progress);
    const Identity* const opener = file.unlock(identities_, progress);
    if (opener == nullptr) throw nothing_opens(file);
    return *opener;
}

Error Keyring::nothing_opens(const FileReader& file) const {
    if (file.has_passphrase() && tries_passphrase_) return wrong_passphrase("it");
    if (file.has_passphrase()) {
        return {Fault::wrong_key, "no given key opens it, but it has a passphrase",
                "leave out -i, and pkx asks for the passphrase"};
    }
    const char* cause = keys_were_named_           ? "no given key opens it"
                        : !old_key_paths().empty() ? "no default key, new or old, opens it"
                        : has_default_key()        ? "the default key does not open it"
                                                   : "no key is named, and there is no default key";
    return {Fault::wrong_key, cause,
            "name a recipient's secret key with -i; it is encrypted to " + stanza_kinds_of(file)};
}

} // namespace pkx::cli
