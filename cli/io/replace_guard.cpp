#include "cli/io/replace_guard.hpp"

#include "cli/io/file_identity.hpp"
#include "cli/io/input.hpp"
#include "cli/io/paths.hpp"
#include "formats/envelope.hpp"
#include "platform/files.hpp"

#include <fcntl.h>

namespace pkx::cli {
namespace {

FileSet results;

} // namespace

Error ReplaceGuard::already_exists() const {
    return {Fault::usage, name_ + " already exists",
            "choose another name, or add --force to replace it"};
}

void ReplaceGuard::require_not_precious(const struct stat& occupant) const {
    if (is_input(path_, occupant)) {
        throw Error(Fault::usage, name_ + " is also an input of this command",
                    "write somewhere else; not even --force replaces an input");
    }
    if (results.contains(path_, occupant)) {
        throw Error(Fault::usage, name_ + " is the same file as an earlier output of this command",
                    "give each output a file of its own");
    }
    if (!S_ISREG(occupant.st_mode)) return;
    if (FileSource file(Descriptor::open(path_, O_RDONLY)); holds_secret(file)) {
        throw Error(Fault::usage, name_ + " already holds a secret key",
                    "choose another name; not even --force replaces a secret key");
    }
}

void ReplaceGuard::require_replaceable(const std::optional<struct stat>& occupant) const {
    if (rewrites_input()) {
        if (occupant && is_untouched_rewritable_input(path_, *occupant)) return;
        throw Error(Fault::system, name_ + " was changed, moved or removed while pkx worked on it",
                    "pkx has left it alone; try again when nothing else uses it");
    }
    if (!occupant) return;
    require_not_precious(*occupant);
    if (policy_ == Replace::nothing) throw already_exists();
    // That is what a pipeline looks like whose first command failed.
    if (const auto stream = empty_stream(); stream && occupant->st_size > 0) {
        throw Error(Fault::usage, *stream + " is empty, so " + name_ + " is not replaced",
                    "check the command that feeds pkx; if empty is right, remove the file first");
    }
}

void ReplaceGuard::lock(const Descriptor& occupant) {
    lock_ = occupant.copy();
    // Where the file system has no locks, the check just before the rename has to do.
    if (platform::try_lock(lock_.get()) != 0 && errno == EWOULDBLOCK) {
        throw Error(Fault::system, name_ + " is locked by another program, such as a second pkx",
                    "try again when that has finished");
    }
}

void ReplaceGuard::protect_result() const {
    if (struct stat result{}; stat(path_.c_str(), &result) == 0) results.add(path_, result);
}

} // namespace pkx::cli
