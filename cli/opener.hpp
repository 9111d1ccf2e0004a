// What a command opens encrypted files with, and whom it accepts them from.
#pragma once

#include "cli/keys/keyring.hpp"
#include "containers/signers.hpp"

namespace pkx::cli {

/// --from.
[[nodiscard]] Option sender_option();
/// -i, --share and --from.
[[nodiscard]] std::vector<Option> opening_options();

/// Several threads may open files at the same time.
class Opener {
public:
    /// With --batch it shows no progress, and says nothing of a single file.
    explicit Opener(const Arguments& arguments);

    [[nodiscard]] const Keyring& keyring() const { return keyring_; }
    [[nodiscard]] const std::optional<Signers>& signers() const { return signers_; }

    /// Returns the key that opened it, or null if shares alone did. A wrong-key Error if nothing
    /// does.
    const Identity* unlock(FileReader& file, bool shows_progress = true) const;
    /// For an unlocked file. Refuses one that is not signed by a key of --from, if that is given.
    void check_sender(FileReader& file) const;
    /// Refuses an unsigned file, if --from is given.
    void require_signature(const FileReader& file) const;

private:
    const Identity* unlock_shared(FileReader& file, const Custody& custody,
                                  Progress& progress) const;
    [[nodiscard]] std::unique_ptr<Identity> load_share(const std::string& path,
                                                       const Custody& custody) const;

    Keyring keyring_;
    std::optional<Signers> signers_;
    std::vector<std::string> share_paths_;
    bool is_batch_;
};

} // namespace pkx::cli
