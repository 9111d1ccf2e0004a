// A file or stream that pkx reads. No Output will replace one.
#pragma once

#include "cli/io/descriptor.hpp"
#include "cli/io/stream_waiter.hpp"
#include "formats/envelope.hpp"

namespace pkx::cli {

class Input final : public Source, RandomAccess {
public:
    /// "-" is standard input, which only one Input may use. `if_folder` is the remedy for one.
    explicit Input(const std::string& path, const char* if_folder = "name a file inside it");
    /// A pipe that pkx made.
    explicit Input(Descriptor stream);

    /// The path, or "standard input".
    [[nodiscard]] const std::string& name() const { return file_.name(); }
    /// As it was when opened.
    [[nodiscard]] const struct stat& status() const { return status_; }
    /// Whether it is a regular file that pkx opened by its path.
    [[nodiscard]] bool is_own_file() const { return is_own_file_; }
    [[nodiscard]] bool is_terminal() const;
    /// Says what is to be typed at the terminal. Otherwise the first read from one says how to.
    void prompt(std::string_view request);

    std::size_t read(MutableByteView out) override;
    std::size_t read_available(MutableByteView out) override;
    void interrupt() override;
    RandomAccess* random_access() override;
    [[nodiscard]] std::optional<std::uint64_t> size_hint() const override;

    /// Fails if the file was touched since it was opened: what was read may be torn.
    void require_unchanged() const override;

    /// Refuses to rewrite in place what is not a regular file, or one whose old content would
    /// survive under another hard link. From then on an Output with Replace::own_input may.
    void require_rewritable(const std::string& remedy) const;

private:
    std::size_t read_at(std::uint64_t offset, MutableByteView out) override;
    /// With `patience`, a stream is given only that long after its first byte.
    std::size_t fill(MutableByteView out, std::optional<std::chrono::milliseconds> patience);
    [[nodiscard]] std::uint64_t position() const { return start_ + file_.traffic(); }

    std::string path_;
    Descriptor file_;
    std::optional<StreamWaiter> waiter_;
    struct stat status_ {};
    bool is_own_file_ = false;
    std::uint64_t start_ = 0;
    bool ended_ = false;
    bool owes_prompt_ = false;
};

/// An open regular file, read without becoming an Input.
class FileSource final : public Source {
public:
    explicit FileSource(Descriptor file) : file_(std::move(file)) {}

    std::size_t read(MutableByteView out) override { return file_.read(out); }
    [[nodiscard]] std::optional<std::uint64_t> size_hint() const override {
        return file_.status().st_size;
    }

private:
    Descriptor file_;
};

/// An EnvelopeReader whose errors so far name the input.
[[nodiscard]] EnvelopeReader read_envelope(Input& input,
                                           std::initializer_list<std::string_view> types = {});

/// Protects a file that will be opened as an Input later.
void remember_input(const std::string& path);
[[nodiscard]] bool is_input(const std::string& path, const struct stat& file);
/// Whether the file at `path`, which is no link, passed require_rewritable, and is still as it was
/// when opened.
[[nodiscard]] bool is_untouched_rewritable_input(const std::string& path, const struct stat& file);
/// The name of an Input, other than a file opened by its path, that ended before its first byte.
[[nodiscard]] std::optional<std::string> empty_stream();

} // namespace pkx::cli
