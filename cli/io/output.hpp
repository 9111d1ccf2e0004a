// Where a command's data goes, under the rules of "Output files" in pkx(1).
#pragma once

#include "cli/command.hpp"
#include "cli/io/disk_writer.hpp"
#include "cli/io/replace_guard.hpp"
#include "cli/io/staged_file.hpp"
#include "formats/envelope.hpp"

namespace pkx::cli {

enum class Content {
    binary,    ///< refused on a terminal
    text,      ///< pkx's own
    plaintext, ///< created 0600, and shown on a terminal only while it is text
    secret,    ///< binary, and as with make_private
};

[[nodiscard]] Content content_of(Format format);

/// From --force.
[[nodiscard]] Replace replace_policy(const Arguments& arguments);

/// A regular file appears only on commit. Standard output ("-"), devices and FIFOs are written
/// directly. Open the inputs first, so that a clash is refused before any work.
class Output final : public Sink {
public:
    Output(const std::string& path, Content content, Replace replace);
    /// From -o and --force.
    Output(const Arguments& arguments, Content content);

    /// For secrets, before the first write: the file is created 0600, or a warning says why not.
    void make_private();
    [[nodiscard]] bool is_terminal() const { return is_terminal_; }
    /// Whether a failure now would leave part of the data with whoever reads it.
    [[nodiscard]] bool has_released_data() const { return stream_.traffic() != 0; }

    void write(ByteView bytes) override;
    void commit();

    // The steps of commit, for several files that should reach the disk together.
    void finish();
    void flush();
    /// Returns the folder to give to sync_folder, unless the output is not a file.
    std::optional<std::string> publish();

private:
    void open_stream(Descriptor stream);
    void stage();
    void set_permissions() const;
    [[nodiscard]] bool is_private() const { return is_secret_ || content_ == Content::plaintext; }
    void write_to_terminal(ByteView bytes);

    std::string name_;
    std::string path_;
    Content content_;
    ReplaceGuard guard_;
    bool is_secret_;

    Descriptor old_file_;
    std::optional<StagedFile> staged_;
    std::optional<DiskWriter> disk_;
    bool has_staged_data_ = false;

    Descriptor stream_;
    bool is_terminal_ = false;
    std::string split_character_;
};

/// Writes an object that has no payload to -o, and commits it.
void save_object(const Arguments& arguments, Format format, const Object& object);

/// To standard output.
void print(std::string_view text);

} // namespace pkx::cli
