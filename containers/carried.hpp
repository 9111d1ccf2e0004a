// Each container can carry the other's stanzas, so a recipient need only speak one of the two.
#pragma once

#include "containers/recipient.hpp"

namespace pkx {

/// A pkx stanza whose scheme is this and an age stanza's type carries age stanzas.
constexpr std::string_view carried_age_prefix = "age:";
/// An age stanza of this type carries the pkx stanza whose scheme is its argument.
constexpr std::string_view carried_pkx_type = "pkx";

/// It speaks age. In a pkx file it wraps a second key, which wraps the file key.
class AgeRecipient : public Recipient {
public:
    using Recipient::Recipient;
    [[nodiscard]] Stanza wrap_for_pkx(const FileKey& key, Rng& rng) const final;
    [[nodiscard]] LabelledStanza wrap_labelled(const FileKey& key, Rng& rng) const final;
};

class AgeIdentity : public Identity {
public:
    [[nodiscard]] std::optional<FileKey> unwrap_pkx(const Header& header,
                                                    Progress& progress) const final;
};

/// Gives `identity` the age stanzas that a pkx header carries.
[[nodiscard]] std::optional<FileKey> unwrap_carried(const Identity& identity, const Header& header,
                                                    Progress& progress);

/// The other way round: age's shorter file key, padded with zeros, goes into a pkx stanza.
[[nodiscard]] age::Wrapped wrap_carried(const Recipient& recipient, const age::FileKey& key,
                                        Rng& rng);
[[nodiscard]] std::optional<age::FileKey>
unwrap_carried(const Identity& identity, const age::Stanzas& stanzas, Progress& progress);

} // namespace pkx
