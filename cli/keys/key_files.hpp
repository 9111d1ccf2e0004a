// Keys named on the command line.
#pragma once

#include "cli/keys/passphrase_source.hpp"
#include "formats/keys.hpp"

namespace pkx::cli {

/// $XDG_CONFIG_HOME/pkx/default, to which .key or .pub is added.
[[nodiscard]] std::string default_key_stem();
[[nodiscard]] bool has_default_key();
/// The default secret key's path; a usage Error if there is no such file.
[[nodiscard]] std::string default_key_path();

/// From a file, or from a one-line key itself.
[[nodiscard]] PublicKey load_public_key(const std::string& path_or_line);

struct SecretKeyFile {
    /// Warns if others can read it.
    explicit SecretKeyFile(Input& input);
    SecretKeyFile(const Input& input, const EnvelopeReader& reader);

    /// Asks for the passphrase if there is one. It can be called once.
    [[nodiscard]] SecretKey unlock(PassphraseSource& passphrases);
    [[nodiscard]] bool is_protected() const { return std::holds_alternative<ProtectedKey>(key); }

    std::string name;
    Format format;
    StoredSecretKey key;
};

/// The key that -i names, or the default key, unlocked.
[[nodiscard]] SecretKey load_secret_key(const Arguments& arguments);
[[nodiscard]] SecretKey load_secret_key(const std::string& path, PassphraseSource& passphrases);

/// Seals a key under a passphrase, with a fresh salt.
[[nodiscard]] ProtectedKey protect(const SecretKey& key, ByteView passphrase);

/// Refuses a weak scheme without --allow-weak. For making keys, encrypting and signing only.
void require_strength(const Scheme& scheme, const Arguments& arguments);

} // namespace pkx::cli
