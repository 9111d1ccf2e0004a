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
    /// From a damaged file: the stanzas that survive, the bytes before the first of them, and those
    /// from where the frame says that its body starts. Empty if it shows no custody.
    [[nodiscard]] static std::optional<Custody> recover(const Header& survivors, ByteView before,
                                                        ByteView claimed_body);

    [[nodiscard]] const Header& header() const { return header_; }
    [[nodiscard]] std::uint32_t threshold() const { return threshold_; }
    [[nodiscard]] std::size_t holders() const;
    /// Names the file to its holders. A share is of use for no file with another ID.
    [[nodiscard]] const Digest& id() const { return id_; }

    [[nodiscard]] bool has_id(const Digest& id) const { return id == id_ || id == recomputed_id_; }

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

    /// Reads as far as the stanzas. `count` overrules the stored one.
    explicit Custody(ByteReader& body, std::optional<std::size_t> count = {});
    [[nodiscard]] bool is_possible() const;
    [[nodiscard]] std::optional<std::uint32_t> holder_under(const Digest& id,
                                                            const FileKey& value) const;
    [[nodiscard]] bool has_share_of(std::uint32_t holder) const;
    [[nodiscard]] Header unopened() const;

    std::uint32_t threshold_;
    Digest id_;
    Digest recomputed_id_; // in a damaged file, either may be the right one
    std::vector<Claim> claims_;
    Header header_;
    std::vector<Share> gathered_;
};

/// For a file whose shares are asked for, and which has none.
[[nodiscard]] Error has_no_shares();

} // namespace pkx
