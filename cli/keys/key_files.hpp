// Keys named on the command line.
#pragma once

#include "cli/keys/key_host.hpp"
#include "containers/recipient.hpp"
#include "formats/keys.hpp"

#include <functional>

namespace pkx::cli {

constexpr const char* folder_for_secret_key_remedy =
    "name the secret key inside it, usually NAME.key";

/// $XDG_CONFIG_HOME/pkx/default, to which .key or .pub is added.
[[nodiscard]] std::string default_key_stem();
[[nodiscard]] bool has_config_folder();
[[nodiscard]] bool has_default_key();
/// The default secret key's path; a usage Error if there is no such file.
[[nodiscard]] std::string default_key_path();
[[nodiscard]] PublicKey default_public_key(const Arguments& arguments);

/// Whether a word on the command line spells a key, rather than naming a file.
[[nodiscard]] bool is_key_itself(const std::string& path_or_line);
/// A key of pkx's own, from a file or from a one-line key itself.
[[nodiscard]] PublicKey load_public_key(const std::string& path_or_line);

/// For the file of a secret key.
void warn_if_readable(const Input& key);

/// The keys of any kind in a file. Warns if others can read it.
[[nodiscard]] Identities load_identities(const std::string& path, KeyHost& host);

/// A secret key of pkx's own.
struct SecretKeyFile {
    /// Warns if others can read it.
    explicit SecretKeyFile(Input& input);
    SecretKeyFile(const Input& input, const EnvelopeReader& reader);

    /// Asks for the passphrase if there is one. It can be called once.
    [[nodiscard]] SecretKey unlock(KeyHost& host);
    /// Refuses a file that rewriting would strip of other text.
    void require_only_key() const;

    std::string name;
    Format format;
    StoredSecretKey key;
    bool has_other_text;
};

/// The key that -i names, or the default key, unlocked.
[[nodiscard]] SecretKey load_secret_key(const Arguments& arguments);
/// The same, but without -i an old default key is taken if it is the one `wanted`.
[[nodiscard]] SecretKey load_secret_key(const Arguments& arguments, const Fingerprint& wanted);
/// For data that does not name its key. Without -i, each default key that serves `use`, new or old,
/// is given to `open` until one causes no wrong-key Error, which must come before any output.
void try_secret_keys(const Arguments& arguments, Use use,
                     const std::function<void(SecretKey)>& open);

/// The key in NAME.pub beside NAME.key, if that is there and has this fingerprint. It does not
/// become an Input.
[[nodiscard]] std::optional<PublicKey> public_key_beside(const std::string& secret_key_path,
                                                         const Fingerprint& fingerprint);

/// Seals a key under a passphrase, with a fresh salt.
[[nodiscard]] ProtectedKey protect(const SecretKey& key, ByteView passphrase);

/// Refuses a weak scheme without --allow-weak. For making keys, encrypting and signing only.
void require_strength(const Scheme& scheme, const Arguments& arguments);
/// Throws the objection, unless --allow-weak is given.
void require_allow_weak(const Error& objection, const Arguments& arguments);

} // namespace pkx::cli
