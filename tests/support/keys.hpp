// Keys and files held in memory.
#pragma once

#include "containers/encrypted_file.hpp"
#include "containers/keys/key_files.hpp"

namespace pkx::test {

/// Gives one passphrase, and counts how often.
struct FixedHost final : KeyHost {
    SecretBytes ask_passphrase(const std::string& /*prompt*/) override {
        ++questions;
        return to_secret_bytes(bytes_of(passphrase));
    }

    std::string passphrase = "password";
    std::size_t questions = 0;
};

inline Identities identities_in(std::string_view text, KeyHost& host) {
    MemorySource source(bytes_of(text));
    return read_identities(source, {"keys", host});
}

inline RecipientList list_of(Recipients recipients) {
    RecipientList list;
    for (auto& recipient : recipients) list.add(std::move(recipient));
    return list;
}

inline RecipientList recipients_of(const Identities& identities) {
    RecipientList list;
    for (const auto& identity : identities) {
        for (auto& recipient : identity->recipients()) list.add(std::move(recipient));
    }
    return list;
}

inline Bytes encrypted(const FilePlan& plan, ByteView message, Rng& rng) {
    MemorySource source(message);
    MemorySink sink;
    encrypt_file(plan, source, sink, rng);
    return to_bytes(sink.view());
}

/// Empty if no identity opens it.
inline std::optional<Bytes> decrypted(ByteView file,
                                      std::span<const std::unique_ptr<Identity>> identities,
                                      Rules rules = Rules::pkx) {
    MemorySource bytes(file);
    PeekSource source(bytes);
    const auto reader = read_encrypted_file(source, rules);
    if (reader->unlock(identities) == nullptr) return std::nullopt;
    MemorySink sink;
    reader->payload().decrypt(sink);
    return to_bytes(sink.view());
}

} // namespace pkx::test
