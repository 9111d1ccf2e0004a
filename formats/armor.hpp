// Bytes in PEM-style base64, streamed in both directions.
#pragma once

#include "core/io.hpp"
#include "core/peek_source.hpp"
#include "formats/base64.hpp"
#include "formats/object.hpp"

#include <exception>

namespace pkx {

constexpr std::string_view armor_start = "-----BEGIN PKX ";

/// The type whose BEGIN line starts `text`, or null.
[[nodiscard]] const ObjectType* armor_type(std::string_view text);

struct ArmorLabel {
    std::string words; ///< what follows BEGIN and END
    bool is_secret = false;
};

[[nodiscard]] ArmorLabel armor_label(const ObjectType& type);
[[nodiscard]] inline ArmorLabel age_armor_label() {
    return {"AGE ENCRYPTED FILE"};
}

enum class ArmorLayout {
    loose,  ///< amid other text, and with white space or quoting anywhere between the markers
    strict, ///< full lines of 64 letters, then at most one shorter (RFC 7468, figure 3)
};

class ArmorSink final : public Sink {
public:
    ArmorSink(Sink& out, ArmorLabel label);

    void write(ByteView bytes) override;
    void finish();

private:
    void encode_lines(ByteView bytes);

    Sink& out_;
    ArmorLabel label_;
    SecretBytes partial_line_;
    SecretVector<char> text_;
};

/// No second object may stand beside it. What comes before damage is delivered before the Error.
class ArmorSource final : public Source {
public:
    /// The first armor in `text` is that of `label`.
    ArmorSource(Source& text, ArmorLabel label, ArmorLayout layout = ArmorLayout::loose);

    std::size_t read(MutableByteView out) override;
    std::size_t read_available(MutableByteView out) override;
    void interrupt() override { text_.interrupt(); }
    [[nodiscard]] std::optional<std::uint64_t> size_hint() const override;

    /// Whether more than white space stands around the armor. It is certain once the end is read.
    [[nodiscard]] bool has_other_text() const { return has_other_text_; }

private:
    void refill();
    void read_letters();
    void gather_letters();
    void check_layout(std::string_view text, bool ends);
    void read_end();
    void check_other_text(std::string_view text);
    void decode_letters();

    PeekSource text_;
    ArmorLabel label_;
    ArmorLayout layout_;
    bool is_quoted_ = false;
    bool has_other_text_ = false;
    std::string partial_line_; // under the strict layout, as is the next
    std::optional<std::size_t> previous_line_size_;
    SecretVector<char> block_;
    std::string_view unread_; // in block_
    SecretVector<char> letters_;
    std::size_t letter_count_ = 0;
    SecretBytes decoded_;
    ByteView ready_; // in decoded_
    std::uint64_t decoded_count_ = 0;
    bool paused_ = false;
    bool ended_ = false;
    std::exception_ptr failure_;
};

} // namespace pkx
