// Tables in their envelopes.
#pragma once

#include "formats/envelope.hpp"
#include "protocols/calc/table_cursor.hpp"

#include <filesystem>

namespace pkx::cli {

/// A new table's envelope, whose payload the caller writes.
struct NewTable {
    NewTable(Sink& out, Format format, const PublicKey& recipient, const calc::Layout& layout,
             const calc::Dictionary& dictionary = {}, std::size_t longest_row = 0);

    Rng rng = Rng::system();
    calc::NewHeader header;
    calc::TableHead head;
    SecretBytes body;
    EnvelopeWriter payload;
};

/// Encrypts the rows that `produce` writes, which must be as many as the layout has.
void write_table(Sink& out, Format format, const PublicKey& recipient, const calc::Layout& layout,
                 const std::function<void(calc::RowSink&)>& produce);

/// Reads as far as the payload, which keeps `file` alive.
[[nodiscard]] calc::OpenTable read_table(std::shared_ptr<Source> file);

/// The only files that a calculation server reads: regular ones below its root folder.
class TableFolder {
public:
    explicit TableFolder(const std::string& root);

    [[nodiscard]] calc::OpenTable open(const std::string& name) const;

private:
    std::filesystem::path root_;
};

} // namespace pkx::cli
