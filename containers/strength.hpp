// A file is as strong as its weakest recipient, against today's computers and against quantum ones.
#pragma once

#include "containers/recipient.hpp"

namespace pkx {

struct Verdict {
    /// Why the list should be refused, unless its user insists.
    std::optional<Error> objection;
    /// What an acceptable list gives up, beside its best member.
    std::optional<std::string> remark;
};

[[nodiscard]] Verdict judge(const Recipients& recipients);

/// The objection to making, encrypting to or signing with a key of a weak scheme.
[[nodiscard]] Error weak_scheme(const std::string& name);

/// Whether a file with stanzas of these schemes or age types resists a quantum computer. Empty if
/// that rests on a kind that pkx does not know, such as a plugin's.
[[nodiscard]] std::optional<bool> quantum_resistance_of(std::span<const std::string> stanza_kinds);

/// Whether a stanza of this scheme or age type is known to resist a quantum computer.
[[nodiscard]] bool resists_quantum_computers(std::string_view stanza_kind);

} // namespace pkx
