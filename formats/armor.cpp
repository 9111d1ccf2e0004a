#include "formats/armor.hpp"

#include "formats/text.hpp"

#include <cstring>

namespace pkx {
namespace {

constexpr std::size_t line_letters = 64;
constexpr std::size_t line_bytes = line_letters / 4 * 3;
constexpr std::size_t lines_per_write = 4096;
constexpr std::size_t largest_block = 64 * KiB;

std::string marker(std::string_view verb, const ObjectType& type) {
    std::string line = "-----" + std::string(verb) + " PKX ";
    for (const char c : type.name) line += c == '-' ? ' ' : static_cast<char>(std::toupper(c));
    return line + "-----";
}

bool is_space(char c) {
    return c == '\n' || c == '\r' || c == ' ' || c == '\t';
}

/// Whether a whole line's worth holds neither white space nor a marker. It vectorises.
bool is_plain_line(const char* text) {
    std::uint8_t special = 0;
    for (std::size_t i = 0; i < line_letters; ++i) {
        special |= static_cast<std::uint8_t>(static_cast<int>(text[i] <= ' ') |
                                             static_cast<int>(text[i] == '-'));
    }
    return special == 0;
}

} // namespace

const ObjectType* armor_type(std::string_view text) {
    for (const ObjectType& type : object_types()) {
        if (text.starts_with(marker("BEGIN", type))) return &type;
    }
    return nullptr;
}

ArmorSink::ArmorSink(Sink& out, const ObjectType& type) : out_(out), type_(type) {
    out_.write(bytes_of(marker("BEGIN", type) + '\n'));
}

void ArmorSink::write(ByteView bytes) {
    if (!partial_line_.empty()) {
        const std::size_t taken = std::min(bytes.size(), line_bytes - partial_line_.size());
        append(partial_line_, bytes.first(taken));
        bytes = bytes.subspan(taken);
        if (partial_line_.size() < line_bytes) return;
        encode_lines(partial_line_);
    }
    while (bytes.size() >= line_bytes) {
        const std::size_t size = std::min(bytes.size() / line_bytes, lines_per_write) * line_bytes;
        encode_lines(bytes.first(size));
        bytes = bytes.subspan(size);
    }
    partial_line_.assign(bytes.begin(), bytes.end());
}

void ArmorSink::finish() {
    encode_lines(partial_line_);
    out_.write(bytes_of(marker("END", type_) + '\n'));
}

void ArmorSink::encode_lines(ByteView bytes) {
    const std::size_t size =
        Base64::encoded_size(bytes.size()) + divide_rounding_up(bytes.size(), line_bytes);
    if (text_.size() < size) text_.resize(size);
    std::span<char> out(text_);
    while (!bytes.empty()) {
        const ByteView line = bytes.first(std::min(line_bytes, bytes.size()));
        const std::size_t letters = Base64::encoded_size(line.size());
        Base64{type_.is_secret}.encode(line, out);
        out[letters] = '\n';
        out = out.subspan(letters + 1);
        bytes = bytes.subspan(line.size());
    }
    out_.write(bytes_of(text_).first(size));
}

ArmorSource::ArmorSource(Source& text, const ObjectType& type) : text_(text), type_(type) {
    block_.resize(marker("BEGIN", type).size());
    text_.read(mutable_bytes_of(block_));
}

std::size_t ArmorSource::read(MutableByteView out) {
    std::size_t size = 0;
    while (size < out.size() && !(ended_ && ready_.empty())) {
        if (ready_.empty()) refill();
        const std::size_t taken = std::min(out.size() - size, ready_.size());
        copy_bytes(ready_.first(taken), out.subspan(size));
        ready_ = ready_.subspan(taken);
        size += taken;
    }
    return size;
}

std::optional<std::uint64_t> ArmorSource::size_hint() const {
    const auto size = text_.size_hint();
    return size ? std::optional(*size / (line_letters + 1) * line_bytes) : std::nullopt;
}

void ArmorSource::refill() {
    // Blocks start small, since most armor is.
    block_.resize(std::min(largest_block, 16 * block_.size()));
    letters_.resize(block_.size() + 4);
    decoded_.resize(letters_.size());
    unread_ = {block_.data(), text_.read(mutable_bytes_of(block_))};
    if (unread_.empty()) throw damaged("the armor is cut short: it has no END line");
    gather_letters();
    if (!unread_.empty()) read_end();

    // The last four letters wait for the end, so that padding is accepted nowhere else.
    const std::size_t usable =
        ended_ ? letter_count_ : (std::max<std::size_t>(letter_count_, 1) - 1) / 4 * 4;
    const auto size = Base64{type_.is_secret}.decode({letters_.data(), usable}, decoded_);
    if (!size || (!ended_ && *size != usable / 4 * 3)) {
        throw damaged("the armor is damaged: it is not valid base64 after offset " +
                      std::to_string(decoded_count_));
    }
    ready_ = ByteView(decoded_).first(*size);
    decoded_count_ += *size;
    letter_count_ -= usable;
    std::memmove(letters_.data(), letters_.data() + usable, letter_count_);
}

void ArmorSource::gather_letters() {
    const char* in = unread_.data();
    const char* const end = in + unread_.size();
    char* out = letters_.data() + letter_count_;
    while (in != end && *in != '-') {
        if (is_space(*in)) {
            ++in;
        } else if (static_cast<std::size_t>(end - in) >= line_letters && is_plain_line(in)) {
            out = std::copy_n(in, line_letters, out);
            in += line_letters;
        } else {
            while (in != end && *in != '-' && !is_space(*in)) *out++ = *in++;
        }
    }
    letter_count_ = out - letters_.data();
    unread_ = {in, end};
}

void ArmorSource::read_end() {
    const std::optional<Buffer> rest = read_all(text_, 1 * MiB);
    const std::string tail = std::string(unread_) + std::string(rest ? text_of(rest->view()) : "");
    const std::string expected = marker("END", type_);
    if (!tail.starts_with(expected)) {
        throw damaged("the armor is damaged: it has a stray '-' or a wrong END line");
    }
    if (!rest || trim(tail) != expected) {
        throw Error(Fault::bad_input, "more text follows the armor's END line",
                    "keep one object to a file, with nothing after its END line");
    }
    ended_ = true;
}

} // namespace pkx
