// What a file or a line is, told from its start. Nothing else in pkx guesses at this.
#pragma once

#include "core/error.hpp"
#include "core/peek_source.hpp"

namespace pkx {

enum class FileKind {
    frame, ///< this and the next three are the spellings of a pkx object
    armor,
    json,
    key_line,
    age_file,
    age_armor,
    age_public_key,
    age_secret_key,
    ssh_public_key,
    ssh_secret_key, ///< OpenSSH's own format, or PKCS #1 or #8 in PEM
    ssh_signature,
    other_secret_key,
    pgp,
    empty,
    unknown,
};

[[nodiscard]] bool is_pkx_object(FileKind kind);
[[nodiscard]] bool is_age_file(FileKind kind);
[[nodiscard]] bool is_public_key_line(FileKind kind);
[[nodiscard]] bool is_secret_key(FileKind kind);

/// Text is judged by its first line that is neither blank nor a # comment, or if that tells
/// nothing, by any armor further on.
[[nodiscard]] FileKind kind_of(std::string_view start);
[[nodiscard]] FileKind kind_of(PeekSource& source);
/// The same, and text is left after its byte-order mark and leading white space.
[[nodiscard]] FileKind recognise(PeekSource& source);

/// Says what a file seems to be, and that it is not `wanted`, as in "a public key".
[[nodiscard]] Error wrong_kind(std::string_view start, const std::string& wanted);
[[nodiscard]] Error wrong_kind(PeekSource& source, const std::string& wanted);

/// Whether a file seems to hold a secret key or state, of pkx's or another tool's, even a damaged
/// one.
[[nodiscard]] bool holds_secret(Source& file);

} // namespace pkx
