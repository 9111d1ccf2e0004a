// Putting the file key into a stanza, and getting it out.
#pragma once

#include "schemes/kem.hpp"
#include "stream/file_key.hpp"
#include "stream/header.hpp"

#include <optional>

namespace pkx {

/// One wrap for each encapsulation.
[[nodiscard]] Stanza make_stanza(std::string_view scheme, std::span<const Encapsulation> sent,
                                 const FileKey& file_key);
[[nodiscard]] Stanza make_stanza(const Encapsulator& recipient, const FileKey& file_key, Rng& rng);
/// The encoded size of that stanza.
[[nodiscard]] std::size_t stanza_size(const SchemeInfo& scheme);

/// A bad-input Error unless the stanza has this many wraps, each of a file key.
void require_wraps(const Stanza& stanza, std::size_t count);

/// Tries each wrap with its own key, and does not reveal which one opened.
[[nodiscard]] std::optional<FileKey> open_stanza(const Stanza& stanza,
                                                 std::span<const SharedKey> keys);

/// The file key in the first stanza that opens, if any does. Progress is counted in stanzas.
[[nodiscard]] std::optional<FileKey> unwrap_file_key(const Header& header, const Decapsulator& key,
                                                     Progress& progress = Progress::ignored());

} // namespace pkx
