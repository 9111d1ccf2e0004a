#include "cli/keys/key_files.hpp"

#include "cli/io/terminal.hpp"
#include "formats/foreign.hpp"
#include "formats/key_line.hpp"
#include "formats/types/types.hpp"

#include <unistd.h>

#include <cstdlib>

namespace pkx::cli {
namespace {

bool exists(const std::string& path) {
    return access(path.c_str(), F_OK) == 0;
}

std::optional<std::string> config_folder() {
    // The XDG specification has a relative path ignored.
    const char* config = std::getenv("XDG_CONFIG_HOME");
    if (config != nullptr && config[0] == '/') return config;
    const char* home = std::getenv("HOME");
    if (home != nullptr && home[0] != '\0') return std::string(home) + "/.config";
    return std::nullopt;
}

} // namespace

std::string default_key_stem() {
    const auto folder = config_folder();
    if (!folder) {
        throw Error(Fault::usage, "there is no default key, since HOME is not set",
                    "set HOME or XDG_CONFIG_HOME, or name the key");
    }
    return *folder + "/pkx/default";
}

bool has_default_key() {
    return config_folder() && exists(default_key_stem() + ".key");
}

std::string default_key_path() {
    std::string path = default_key_stem() + ".key";
    if (!exists(path)) {
        throw Error(Fault::usage, "no key is named, and there is no default key at " + path,
                    "name a key, or make the default one with 'pkx keygen'");
    }
    return path;
}

PublicKey load_public_key(const std::string& path_or_line) {
    // A line wins over a file of that name, which someone else could have planted.
    if (path_or_line.starts_with(std::string(key_line_start) + ':') ||
        (path_or_line.starts_with(key_line_start) && path_or_line.size() > 40 &&
         !exists(path_or_line))) {
        MemorySource line(bytes_of(path_or_line));
        return read_public_key(line);
    }
    if ((path_or_line.starts_with("age1") || path_or_line.starts_with("ssh-")) &&
        !exists(path_or_line)) {
        throw not_a_pkx_object(path_or_line).about(path_or_line);
    }
    Input input(path_or_line);
    return concerning(input.name(), [&] { return read_public_key(input); });
}

SecretKeyFile::SecretKeyFile(Input& input)
    : SecretKeyFile(input, read_envelope(input, {secret_key_type, protected_key_type})) {}

SecretKeyFile::SecretKeyFile(const Input& input, const EnvelopeReader& reader)
    : name(input.name()), format(reader.format().value_or(Format::json)),
      key(concerning(name, [&] { return secret_key_from(reader); })) {
    if (input.is_own_file() && (input.status().st_mode & 0044) != 0) {
        warn("the secret key " + name + " can be read by other users",
             "run: chmod 600 " + shell_quoted(name.starts_with('-') ? "./" + name : name));
    }
}

SecretKey SecretKeyFile::unlock(PassphraseSource& passphrases) {
    if (!is_protected()) return std::get<SecretKey>(std::move(key));
    auto unlocked =
        std::get<ProtectedKey>(key).unlock(passphrases.existing("Passphrase for " + name));
    if (!unlocked) {
        throw Error(Fault::wrong_key, "the passphrase does not open the key " + name,
                    "check the passphrase, its spaces too, and the keyboard layout");
    }
    return std::move(*unlocked);
}

SecretKey load_secret_key(const Arguments& arguments) {
    PassphraseSource passphrases(arguments);
    const auto path = arguments.value("identity");
    return load_secret_key(path ? *path : default_key_path(), passphrases);
}

SecretKey load_secret_key(const std::string& path, PassphraseSource& passphrases) {
    Input input(path);
    return SecretKeyFile(input).unlock(passphrases);
}

ProtectedKey protect(const SecretKey& key, ByteView passphrase) {
    Rng rng = Rng::system();
    return {key, PassphraseKey(passphrase, Argon2Parameters::with_fresh_salt(rng)), rng};
}

void require_strength(const Scheme& scheme, const Arguments& arguments) {
    if (scheme.info().tier != Tier::weak || arguments.has("allow-weak")) return;
    throw Error(Fault::usage, scheme.name() + " is a weak scheme, kept for study and benchmarks",
                "choose another from 'pkx schemes', or add --allow-weak");
}

} // namespace pkx::cli
