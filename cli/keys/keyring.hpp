// The keys and the passphrase that a command may open files with.
#pragma once

#include "cli/keys/key_files.hpp"
#include "stream/header.hpp"

#include <list>
#include <mutex>

namespace pkx::cli {

[[nodiscard]] Option identities_option();

struct Opened {
    FileKey file_key;
    std::optional<Fingerprint> by_key; ///< empty if the passphrase opened it
};

/// From -i, or else the default key. A key is unlocked, and a passphrase asked for, only when a
/// file could use it, and only once. Several threads may open files at the same time.
class Keyring {
public:
    explicit Keyring(const Arguments& arguments);

    /// A wrong-key Error if nothing opens it.
    [[nodiscard]] Opened open(const Header& header);

private:
    /// A value, or the Error that came of trying for it, so that nobody is asked twice.
    template <class T>
    using Attempt = std::variant<std::monostate, T, Error>;

    struct Entry {
        const Scheme& scheme;
        SecretKeyFile file;
        Attempt<Decapsulator> loaded;
    };

    void add(const std::string& path);
    [[nodiscard]] const Decapsulator& load(Entry& entry);
    [[nodiscard]] const PassphraseKey& derive(const Argon2Parameters& parameters);
    [[nodiscard]] Error nothing_opens(const Header& header, bool tried_passphrase) const;

    PassphraseSource passphrases_;
    bool keys_were_named_;
    std::list<Entry> entries_;
    std::mutex mutex_;
    Attempt<SecretBytes> file_passphrase_;
    std::list<PassphraseKey> derived_;
};

} // namespace pkx::cli
