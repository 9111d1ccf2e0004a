// The binary spelling in PEM-style base64, streamed in both directions.
#pragma once

#include "core/io.hpp"
#include "formats/base64.hpp"
#include "formats/object.hpp"

namespace pkx {

constexpr std::string_view armor_start = "-----BEGIN PKX ";

/// The type whose BEGIN line starts `text`, or null.
[[nodiscard]] const ObjectType* armor_type(std::string_view text);

class ArmorSink final : public Sink {
public:
    ArmorSink(Sink& out, const ObjectType& type);

    void write(ByteView bytes) override;
    void finish();

private:
    void encode_lines(ByteView bytes);

    Sink& out_;
    const ObjectType& type_;
    SecretBytes partial_line_;
    SecretVector<char> text_;
};

/// White space may stand anywhere between the two marker lines, and nothing else after them.
class ArmorSource final : public Source {
public:
    /// `text` starts at the BEGIN line of `type`.
    ArmorSource(Source& text, const ObjectType& type);

    std::size_t read(MutableByteView out) override;
    [[nodiscard]] std::optional<std::uint64_t> size_hint() const override;

private:
    void refill();
    void gather_letters();
    void read_end();

    Source& text_;
    const ObjectType& type_;
    SecretVector<char> block_;
    std::string_view unread_; // in block_
    SecretVector<char> letters_;
    std::size_t letter_count_ = 0;
    SecretBytes decoded_;
    ByteView ready_; // in decoded_
    std::uint64_t decoded_count_ = 0;
    bool ended_ = false;
};

} // namespace pkx
