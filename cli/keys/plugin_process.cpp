#include "cli/keys/plugin_process.hpp"

#include "cli/io/child.hpp"
#include "cli/io/prompt.hpp"
#include "cli/io/terminal.hpp"
#include "core/whole_number.hpp"
#include "formats/text.hpp"
#include "platform/streams.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <set>

namespace pkx::cli {
namespace {

constexpr std::size_t most_diagnostic_bytes = 8 * KiB;

/// A batch must not wait out the limit for each of its files. Plugins run one at a time.
std::set<std::string> stalled_plugins;

std::chrono::seconds plugin_time_limit() {
    constexpr std::uint64_t usual = 300;
    constexpr std::uint64_t most = 86'400;
    const char* chosen = std::getenv("PKX_PLUGIN_TIMEOUT");
    const bool is_chosen = chosen != nullptr && *chosen != '\0';
    const std::uint64_t seconds = is_chosen ? parse_whole_number(chosen, most).value_or(0) : usual;
    if (seconds != 0) return std::chrono::seconds(seconds);
    throw Error(Fault::usage, "PKX_PLUGIN_TIMEOUT is not a number of seconds from 1 to 86400",
                "correct it, or unset it");
}

/// A key names its own plugin, so a folder that was merely downloaded must not supply one.
std::string find_plugin(const std::string& program) {
    const char* variable = std::getenv("PATH");
    for (std::string_view rest = variable != nullptr ? variable : ""; !rest.empty();) {
        const std::string_view folder = rest.substr(0, rest.find(':'));
        rest.remove_prefix(std::min(folder.size() + 1, rest.size()));
        if (!folder.starts_with('/')) continue;
        std::string path = std::string(folder) + '/' + program;
        struct stat status {};
        if (stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) &&
            access(path.c_str(), X_OK) == 0) {
            return path;
        }
    }
    throw Error(Fault::system, "the key needs the plugin " + program + ", which is not on the PATH",
                "install it in a folder that PATH names by its absolute path");
}

/// Our end, which never blocks, and then the plugin's.
std::pair<Descriptor, Descriptor> link_to(const std::string& program,
                                          int (*open)(std::array<int, 2>&)) {
    std::array<int, 2> ends{};
    if (open(ends) != 0) throw system_error("connect to", program);
    std::pair link{Descriptor(ends[0], program), Descriptor(ends[1], program)};
    if (fcntl(ends[0], F_SETFL, O_NONBLOCK) != 0) throw system_error("connect to", program);
    return link;
}

class PluginProcess final : public age::PluginChannel {
public:
    PluginProcess(const std::string& program, std::string_view machine)
        : program_(program), time_limit_(plugin_time_limit()) {
        if (stalled_plugins.contains(program)) throw stalled();
        Launch launch{.program = find_plugin(program), .leads_group = true, .ends_on_signal = true};
        launch.arguments = {launch.program, "--age-plugin=" + std::string(machine)};
        Descriptor theirs;
        std::tie(socket_, theirs) = link_to(program, platform::open_socket_pair);
        std::tie(diagnostics_, launch.errors) = link_to(program, platform::open_pipe);
        child_.emplace(std::move(launch), std::move(theirs));
    }

    void send(ByteView bytes) override {
        while (!bytes.empty()) {
            wait_for(POLLOUT);
            const ssize_t size = ::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
            if (size >= 0) bytes = bytes.subspan(size);
            if (size < 0 && has_hung_up()) return;
        }
    }

    std::size_t receive(MutableByteView out) override {
        for (;;) {
            wait_for(POLLIN);
            const ssize_t size = recv(socket_.get(), out.data(), out.size(), 0);
            if (size > 0) return size;
            if (size < 0 && !has_hung_up()) continue;
            relay_diagnostics(true);
            return 0;
        }
    }

    void tell(std::string_view message) override {
        for (message = trim(message, "\r\n"); !message.empty();) {
            tell_person(signed_line(take_line(message)));
        }
    }
    std::optional<SecretBytes> ask(std::string_view question) override {
        return pass_on(question, Typing::shown);
    }
    std::optional<SecretBytes> ask_secret(std::string_view question) override {
        return pass_on(question, Typing::hidden);
    }

private:
    using Clock = std::chrono::steady_clock;

    /// So that no line of a plugin's can pass for pkx's own, such as a request for a passphrase.
    [[nodiscard]] std::string signed_line(std::string_view line) const {
        return program_ + ": " + std::string(line);
    }

    std::optional<SecretBytes> pass_on(std::string_view question, Typing typing) {
        question = trim(question, " :\t\r\n");
        if (!has_terminal()) {
            warn(signed_line(question), "run pkx at a terminal to answer this");
            return std::nullopt;
        }
        const std::size_t last_line = question.find_last_of('\n') + 1;
        tell(question.substr(0, last_line));
        auto answer = ask_person(signed_line(question.substr(last_line)), typing);
        since_ = Clock::now(); // a person may think for as long as they like
        return answer;
    }

    /// After a failed call on the socket; otherwise that call is to be repeated.
    [[nodiscard]] bool has_hung_up() const {
        if (errno == EINTR || errno == EAGAIN) return false;
        if (errno == EPIPE || errno == ECONNRESET) return true;
        throw system_error("talk to", program_);
    }

    /// Only an answer from the person restarts the clock, so chatter buys a plugin no time.
    void wait_for(short event) {
        using std::chrono::milliseconds;
        const milliseconds time_to_explain =
            std::min(milliseconds(3000), milliseconds(time_limit_) / 2);
        for (;;) {
            const auto until = since_ + (has_explained_ ? time_limit_ : time_to_explain);
            const auto left = std::chrono::ceil<milliseconds>(until - Clock::now()).count();
            std::array<pollfd, 2> events{
                {{socket_.get(), event, 0}, {diagnostics_.get(), POLLIN, 0}}};
            if (poll(events.data(), events.size(), left > 0 ? static_cast<int>(left) : 0) < 0 &&
                errno != EINTR) {
                throw system_error("wait for", program_);
            }
            if (events[1].revents != 0) relay_diagnostics(false);
            if (events[0].revents != 0) return;
            if (left > 0) continue;
            if (std::exchange(has_explained_, true)) break;
            note("waiting for " + program_ + ", for up to " + seconds_allowed() +
                 "; its token may need a touch");
        }
        relay_diagnostics(true);
        stalled_plugins.insert(program_);
        throw stalled();
    }

    /// Shows the whole lines that have come on its standard error, up to a limit.
    void relay_diagnostics(bool with_unfinished_line) {
        if (diagnostics_.get() >= 0) {
            SecretBytes more(most_diagnostic_bytes);
            const std::optional<std::size_t> size = diagnostics_.read_once(more);
            if (size == 0U) diagnostics_ = {};
            const std::size_t kept = std::min(size.value_or(0), diagnostics_left_);
            diagnostics_left_ -= kept;
            unshown_ += text_of(more).substr(0, kept);
        }
        const std::size_t end = with_unfinished_line ? unshown_.size() : unshown_.rfind('\n') + 1;
        for (auto text = std::string_view(unshown_).substr(0, end); !text.empty();) {
            if (const auto line = take_line(text); !line.empty()) note(signed_line(line));
        }
        unshown_.erase(0, end);
    }

    [[nodiscard]] std::string seconds_allowed() const {
        return std::to_string(time_limit_.count()) + " s";
    }
    [[nodiscard]] Error stalled() const {
        return {Fault::system, program_ + " did not finish within " + seconds_allowed(),
                "check its device, or allow more seconds with PKX_PLUGIN_TIMEOUT"};
    }

    std::string program_;
    std::chrono::seconds time_limit_;
    Clock::time_point since_ = Clock::now();
    bool has_explained_ = false;
    std::string unshown_;
    std::size_t diagnostics_left_ = most_diagnostic_bytes;
    // They end from the last: the plugin sees its input close, and can still write as it leaves.
    Descriptor diagnostics_;
    std::optional<Child> child_;
    Descriptor socket_;
};

} // namespace

std::unique_ptr<age::PluginChannel> start_plugin_process(const std::string& program,
                                                         std::string_view machine) {
    return std::make_unique<PluginProcess>(program, machine);
}

} // namespace pkx::cli
