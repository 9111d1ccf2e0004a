#include "cli/io/output.hpp"

#include "cli/io/input.hpp"
#include "cli/io/paths.hpp"
#include "cli/io/permissions.hpp"
#include "cli/io/terminal.hpp"

#include <fcntl.h>
#include <unistd.h>

namespace pkx::cli {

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
      path_(path == "-" ? "/dev/stdout" : follow_links(path)), content_(content),
      guard_(path_, name_, replace), is_secret_(content == Content::secret) {
    if (const auto inherited = descriptor_named(path_)) {
        open_stream(Descriptor::duplicate(*inherited, name_));
        return;
    }
    // By the path as given, so that the kernel's rules on following links apply.
    const std::optional<struct stat> occupant = occupant_of(path);
    if (occupant && S_ISDIR(occupant->st_mode)) {
        throw Error(Fault::usage, name_ + " is a folder", "name a file inside it");
    }
    const bool stores_data = !occupant || S_ISREG(occupant->st_mode) || S_ISBLK(occupant->st_mode);
    if (stores_data || guard_.rewrites_input()) {
        guard_.require_replaceable(occupant);
    } else {
        guard_.require_not_precious(*occupant);
    }
    if (occupant && !S_ISREG(occupant->st_mode)) {
        open_stream(Descriptor::open(path, O_WRONLY));
        return;
    }
    if (occupant) old_file_ = Descriptor::open(path_, O_RDONLY);
    if (guard_.rewrites_input()) guard_.lock(old_file_);
    stage();
}

void Output::stage() {
    const bool starts_closed = is_private() || old_file_.get() >= 0;
    disk_.reset();
    staged_.emplace(path_, name_,
                    starts_closed ? StagedFile::Access::owner_only : StagedFile::Access::usual);
    disk_.emplace(staged_->file());
}

void Output::make_private() {
    if (has_staged_data_) throw std::logic_error("an output is made private too late");
    is_secret_ = true;
    // A new file, since someone may have opened this one under its hidden name.
    if (staged_ && (staged_->file().status().st_mode & 0077) != 0) stage();
}

void Output::open_stream(Descriptor stream) {
    stream_ = std::move(stream);
    const struct stat status = stream_.status();
    // The shell may have opened it, as with >>. Only a file that holds something is looked into.
    if (is_input(path_, status) || (status.st_size > 0 && access(path_.c_str(), R_OK) == 0)) {
        guard_.require_not_precious(status);
    }
    is_terminal_ = isatty(stream_.get()) == 1;
    if (is_terminal_ && (content_ == Content::binary || content_ == Content::secret)) {
        throw Error(Fault::usage, "binary output is not written to a terminal",
                    "name a file with -o, redirect the output, or ask for --format armor");
    }
}

void Output::write(ByteView bytes) {
    if (disk_) {
        has_staged_data_ = true;
        return disk_->write(bytes);
    }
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
    const Descriptor& file = staged_->file();
    if (old_file_.get() >= 0 && !is_private()) copy_rights(old_file_, file);
    if (guard_.rewrites_input()) copy_owner(old_file_, file);
    if (is_secret_ && (file.status().st_mode & 0044) != 0) {
        warn(name_ + " is secret, but its file system lets other users read it",
             "keep it on one that has permissions; a key can also get a passphrase, by 'pkx "
             "passwd'");
    }
}

void Output::finish() {
    if (!split_character_.empty()) write_to_terminal({});
    if (!staged_) return;
    disk_->finish();
    set_permissions();
    old_file_ = Descriptor();
}

void Output::flush() {
    if (staged_) return staged_->flush();
    if (S_ISBLK(stream_.status().st_mode)) stream_.sync();
    stream_.close();
}

std::optional<std::string> Output::publish() {
    if (!staged_) return std::nullopt;
    // Nothing may come between the last look at a file that is rewritten and its replacement.
    if (guard_.rewrites_input()) staged_->prepare_to_replace();
    // Again, since the work may have taken hours.
    const std::optional<struct stat> occupant = occupant_of(path_);
    guard_.require_replaceable(occupant);
    if (occupant) {
        staged_->replace();
    } else if (!staged_->publish()) {
        throw guard_.already_exists();
    }
    guard_.protect_result();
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
    Output out("-", Content::text, Replace::nothing);
    out.write(bytes_of(text));
    out.commit();
}

} // namespace pkx::cli
