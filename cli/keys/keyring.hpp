// The keys and the passphrase that a command may open files with.
#pragma once

#include "cli/keys/key_files.hpp"
#include "containers/container.hpp"

namespace pkx::cli {

[[nodiscard]] Option identities_option();

/// From -i, or else the default key and the old ones. Several threads may unlock files at the same
/// time.
class Keyring {
public:
    explicit Keyring(const Arguments& arguments);

    /// Returns the identity that opened it. A wrong-key Error if none does.
    const Identity& unlock(FileReader& file, bool shows_progress = true) const;
    [[nodiscard]] const Identities& identities() const { return identities_; }

private:
    void add(const std::string& path);
    [[nodiscard]] Error nothing_opens(const FileReader& file) const;

    UserHost host_;
    bool keys_were_named_;
    bool tries_passphrase_;
    Identities identities_;
};

} // namespace pkx::cli
