#include "cli/calc/table_files.hpp"

#include "cli/io/descriptor.hpp"
#include "platform/files.hpp"

#include <fcntl.h>

namespace pkx::cli {
namespace {

namespace fs = std::filesystem;

/// A regular file, in which a query can pass over the lanes that it does not use.
class SeekableFile final : public Source, RandomAccess {
public:
    explicit SeekableFile(Descriptor file) : file_(std::move(file)) {}

    std::size_t read(MutableByteView out) override {
        const std::size_t size = read_at(0, out);
        position_ += size;
        return size;
    }
    RandomAccess* random_access() override { return this; }

private:
    std::size_t read_at(std::uint64_t offset, MutableByteView out) override {
        return file_.read(out, position_ + offset);
    }

    Descriptor file_;
    std::uint64_t position_ = 0;
};

struct Envelope {
    explicit Envelope(std::shared_ptr<Source> source)
        : file(std::move(source)), reader(*file, {calc::table_type, calc::data_table_type}) {}

    std::shared_ptr<Source> file;
    EnvelopeReader reader;
};

} // namespace

NewTable::NewTable(Sink& out, Format format, const PublicKey& recipient, const calc::Layout& layout,
                   const calc::Dictionary& dictionary, std::size_t longest_row)
    : header(recipient, rng),
      head(calc::TableHead::create(recipient.scheme(), header, layout, dictionary, longest_row)),
      body(head.body()), payload(out, format, {head.type(), recipient.scheme().name(), body}) {}

void write_table(Sink& out, Format format, const PublicKey& recipient, const calc::Layout& layout,
                 const std::function<void(calc::RowSink&)>& produce) {
    NewTable table(out, format, recipient, layout);
    calc::TableWriter writer(table.head, recipient, std::move(table.header.key), table.rng,
                             table.payload);
    produce(writer);
    writer.finish();
    table.payload.finish();
}

calc::OpenTable read_table(std::shared_ptr<Source> file) {
    const auto envelope = std::make_shared<Envelope>(std::move(file));
    const Object& object = envelope->reader.object();
    return {calc::TableHead::decode(object.type->name, object.scheme, object.body),
            {envelope, &envelope->reader.payload()}};
}

TableFolder::TableFolder(const std::string& root) {
    std::error_code error;
    root_ = fs::canonical(root, error);
    if (error) throw system_error("open", root, error.value());
}

calc::OpenTable TableFolder::open(const std::string& name) const {
    // One refusal for every path that leaves the root, so that none tells what lies outside.
    std::error_code error;
    const fs::path below = fs::weakly_canonical(root_ / name, error).lexically_relative(root_);
    if (error || below.empty() || *below.begin() == ".." || name.find('\0') != std::string::npos) {
        throw Error(Fault::usage, "it is not a path that the server can follow below its root",
                    "name the table by its path from the folder that the server's --root names");
    }
    // The path is now free of links, so one that appears while it is walked is refused.
    Descriptor file(platform::open_folder(AT_FDCWD, root_.c_str()), root_);
    if (file.get() < 0) throw system_error("open", root_);
    for (auto part = below.begin(); part != below.end(); ++part) {
        constexpr int flags = O_RDONLY | O_NONBLOCK | O_NOCTTY | O_NOFOLLOW | O_CLOEXEC;
        const int next = std::next(part) == below.end()
                             ? openat(file.get(), part->c_str(), flags)
                             : platform::open_folder(file.get(), part->c_str(), O_NOFOLLOW);
        if (next < 0) throw system_error("open", name);
        file = Descriptor(next, name);
    }
    if (!S_ISREG(file.status().st_mode)) {
        throw Error(Fault::usage, "it is not a regular file", "save the table as a file first");
    }
    return read_table(std::make_shared<SeekableFile>(std::move(file)));
}

} // namespace pkx::cli
