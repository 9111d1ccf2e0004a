#include "cli/io/input.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <mutex>
#include <set>

namespace pkx::cli {
namespace {

std::mutex inputs_mutex;
std::set<std::pair<dev_t, ino_t>> inputs;

void remember(const struct stat& file) {
    // A terminal or a socket is rightly both read and written.
    if (S_ISCHR(file.st_mode) || S_ISSOCK(file.st_mode)) return;
    const std::scoped_lock lock(inputs_mutex);
    inputs.emplace(file.st_dev, file.st_ino);
}

Descriptor open_standard_input() {
    static std::atomic<bool> taken = false;
    if (taken.exchange(true)) {
        throw Error(Fault::usage, "standard input is asked to supply two things",
                    "give the data, the key or the passphrase as a file instead");
    }
    return Descriptor::duplicate(STDIN_FILENO, "standard input");
}

} // namespace

Input::Input(const std::string& path) {
    const std::optional<int> inherited = path == "-" ? STDIN_FILENO : descriptor_named(path);
    if (inherited == STDIN_FILENO) {
        file_ = open_standard_input();
    } else {
        file_ =
            inherited ? Descriptor::duplicate(*inherited, path) : Descriptor::open(path, O_RDONLY);
    }
    status_ = file_.status();
    if (S_ISDIR(status_.st_mode)) throw system_error("read", name(), EISDIR);
    is_own_file_ = !inherited && S_ISREG(status_.st_mode);
    if (inherited && S_ISREG(status_.st_mode)) {
        position_ = std::max<off_t>(0, lseek(file_.get(), 0, SEEK_CUR));
    }
    remember(status_);
}

bool Input::is_terminal() const {
    return isatty(file_.get()) == 1;
}

std::size_t Input::read(MutableByteView out) {
    if (ended_) return 0; // a terminal would wait for a second end of file
    const std::size_t size = file_.read(out);
    // Pipe memory is limited for each user, so only a long stream asks for more.
    constexpr std::size_t long_stream = 128 * KiB;
    if (position_ < long_stream && position_ + size >= long_stream) file_.widen_pipe();
    position_ += size;
    ended_ = size < out.size();
    return size;
}

RandomAccess* Input::random_access() {
    // Files in /proc report no size, and are made up as they are read.
    return is_own_file_ && status_.st_size > 0 ? this : nullptr;
}

std::size_t Input::read_at(std::uint64_t offset, MutableByteView out) {
    return file_.read(out, position_ + offset);
}

std::optional<std::uint64_t> Input::size_hint() const {
    if (!S_ISREG(status_.st_mode)) return std::nullopt;
    const auto size = static_cast<std::uint64_t>(status_.st_size);
    return size - std::min(size, position_);
}

void Input::require_unchanged() const {
    if (!S_ISREG(status_.st_mode)) return;
    const struct stat now = file_.status();
    if (now.st_size != status_.st_size || now.st_mtim.tv_sec != status_.st_mtim.tv_sec ||
        now.st_mtim.tv_nsec != status_.st_mtim.tv_nsec) {
        throw Error(Fault::system, name() + " changed while it was being read",
                    "try again when nothing writes to it, or pipe it in through cat to take it "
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
}

EnvelopeReader read_envelope(Input& input, std::initializer_list<std::string_view> types) {
    return concerning(input.name(), [&] { return EnvelopeReader(input, types); });
}

void remember_input(const std::string& path) {
    if (struct stat file{}; stat(path.c_str(), &file) == 0) remember(file);
}

bool is_input(const struct stat& file) {
    const std::scoped_lock lock(inputs_mutex);
    return inputs.contains({file.st_dev, file.st_ino});
}

} // namespace pkx::cli
