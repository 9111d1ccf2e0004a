// A stanza of age (c2sp.org/age): "-> TYPE ARGUMENT...", then its body in base64.
#pragma once

#include "core/error.hpp"
#include "core/peek_source.hpp"

#include <set>

namespace pkx::age {

using FileKey = Secret<struct AgeFileKeyRole, 16>;

struct Stanza {
    std::string type;
    std::vector<std::string> arguments;
    SecretBytes body;

    /// Its one spelling.
    [[nodiscard]] std::string text() const;

    /// A bad-input Error unless it has this many arguments, and a body of this size.
    void require_shape(std::size_t argument_count, std::size_t body_size) const;
    /// An argument that must be the base64 of `size` bytes.
    [[nodiscard]] Bytes binary_argument(std::size_t index, std::size_t size) const;
    [[nodiscard]] Error malformed() const;
};

using Stanzas = std::vector<Stanza>;

[[nodiscard]] bool has_stanza(const Stanzas& stanzas, std::string_view type);

/// Refuses any other spelling, and a stanza of over `limit` bytes. It waits for nothing beyond the
/// stanza's last line.
[[nodiscard]] Stanza read_stanza(PeekSource& source, std::size_t limit);

using Labels = std::set<std::string>;

/// What one recipient adds to a header. Only recipients with the same labels may share one.
struct Wrapped {
    Stanzas stanzas;
    Labels labels;
};

constexpr std::string_view post_quantum_label = "postquantum";

} // namespace pkx::age
