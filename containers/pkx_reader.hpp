// What the readers of an intact and of a damaged pkx file have in common.
#pragma once

#include "containers/container.hpp"
#include "stream/cobblestone.hpp"

#include <variant>

namespace pkx {

/// What a ciphertext's scheme says of its payload.
struct PayloadKind {
    /// Empty for an unknown name.
    [[nodiscard]] static std::optional<PayloadKind> named(std::string_view scheme);

    [[nodiscard]] std::string name() const;
    /// It differs for each kind, so that the commitment tells the kind even if the name is lost.
    [[nodiscard]] Digest context(const Digest& checksum) const;

    std::string signer_scheme; ///< empty if it is not signed
};

class PkxReader : public FileReader {
public:
    [[nodiscard]] std::vector<std::string> stanza_kinds() const final;
    [[nodiscard]] bool has_passphrase() const final;
    [[nodiscard]] bool is_signed() const final { return !kind_.signer_scheme.empty(); }
    [[nodiscard]] Custody* custody() final { return std::get_if<Custody>(&head_); }

protected:
    using Head = std::variant<Header, Custody>;
    PkxReader(Head head, PayloadKind kind) : head_(std::move(head)), kind_(std::move(kind)) {}

    [[nodiscard]] const Header& header() const;
    [[nodiscard]] const PayloadKind& kind() const { return kind_; }
    /// From a source that stands at payload_offset().
    [[nodiscard]] std::unique_ptr<PayloadReader> read_payload(ByteView file_key,
                                                              const PayloadKind& kind,
                                                              const Digest& checksum,
                                                              Source& source);

private:
    [[nodiscard]] std::optional<SecretBytes> unwrap(const Identity& identity,
                                                    Progress& progress) final;

    Head head_;
    PayloadKind kind_;
};

} // namespace pkx
