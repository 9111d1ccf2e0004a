#include "cli/io/terminal.hpp"

#include "core/bytes.hpp"

#include <sys/ioctl.h>
#include <unistd.h>
#include <unistr.h>

#include <cstdio>
#include <cstdlib>
#include <mutex>

namespace pkx::cli {
namespace {

bool is_quiet = false;
std::mutex screen_mutex;
std::size_t status_width = 0;

bool is_capable_terminal() {
    const char* term = std::getenv("TERM");
    return isatty(STDERR_FILENO) == 1 && (term == nullptr || std::string_view(term) != "dumb");
}

std::string labelled(std::string_view label, const char* colour, std::string_view message) {
    const char* no_colour = std::getenv("NO_COLOR");
    const bool plain = (no_colour != nullptr && *no_colour != '\0') || !is_capable_terminal();
    const std::string tag = std::string(label) + ':';
    return "pkx: " + (plain ? tag : colour + tag + "\x1b[0m") + ' ' + printable(message) + '\n';
}

void emit(const std::string& text, std::size_t new_status_width = 0) {
    const std::scoped_lock lock(screen_mutex);
    const std::string erase = status_width == 0 ? "" : '\r' + std::string(status_width, ' ') + '\r';
    std::fputs((erase + text).c_str(), stderr);
    status_width = new_status_width;
}

/// The length of the character that starts `text`, or zero if it is invalid or a control.
std::size_t character_length(std::string_view text) {
    ucs4_t code = 0;
    const int length = u8_mbtoucr(&code, bytes_of(text).data(), text.size());
    return length > 0 && code >= ' ' && (code < 0x7f || code >= 0xa0) ? length : 0;
}

} // namespace

void set_quiet(bool quiet) {
    is_quiet = quiet;
}

void note(std::string_view message) {
    if (!is_quiet) emit("pkx: " + printable(message) + '\n');
}

void warn(std::string_view message, std::string_view remedy) {
    emit(labelled("warning", "\x1b[1;33m", message) +
         (remedy.empty() ? "" : labelled("hint", "\x1b[1m", remedy)));
}

void report(const Error& error) {
    emit(labelled("error", "\x1b[1;31m", error.cause()) +
         labelled("hint", "\x1b[1m", error.remedy()));
}

bool shows_status() {
    return !is_quiet && is_capable_terminal();
}

void show_status(std::string_view line) {
    if (!shows_status()) return;
    winsize size{};
    const bool known = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 1;
    const std::string text = printable(line.substr(0, known ? size.ws_col - 1U : 79U));
    emit(text, text.size());
}

std::size_t showable_prefix(std::string_view text) {
    std::size_t size = 0;
    while (size < text.size()) {
        const bool is_layout = std::string_view("\t\n\r\f").find(text[size]) != std::string::npos;
        const std::size_t length = is_layout ? 1 : character_length(text.substr(size));
        if (length == 0) break;
        size += length;
    }
    return size;
}

std::string printable(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        const std::size_t length = character_length(text);
        result += length != 0 ? std::string(text.substr(0, length))
                              : "\\x" + to_hex(bytes_of(text).first(1));
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return result;
}

std::string shell_quoted(std::string_view text) {
    constexpr std::string_view safe =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_./:@+-";
    if (!text.empty() && text.find_first_not_of(safe) == std::string_view::npos) {
        return std::string(text);
    }
    std::string word(1, '\'');
    for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
    return word + '\'';
}

} // namespace pkx::cli
