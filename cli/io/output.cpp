#include "cli/io/output.hpp"

#include "cli/io/input.hpp"
#include "cli/io/terminal.hpp"

#include <fcntl.h>
#include <unistd.h>

namespace pkx::cli {
namespace {

namespace fs = std::filesystem;

/// Where a chain of symbolic links ends, whether or not a file is there.
std::string follow_links(fs::path path) {
    constexpr int most_links = 40;
    std::error_code not_a_link;
    for (int links = 0; links < most_links && !descriptor_named(path.native()); ++links) {
        const fs::path next = fs::read_symlink(path, not_a_link);
        if (not_a_link) break;
        path = path.parent_path() / next;
    }
    return path;
}

std::optional<struct stat> status_of(const std::string& path) {
    struct stat status {};
    if (stat(path.c_str(), &status) == 0) return status;
    if (errno != ENOENT) throw system_error("create", path);
    return std::nullopt;
}

mode_t creation_mask() {
    static const mode_t mask = [] {
        const mode_t current = umask(0077);
        umask(current);
        return current;
    }();
    return mask;
}

Error already_exists(const std::string& name) {
    return {Fault::usage, name + " already exists",
            "choose another name, or add --force to replace it"};
}

} // namespace

Content content_of(Format format) {
    return format == Format::binary ? Content::binary : Content::text;
}

Replace replace_policy(const Arguments& arguments) {
    return arguments.has("force") ? Replace::other_files : Replace::nothing;
}

Output::Output(const Arguments& arguments, Content content)
    : Output(arguments.value("output").value_or("-"), content, replace_policy(arguments)) {}

Output::Output(const std::string& path, Content content, Replace replace)
    : name_(path == "-" ? "standard output" : path),
      path_(path == "-" ? "/dev/stdout" : follow_links(path)), content_(content), replace_(replace),
      private_(content == Content::plaintext) {
    if (const auto inherited = descriptor_named(path_)) {
        open_stream(Descriptor::duplicate(*inherited, name_));
        return;
    }
    // By the path as given, so that the kernel's rules on following links apply.
    replaced_ = status_of(path);
    if (replaced_ && S_ISDIR(replaced_->st_mode)) {
        throw Error(Fault::usage, name_ + " is a folder", "name a file inside it");
    }
    if (replaced_ && !S_ISREG(replaced_->st_mode)) {
        require_not_precious(*replaced_);
        if (S_ISBLK(replaced_->st_mode)) require_replaceable(*replaced_);
        open_stream(Descriptor::open(path, O_WRONLY));
        return;
    }
    if (replaced_) require_replaceable(*replaced_);
    staged_.emplace(path_, name_);
    disk_.emplace(staged_->file());
}

void Output::open_stream(Descriptor stream) {
    stream_ = std::move(stream);
    const struct stat status = stream_.status();
    // The shell may have opened it, as with >>. Only a file that holds something is looked into.
    if (is_input(status) || (status.st_size > 0 && access(path_.c_str(), R_OK) == 0)) {
        require_not_precious(status);
    }
    is_terminal_ = isatty(stream_.get()) == 1;
    if (is_terminal_ && content_ == Content::binary) {
        throw Error(Fault::usage, "binary output is not written to a terminal",
                    "name a file with -o, redirect the output, or ask for --format armor");
    }
}

void Output::require_not_precious(const struct stat& existing) const {
    if (is_input(existing)) {
        throw Error(Fault::usage, name_ + " is also an input of this command",
                    "write somewhere else; not even --force replaces an input");
    }
    if (!S_ISREG(existing.st_mode)) return;
    if (FileSource file(Descriptor::open(path_, O_RDONLY)); holds_secret(file)) {
        throw Error(Fault::usage, name_ + " already holds a secret key",
                    "choose another name; not even --force replaces a secret key");
    }
}

void Output::require_replaceable(const struct stat& existing) const {
    if (replace_ == Replace::own_input) {
        if (is_input(existing)) return;
        throw Error(Fault::system, name_ + " was replaced while pkx worked on it", "try again");
    }
    require_not_precious(existing);
    if (replace_ == Replace::nothing) throw already_exists(name_);
}

void Output::write(ByteView bytes) {
    if (disk_) return disk_->write(bytes);
    if (is_terminal_ && content_ == Content::plaintext) return write_to_terminal(bytes);
    stream_.write(bytes);
    stream_.count_traffic(bytes.size());
}

void Output::write_to_terminal(ByteView bytes) {
    const std::string text = split_character_ + std::string(text_of(bytes));
    const std::size_t whole = showable_prefix(text);
    split_character_ = text.substr(whole);
    // Only the first bytes of one character may wait for the next write.
    if (split_character_.size() > (bytes.size() < 4 * KiB ? 0 : 3)) {
        throw Error(Fault::usage, "the plaintext is binary, and is not written to a terminal",
                    "name a file with -o, or redirect the output");
    }
    stream_.write(bytes_of(text).first(whole));
    stream_.count_traffic(whole);
}

void Output::set_permissions() const {
    const int fd = staged_->file().get();
    mode_t mode = private_ ? 0600 : 0666 & ~creation_mask();
    if (replaced_ && !private_) mode = replaced_->st_mode & 0666;
    // Only root can keep another's ownership, and some file systems have no permissions; the
    // file then stays the caller's and 0600.
    if (replace_ == Replace::own_input && replaced_ &&
        fchown(fd, replaced_->st_uid, replaced_->st_gid) != 0) {
        mode &= ~mode_t{0070};
    }
    fchmod(fd, mode);
}

void Output::finish() {
    if (!split_character_.empty()) write_to_terminal({});
    if (!staged_) return;
    disk_->finish();
    set_permissions();
}

void Output::flush() {
    if (staged_) return staged_->file().sync();
    if (replaced_ && S_ISBLK(replaced_->st_mode)) stream_.sync();
    // A network file system may report a failed write only when a descriptor is closed.
    if (const int copy = dup(stream_.get()); copy >= 0 && close(copy) != 0)
        throw system_error("write", name_);
}

std::optional<std::string> Output::publish() {
    if (!staged_) return std::nullopt;
    // Again, since the work may have taken hours.
    const auto existing = status_of(path_);
    if (existing) require_replaceable(*existing);
    if (!staged_->publish(existing.has_value())) throw already_exists(name_);
    return staged_->folder();
}

void Output::commit() {
    finish();
    flush();
    if (const auto folder = publish()) sync_folder(*folder);
}

void save_object(const Arguments& arguments, Format format, const Object& object) {
    Output out(arguments, content_of(format));
    if (object.type->is_secret) out.make_private();
    write_object(out, format, object);
    out.commit();
}

void print(std::string_view text) {
    Output("-", Content::text, Replace::nothing).write(bytes_of(text));
}

} // namespace pkx::cli
