#include "cli/io/prompt.hpp"

#include "cli/io/descriptor.hpp"
#include "cli/io/signals.hpp"
#include "cli/io/terminal.hpp"

#include <fcntl.h>
#include <termios.h>
#include <unistd.h>

#include <atomic>
#include <mutex>

namespace pkx::cli {
namespace {

/// Invalid if the process has none.
Descriptor open_terminal() {
    return {open("/dev/tty", O_RDWR | O_CLOEXEC | O_NOCTTY), "the terminal"};
}

/// Whole lines without echo, whatever mode another program left the terminal in.
termios for_hidden_typing(termios mode) {
    mode.c_iflag = (mode.c_iflag & ~tcflag_t{INLCR | IGNCR | ISTRIP}) | ICRNL;
    mode.c_lflag = (mode.c_lflag & ~tcflag_t{ECHO}) | ECHONL | ICANON | ISIG;
    // Ctrl-Z would hand the rest of a passphrase to the shell.
    mode.c_cc[VSUSP] = _POSIX_VDISABLE;
    return mode;
}

/// Echo is off while it lives, and comes back however the process ends. One lives at a time.
class HiddenTyping {
public:
    explicit HiddenTyping(const Descriptor& terminal) : fd_(terminal.get()) {
        // This stops a job in the background until it is brought forward. Till then the mode is
        // that of the shell's line editor, which is neither to build on nor to restore.
        while (tcdrain(fd_) != 0 && errno == EINTR) continue;
        if (tcgetattr(fd_, &before_) != 0) throw system_error("set up", terminal.name());
        hidden_ = for_hidden_typing(before_);
        on_signal_.emplace([this] {
            tcflush(fd_, TCIFLUSH); // or the shell would read half a passphrase
            restore();
        });
        if (!hide()) throw system_error("set up", terminal.name());
        // A shell turns echo back on when its job is stopped.
        current = this;
        std::signal(SIGCONT, [](int) {
            const int code = errno;
            if (const HiddenTyping* typing = current) typing->hide();
            errno = code;
        });
    }
    HiddenTyping(const HiddenTyping&) = delete;
    ~HiddenTyping() {
        std::signal(SIGCONT, SIG_DFL);
        current = nullptr;
        restore();
    }

private:
    bool hide() const { return tcsetattr(fd_, TCSANOW, &hidden_) == 0; }
    void restore() const { tcsetattr(fd_, TCSANOW, &before_); }

    static inline std::atomic<const HiddenTyping*> current = nullptr;

    int fd_;
    termios before_{};
    termios hidden_{};
    std::optional<OnFatalSignal> on_signal_;
};

/// Nothing if the input ends before anything is typed.
std::optional<SecretBytes> read_line(const Descriptor& terminal) {
    SecretBytes line;
    for (Secret<struct Typed, 1> byte; terminal.read(byte.mutable_view()) == 1;) {
        // What was typed ahead under another mode may end in a carriage return.
        if (byte.view()[0] == '\n' || byte.view()[0] == '\r') return line;
        line.push_back(byte.view()[0]);
    }
    terminal.write(bytes_of(std::string_view("\n")));
    return line.empty() ? std::nullopt : std::optional(std::move(line));
}

std::mutex one_question;

} // namespace

bool has_terminal() {
    return open_terminal().get() >= 0;
}

void tell_person(std::string_view line) {
    const std::scoped_lock lock(one_question);
    const Descriptor terminal = open_terminal();
    if (terminal.get() < 0) return note(line);
    show_status("");
    terminal.write(bytes_of(printable(line) + '\n'));
}

std::optional<SecretBytes> ask_person(std::string_view question, Typing typing) {
    const std::scoped_lock lock(one_question);
    const Descriptor terminal = open_terminal();
    if (terminal.get() < 0) return std::nullopt;
    std::optional<HiddenTyping> hidden;
    if (typing == Typing::hidden) hidden.emplace(terminal);
    show_status("");
    terminal.write(bytes_of(printable(question) + ": "));
    return read_line(terminal);
}

std::optional<SecretBytes> ask_hidden(std::string_view question) {
    if (!has_terminal()) return std::nullopt;
    return ask_person(question, Typing::hidden).value_or(SecretBytes{});
}

} // namespace pkx::cli
