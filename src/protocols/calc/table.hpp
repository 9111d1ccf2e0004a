// The head of an encrypted table: a recipient header, a layout and a sealed dictionary.
#pragma once

#include "protocols/calc/cells.hpp"
#include "protocols/calc/layout.hpp"

namespace pkx::calc {

constexpr std::string_view data_table_type = "data-table";
/// Of release 1.
constexpr std::string_view table_type = "table";

constexpr std::size_t most_dictionary_bytes = 8 * MiB;

struct TableHead {
    /// Of a new table. Groups are the shorter, the more bytes the longest row has in the clear.
    [[nodiscard]] static TableHead create(const Scheme& scheme, const NewHeader& header,
                                          Layout layout, const Dictionary& dictionary = {},
                                          std::size_t longest_row = 0);
    /// From an object's parts.
    [[nodiscard]] static TableHead decode(std::string_view type, std::string_view scheme_name,
                                          ByteView body);
    /// From what `encode` gives: those three parts together.
    [[nodiscard]] static TableHead decode(ByteView bytes);
    [[nodiscard]] SecretBytes encode() const;

    [[nodiscard]] std::string_view type() const;
    [[nodiscard]] SecretBytes body() const;
    /// The object's checksum, to which each group is bound.
    [[nodiscard]] Digest context() const;

    const Scheme* scheme = nullptr;
    Bytes header;
    Layout layout;
    Storage storage = Storage::separate_lanes;
    /// The rows in each group but the last: a power of two.
    std::size_t group_rows = 1;
    Bytes sealed_dictionary;
};

struct TableSecrets {
    FileKey key;
    Dictionary dictionary;
};

/// A wrong-key Error if the table is not for this key. It authenticates the whole head, except in a
/// table of release 1, where only the groups' MACs do.
[[nodiscard]] TableSecrets open_table(const TableHead& head, const Decapsulator& key);

/// What text is padded to, so that its size says little: the next multiple of `least_step`, or of
/// an eighth of the power of two below it if that is more.
[[nodiscard]] std::size_t padded_size(std::size_t size, std::size_t least_step);

} // namespace pkx::calc
