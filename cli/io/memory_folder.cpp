#include "cli/io/memory_folder.hpp"

#include "platform/files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

namespace pkx::cli {
namespace {

/// It hears either a line, which dismisses it, or the end of its input, when pkx is gone.
constexpr const char* sweeper_script = R"(trap '' HUP INT QUIT TERM; read -r _ || rm -rf -- "$1")";

std::string memory_storage() {
    for (const char* const place : std::initializer_list<const char*>{
             std::getenv("XDG_RUNTIME_DIR"), std::getenv("TMPDIR"), "/dev/shm", "/tmp"}) {
        if (place != nullptr && place[0] == '/' && platform::is_in_memory(place) &&
            access(place, W_OK | X_OK) == 0) {
            return place;
        }
    }
    throw Error(Fault::system, "there is no folder in memory to keep the plaintext off the disk",
                "mount a tmpfs, and name it in XDG_RUNTIME_DIR or TMPDIR");
}

} // namespace

MemoryFolder::MemoryFolder(const std::string& name)
    : parent_(memory_storage()), path_(parent_ + "/pkx-XXXXXX") {
    if (mkdtemp(path_.data()) == nullptr) throw system_error("create", path_);
    file_ = path_ + '/' + name;
    on_signal_.emplace([this] {
        unlink(file_.c_str());
        rmdir(path_.c_str());
    });
    try {
        auto [theirs, ours] = open_pipe("the pipe to a cleaning process");
        lifeline_ = std::move(ours);
        sweeper_.emplace(Launch{.program = "/bin/sh",
                                .arguments = {"sh", "-c", sweeper_script, "sh", path_},
                                .input = std::move(theirs),
                                .output = Descriptor::open("/dev/null", O_WRONLY),
                                .stands_apart = true});
    } catch (const Error&) {
        rmdir(path_.c_str());
        throw;
    }
}

MemoryFolder::~MemoryFolder() {
    if (!on_signal_) return;
    std::error_code failure;
    std::filesystem::remove_all(path_, failure);
    if (!failure) dismiss_sweeper();
}

void MemoryFolder::keep() {
    on_signal_.reset();
    dismiss_sweeper();
}

void MemoryFolder::dismiss_sweeper() {
    [[maybe_unused]] const ssize_t written = write(lifeline_.get(), "\n", 1);
}

} // namespace pkx::cli
