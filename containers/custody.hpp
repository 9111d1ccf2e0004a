// A file in shared custody: each stanza wraps one of Shamir's shares, and so many shares make the
// file key.
#pragma once

#include "containers/recipient_list.hpp"

namespace pkx {

struct Share {
    std::uint32_t holder; ///< from 1
    FileKey value;
};

/// The body of such a file, and the shares that have been gathered for it.
class Custody {
public:
    struct Dealt {
        FileKey key;
        SecretBytes body;
    };
    /// `threshold` is from 2 to the number of holders.
    [[nodiscard]] static Dealt deal(const RecipientList& recipients, std::uint32_t threshold,
                                    Rng& rng);

    /// A bad-input Error unless its parts belong together.
    [[nodiscard]] static Custody decode(ByteView body);
    /// From a body of which only the start is intact, and the stanzas that survive.
    [[nodiscard]] static Custody recover(ByteView start, Header survivors);

    [[nodiscard]] const Header& header() const { return header_; }
    [[nodiscard]] std::uint32_t threshold() const { return threshold_; }
    [[nodiscard]] std::size_t holders() const;
    /// Names the file to its holders. A share is of use for no file with another ID.
    [[nodiscard]] const Digest& id() const { return id_; }

    /// Whose share this is, if it is one of this file's.
    [[nodiscard]] std::optional<std::uint32_t> holder_of(const FileKey& value) const;
    /// Takes the shares that an identity opens, and says whether there now are `wanted` in all.
    bool gather(const Identity& identity, std::size_t wanted, Progress& progress);
    [[nodiscard]] const std::vector<Share>& gathered() const { return gathered_; }
    /// From as many gathered shares as the threshold.
    [[nodiscard]] FileKey file_key() const;

private:
    /// What one stanza's share is checked against.
    struct Claim {
        std::uint32_t holder;
        Digest tag;
    };

    explicit Custody(ByteReader& body);
    [[nodiscard]] bool has_share_of(std::uint32_t holder) const;
    [[nodiscard]] Header unopened() const;

    std::uint32_t threshold_;
    Digest id_;
    std::vector<Claim> claims_;
    Header header_;
    std::vector<Share> gathered_;
};

} // namespace pkx
