#include "formats/armor.hpp"

#include "core/topic.hpp"
#include "formats/mail.hpp"
#include "formats/text.hpp"

#include <cstring>

namespace pkx {
namespace {

constexpr std::size_t line_letters = 64;
constexpr std::size_t line_bytes = line_letters / 4 * 3;
constexpr std::size_t lines_per_write = 4096;
constexpr std::size_t largest_block = 64 * KiB;

std::string marker(std::string_view verb, const ArmorLabel& label) {
    return "-----" + std::string(verb) + ' ' + label.words + "-----";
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

ArmorLabel armor_label(const ObjectType& type) {
    std::string words = "PKX ";
    for (const char c : type.name) words += c == '-' ? ' ' : static_cast<char>(std::toupper(c));
    return {words, type.is_secret};
}

const ObjectType* armor_type(std::string_view text) {
    if (!text.starts_with(armor_start)) return nullptr;
    for (const ObjectType& type : object_types()) {
        if (text.starts_with(marker("BEGIN", armor_label(type)))) return &type;
    }
    return nullptr;
}

ArmorSink::ArmorSink(Sink& out, ArmorLabel label) : out_(out), label_(std::move(label)) {
    out_.write(bytes_of(marker("BEGIN", label_) + '\n'));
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
    out_.write(bytes_of(marker("END", label_) + '\n'));
}

void ArmorSink::encode_lines(ByteView bytes) {
    const std::size_t lines = divide_rounding_up(bytes.size(), line_bytes);
    const std::size_t size = Base64::encoded_size(bytes.size()) + lines;
    if (text_.size() <= size) text_.resize(size + 1);
    // The letters start far enough in for each line to move back to its place.
    Base64{label_.is_secret}.encode(bytes, std::span(text_).subspan(lines));
    char* out = text_.data();
    for (std::size_t at = lines; at < size; at += line_letters) {
        const std::size_t letters = std::min(line_letters, size - at);
        std::memmove(out, &text_[at], letters);
        out += letters;
        *out++ = '\n';
    }
    out_.write(bytes_of(text_).first(size));
}

ArmorSource::ArmorSource(Source& text, ArmorLabel label, ArmorLayout layout)
    : text_(text), label_(std::move(label)), layout_(layout) {
    const std::size_t begin = find_armor(text_).value_or(0);
    const std::string_view before = text_.peek(begin);
    check_other_text(before);
    is_quoted_ = ends_in_quoting(before);
    text_.skip(begin);
    block_.resize(marker("BEGIN", label_).size());
    text_.read(mutable_bytes_of(block_));
}

std::size_t ArmorSource::read(MutableByteView out) {
    std::size_t size = 0;
    while (size < out.size()) {
        const std::size_t more = read_available(out.subspan(size));
        if (more == 0) break;
        size += more;
    }
    return size;
}

std::size_t ArmorSource::read_available(MutableByteView out) {
    std::size_t size = 0;
    while (size < out.size()) {
        if (ready_.empty()) {
            if (size != 0 && (paused_ || failure_)) break;
            if (failure_) std::rethrow_exception(failure_);
            if (ended_) break;
            refill();
        }
        const std::size_t taken = MemorySource(ready_).read(out.subspan(size));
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
    try {
        read_letters();
    } catch (const Error&) {
        failure_ = std::current_exception();
    }
    decode_letters();
}

void ArmorSource::read_letters() {
    const std::string_view text(block_.data(), text_.read_available(mutable_bytes_of(block_)));
    if (text.empty()) throw damaged("the armor is cut short: it has no END line");
    paused_ = text.size() < block_.size();
    if (is_quoted_) std::ranges::replace(std::span(block_).first(text.size()), '>', ' ');
    unread_ = text;
    gather_letters();
    if (layout_ == ArmorLayout::strict) {
        check_layout(text.substr(0, text.size() - unread_.size()), !unread_.empty());
    }
    if (!unread_.empty()) read_end();
}

void ArmorSource::decode_letters() {
    const Base64 base64{label_.is_secret};
    // The last four letters wait for the end, so that padding is accepted nowhere else.
    const std::size_t held = ended_ || failure_ ? 0 : std::min<std::size_t>(letter_count_, 1);
    const std::string_view usable(letters_.data(),
                                  ended_ ? letter_count_ : (letter_count_ - held) / 4 * 4);
    std::optional<std::size_t> size = base64.decode(usable, decoded_);
    if (!size || (held != 0 && *size != usable.size() / 4 * 3)) {
        size = 0;
        while (base64.decode(usable.substr(*size / 3 * 4, 4),
                             MutableByteView(decoded_).subspan(*size)) == 3U) {
            *size += 3;
        }
        failure_ = std::make_exception_ptr(
            damaged("the armor is damaged: it is not valid base64 after offset " +
                    std::to_string(decoded_count_ + *size)));
    }
    ready_ = ByteView(decoded_).first(*size);
    decoded_count_ += *size;
    letter_count_ -= usable.size();
    std::memmove(letters_.data(), letters_.data() + usable.size(), letter_count_);
}

void ArmorSource::check_layout(std::string_view text, bool ends) {
    const auto require = [](bool holds) {
        if (holds) return;
        throw Error(Fault::bad_input, "the armor is not in lines of exactly 64 letters",
                    "undo its rewrapping or indenting", Topic::untidy_armor);
    };
    for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos;) {
        std::string_view line =
            partial_line_.empty() ? text.substr(0, end) : partial_line_.append(text.substr(0, end));
        line.remove_suffix(line.ends_with('\r') ? 1 : 0);
        if (!previous_line_size_) {
            require(line.empty()); // the rest of the BEGIN line
            previous_line_size_ = line_letters;
        } else {
            require(previous_line_size_ == line_letters && !line.empty());
            require(line.size() == line_letters
                        ? is_plain_line(line.data())
                        : line.size() < line_letters && std::ranges::none_of(line, is_space));
            previous_line_size_ = line.size();
        }
        partial_line_.clear();
        text.remove_prefix(end + 1);
    }
    partial_line_ += text;
    require(ends ? partial_line_.empty() && previous_line_size_
                 : partial_line_.size() <= line_letters + 1);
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
    const std::string expected = marker("END", label_);
    std::string tail(unread_);
    // A letter at a time, so that damage is not kept waiting for a stream that stays open.
    for (std::array<char, 1> next{}; tail.size() < expected.size() && expected.starts_with(tail) &&
                                     text_.read(mutable_bytes_of(next)) == 1;) {
        tail += next[0];
    }
    if (!tail.starts_with(expected)) {
        throw damaged("the armor is damaged: it has a stray '-' or a wrong END line");
    }
    const auto rest = read_all(text_, most_mail_bytes);
    if (!rest) {
        throw Error(Fault::bad_input, "more than 1 MiB follows the armor's END line",
                    "keep one object to a file");
    }
    check_other_text(tail.substr(expected.size()).append(text_of(rest->view())));
    ended_ = true;
}

void ArmorSource::check_other_text(std::string_view text) {
    require_no_other_object(text, label_.words.ends_with(" KEY"));
    has_other_text_ |= !trim(text).empty();
    if (layout_ == ArmorLayout::strict && has_other_text_) {
        throw Error(Fault::bad_input, "other text stands before or after the armor",
                    "remove all but the armor", Topic::untidy_armor);
    }
}

} // namespace pkx
