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

SecretBytes read_line(const Descriptor& terminal) {
    SecretBytes line;
    for (Secret<struct Typed, 1> byte; terminal.read(byte.mutable_view()) == 1;) {
        // What was typed ahead under another mode may end in a carriage return.
        if (byte.view()[0] == '\n' || byte.view()[0] == '\r') break;
        line.push_back(byte.view()[0]);
    }
    return line;
}

} // namespace

bool has_terminal() {
    return open_terminal().get() >= 0;
}

std::optional<SecretBytes> ask_hidden(std::string_view question) {
    static std::mutex one_question;
    const std::scoped_lock lock(one_question);
    const Descriptor terminal = open_terminal();
    if (terminal.get() < 0) return std::nullopt;
    const HiddenTyping hidden(terminal);
    show_status("");
    terminal.write(bytes_of(printable(question) + ": "));
    return read_line(terminal);
}

} // namespace pkx::cli
