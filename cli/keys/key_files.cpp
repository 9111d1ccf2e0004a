#include "cli/keys/key_files.hpp"

#include "cli/io/terminal.hpp"
#include "cli/keys/old_keys.hpp"
#include "containers/keys/key_files.hpp"
#include "containers/keys/scheme_key.hpp"
#include "containers/strength.hpp"
#include "formats/mail.hpp"
#include "formats/text.hpp"
#include "formats/types/types.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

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

/// The default key and the old ones of pkx's own. Empty if -i is given, or there are no old ones.
std::vector<SecretKeyFile> rotated_keys(const Arguments& arguments) {
    std::vector<SecretKeyFile> files;
    if (arguments.has("identity") || old_key_paths().empty()) return files;
    if (has_default_key()) {
        Input input(default_key_path());
        files.emplace_back(input);
    }
    for_each_old_key([&](const std::string& path) {
        Input input(path);
        PeekSource source(input);
        if (!is_pkx_object(kind_of(source))) return;
        files.emplace_back(input, EnvelopeReader(source, {secret_key_type, protected_key_type}));
    });
    return files;
}

} // namespace

void warn_if_readable(const Input& key) {
    if (!key.is_own_file() || (key.status().st_mode & 0044) == 0) return;
    const std::string& name = key.name();
    warn("the secret key " + name + " can be read by other users",
         "where the file system has permissions, run: chmod 600 " +
             shell_quoted(name.starts_with('-') ? "./" + name : name));
}

std::string default_key_stem() {
    const auto folder = config_folder();
    if (!folder) {
        throw Error(Fault::usage, "there is no default key, since HOME is not set",
                    "set HOME or XDG_CONFIG_HOME, or name the key");
    }
    return *folder + "/pkx/default";
}

bool has_config_folder() {
    return config_folder().has_value();
}

bool has_default_key() {
    return has_config_folder() && exists(default_key_stem() + ".key");
}

std::string default_key_path() {
    std::string path = default_key_stem() + ".key";
    if (!exists(path)) {
        throw Error(Fault::usage, "no key is named, and there is no default key at " + path,
                    "name a key, or make the default one with 'pkx keygen'");
    }
    return path;
}

/// The secret key is what will have to open the file, so it is the authority: a stale default.pub
/// beside it would make files that nobody can read.
PublicKey default_public_key(const Arguments& arguments) {
    const std::string path = default_key_stem() + ".pub";
    if (!exists(path)) return load_secret_key(arguments).public_key();
    PublicKey key = load_public_key(path);
    if (!has_default_key()) return key;
    Input secret(default_key_path());
    if (fingerprint_of(SecretKeyFile(secret).key) != key.fingerprint()) {
        throw Error(Fault::usage, path + " does not belong to the default secret key",
                    "rebuild it: pkx pubkey --force -o " + shell_quoted(path));
    }
    return key;
}

bool is_key_itself(const std::string& path_or_line) {
    // What has a key's whole shape wins over a file of that name, which someone could have planted.
    const std::string_view word = trim(path_or_line);
    const FileKind kind = kind_of(word);
    if (kind == FileKind::key_line) return word.find("pkx1:") != std::string_view::npos;
    if (kind == FileKind::ssh_public_key) return word.find("AAAA") != std::string_view::npos;
    if (kind != FileKind::age_public_key) return false;
    constexpr std::size_t shortest_native_key = 62;
    const std::string_view key = word.substr(0, word.find_first_of(" \t\r\n"));
    if (key.find('/') != std::string_view::npos || key.find('.', key.rfind('1')) < key.size()) {
        return false;
    }
    return key.size() >= shortest_native_key || !exists(path_or_line);
}

PublicKey load_public_key(const std::string& path_or_line) {
    if (is_key_itself(path_or_line)) {
        MemorySource line(bytes_of(path_or_line));
        return read_public_key(line);
    }
    Input input(path_or_line, "name the public key inside it, usually NAME.pub");
    return concerning(input.name(), [&] { return read_public_key(input); });
}

Identities load_identities(const std::string& path, KeyHost& host) {
    Input input(path, folder_for_secret_key_remedy);
    return concerning(input.name(), [&] {
        PeekSource source(input);
        const bool is_encrypted = is_age_file(kind_of(source));
        Identities identities = read_identities(source, {input.name(), host});
        if (!is_encrypted) warn_if_readable(input);
        return identities;
    });
}

SecretKeyFile::SecretKeyFile(Input& input)
    : SecretKeyFile(input, read_envelope(input, {secret_key_type, protected_key_type})) {}

SecretKeyFile::SecretKeyFile(const Input& input, const EnvelopeReader& reader)
    : name(input.name()), format(reader.format().value_or(Format::json)),
      key(concerning(name, [&] { return secret_key_from(reader); })),
      has_other_text(reader.has_other_text()) {
    warn_if_readable(input);
}

void SecretKeyFile::require_only_key() const {
    if (has_other_text) throw other_text_would_be_lost().about(name);
}

SecretKey SecretKeyFile::unlock(KeyHost& host) {
    return pkx::unlock(std::move(key), {name, host});
}

SecretKey load_secret_key(const Arguments& arguments) {
    UserHost host(arguments);
    const auto path = arguments.value("identity");
    Input input(path ? *path : default_key_path(), folder_for_secret_key_remedy);
    return SecretKeyFile(input).unlock(host);
}

SecretKey load_secret_key(const Arguments& arguments, const Fingerprint& wanted) {
    for (SecretKeyFile& file : rotated_keys(arguments)) {
        if (fingerprint_of(file.key) != wanted) continue;
        UserHost host(arguments);
        return file.unlock(host);
    }
    return load_secret_key(arguments);
}

void try_secret_keys(const Arguments& arguments, Use use,
                     const std::function<void(SecretKey)>& open) {
    std::vector<SecretKeyFile> files = rotated_keys(arguments);
    std::erase_if(
        files, [&](const SecretKeyFile& file) { return !scheme_of(file.key).info().serves(use); });
    if (files.empty()) return open(load_secret_key(arguments));
    std::stable_partition(files.begin(), files.end(), [](const SecretKeyFile& file) {
        return std::holds_alternative<SecretKey>(file.key);
    });
    UserHost host(arguments);
    for (SecretKeyFile& file : files) {
        try {
            return open(file.unlock(host));
        } catch (const Error& error) {
            if (error.fault() != Fault::wrong_key || &file == &files.back()) throw;
        }
    }
}

std::optional<PublicKey> public_key_beside(const std::string& secret_key_path,
                                           const Fingerprint& fingerprint) {
    const auto path = std::filesystem::path(secret_key_path).replace_extension(".pub");
    if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) return {};
    try {
        FileSource file(Descriptor::open(path, O_RDONLY));
        PublicKey key = read_public_key(file);
        return key.fingerprint() == fingerprint ? std::optional(std::move(key)) : std::nullopt;
    } catch (const Error&) {
        return std::nullopt; // the secret key can rebuild it
    }
}

ProtectedKey protect(const SecretKey& key, ByteView passphrase) {
    Rng rng = Rng::system();
    return {key, PassphraseKey(passphrase, Argon2Parameters::with_fresh_salt(rng)), rng};
}

void require_strength(const Scheme& scheme, const Arguments& arguments) {
    if (scheme.info().tier == Tier::weak) require_allow_weak(weak_scheme(scheme.name()), arguments);
}

void require_allow_weak(const Error& objection, const Arguments& arguments) {
    if (arguments.has("allow-weak")) return;
    throw Error(objection.fault(), objection.cause(), objection.remedy() + ", or add --allow-weak",
                objection.topic());
}

} // namespace pkx::cli
