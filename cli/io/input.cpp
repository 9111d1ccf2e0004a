#include "cli/io/input.hpp"

#include "cli/io/file_identity.hpp"
#include "cli/io/paths.hpp"
#include "cli/io/terminal.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <mutex>

namespace pkx::cli {
namespace {

FileSet inputs;

std::mutex notes_mutex;
std::map<std::string, Snapshot> rewritable_inputs;
std::optional<std::string> empty_stream_name;

void remember(const std::string& path, const struct stat& file) {
    // A terminal or a socket is rightly both read and written.
    if (!S_ISCHR(file.st_mode) && !S_ISSOCK(file.st_mode)) inputs.add(path, file);
}

Descriptor open_standard_input() {
    static std::atomic<bool> taken = false;
    if (taken.exchange(true)) {
        throw Error(Fault::usage, "standard input is asked to supply two things",
                    "give the data, the key or the passphrase as a file instead");
    }
    return Descriptor::duplicate(STDIN_FILENO, "standard input");
}

Descriptor open_named(const std::string& path) {
    try {
        return Descriptor::open(path, O_RDONLY);
    } catch (const Error&) {
        // The usual error quotes the path, and would put the key into a log.
        if (MemorySource name(bytes_of(path)); !holds_secret(name)) throw;
        throw Error(Fault::usage, "a secret key is given where a file's name is needed",
                    "give its file, or pipe it in and give - as the name");
    }
}

} // namespace

Input::Input(const std::string& path, const char* if_folder)
    : path_(path == "-" ? "/dev/stdin" : path) {
    const std::optional<int> inherited = descriptor_named(path_);
    if (inherited == STDIN_FILENO) {
        file_ = open_standard_input();
    } else {
        file_ = inherited ? Descriptor::duplicate(*inherited, path) : open_named(path);
    }
    status_ = file_.status();
    if (S_ISDIR(status_.st_mode)) {
        throw Error(Fault::system, name() + " is a folder, where a file is needed", if_folder);
    }
    is_own_file_ = !inherited && S_ISREG(status_.st_mode);
    if (inherited && S_ISREG(status_.st_mode)) {
        start_ = std::max<off_t>(0, lseek(file_.get(), 0, SEEK_CUR));
    }
    if (!S_ISREG(status_.st_mode) && !S_ISBLK(status_.st_mode)) {
        // Waiting for the wrong end of a pipe would never end.
        if ((fcntl(file_.get(), F_GETFL) & O_ACCMODE) == O_WRONLY) {
            throw system_error("read", name(), EBADF);
        }
        waiter_.emplace();
        owes_prompt_ = is_terminal();
    }
    remember(path_, status_);
}

Input::Input(Descriptor stream) : file_(std::move(stream)), status_(file_.status()) {
    waiter_.emplace();
}

bool Input::is_terminal() const {
    return isatty(file_.get()) == 1;
}

void Input::prompt(std::string_view request) {
    owes_prompt_ = false;
    note(request);
}

std::size_t Input::read(MutableByteView out) {
    return fill(out, std::nullopt);
}

std::size_t Input::read_available(MutableByteView out) {
    return fill(out, std::chrono::milliseconds(20));
}

void Input::interrupt() {
    if (waiter_) waiter_->interrupt();
}

std::size_t Input::fill(MutableByteView out, std::optional<std::chrono::milliseconds> patience) {
    if (owes_prompt_) {
        prompt("reading from the terminal: type or paste, then press Ctrl-D on a new line; or "
               "press Ctrl-C, and name a file");
    }
    std::size_t done = 0;
    std::optional<StreamWaiter::Clock::time_point> deadline;
    // The end is remembered, since a terminal would wait for a second one.
    while (done < out.size() && !ended_ && (!waiter_ || waiter_->wait(file_, deadline))) {
        const std::optional<std::size_t> size = file_.read_once(out.subspan(done));
        if (!size) continue;
        if (patience && done == 0) deadline = StreamWaiter::Clock::now() + *patience;
        file_.count_traffic(*size);
        done += *size;
        ended_ = *size == 0;
    }
    if (ended_ && file_.traffic() == 0 && !is_own_file_) {
        const std::scoped_lock lock(notes_mutex);
        empty_stream_name = name();
    }
    return done;
}

RandomAccess* Input::random_access() {
    // Files in /proc report no size, and are made up as they are read.
    return is_own_file_ && status_.st_size > 0 ? this : nullptr;
}

std::size_t Input::read_at(std::uint64_t offset, MutableByteView out) {
    return file_.read(out, position() + offset);
}

std::optional<std::uint64_t> Input::size_hint() const {
    if (!S_ISREG(status_.st_mode)) return std::nullopt;
    const auto size = static_cast<std::uint64_t>(status_.st_size);
    return size - std::min(size, position());
}

void Input::require_unchanged() const {
    if (S_ISREG(status_.st_mode) && !is_untouched(status_, file_.status())) {
        throw Error(Fault::system, name() + " changed while it was being read",
                    "try again when nothing else touches it, or pipe it in through cat to take it "
                    "as it comes");
    }
}

void Input::require_rewritable(const std::string& remedy) const {
    if (!is_own_file_) throw Error(Fault::usage, name() + " cannot be rewritten in place", remedy);
    if (status_.st_nlink > 1) {
        throw Error(Fault::usage,
                    name() + " has other hard links, under which the old content would survive",
                    remedy);
    }
    const Snapshot snapshot(file_, status_);
    const std::scoped_lock lock(notes_mutex);
    rewritable_inputs.insert_or_assign(follow_links(path_), snapshot);
}

EnvelopeReader read_envelope(Input& input, std::initializer_list<std::string_view> types) {
    return concerning(input.name(), [&] { return EnvelopeReader(input, types); });
}

void remember_input(const std::string& path) {
    if (struct stat file{}; stat(path.c_str(), &file) == 0) remember(path, file);
}

bool is_input(const std::string& path, const struct stat& file) {
    return inputs.contains(path, file);
}

bool is_untouched_rewritable_input(const std::string& path, const struct stat& file) {
    const std::scoped_lock lock(notes_mutex);
    const auto opened = rewritable_inputs.find(path);
    return opened != rewritable_inputs.end() && opened->second.matches(path, file);
}

std::optional<std::string> empty_stream() {
    const std::scoped_lock lock(notes_mutex);
    return empty_stream_name;
}

} // namespace pkx::cli
