#include "protocols/calc/table.hpp"

#include "core/spelling.hpp"
#include "schemes/registry.hpp"
#include "stream/aead.hpp"

namespace pkx::calc {
namespace {

constexpr std::size_t most_group_rows = 8 * KiB;
constexpr std::size_t cells_budget = 4 * MiB;
constexpr std::size_t text_budget = 8 * MiB;

std::size_t rows_within(std::size_t budget, std::size_t row_size) {
    const std::size_t fitting = budget / std::max<std::size_t>(row_size, 1);
    return std::bit_floor(std::clamp<std::size_t>(fitting, 1, most_group_rows));
}

std::size_t rows_fitting_cells(const TableHead& head) {
    return rows_within(cells_budget, head.layout.lanes() * cell_size(*head.scheme));
}

/// The body as far as the dictionary.
ByteWriter public_part(const TableHead& head) {
    ByteWriter writer;
    head.layout.write(writer.raw(head.header), head.storage);
    if (head.storage == Storage::separate_lanes) writer.count(head.group_rows);
    return writer;
}

/// Its key depends on the rest of the head, which the dictionary's tag thereby authenticates.
Aead dictionary_cipher(const TableHead& head, const FileKey& key) {
    Hash hash("calc-dictionary");
    hash.add(key.view()).add(head.scheme->name()).add(public_part(head).view());
    return {Aead::Algorithm::chacha20_poly1305, hash.key<Seed>().view()};
}

SecretBytes encode_dictionary(const Dictionary& dictionary) {
    ByteWriter writer;
    for (const std::vector<Category>& categories : dictionary) {
        for (const Category& each : categories) writer.text(each.label).text(each.scaled.get_str());
    }
    SecretBytes bytes = writer.take();
    if (bytes.size() > most_dictionary_bytes) {
        throw Error(Fault::bad_input, "the categories' values are past the limit of 8 MiB",
                    "choose fewer columns as categories");
    }
    bytes.resize(padded_size(bytes.size(), KiB));
    return bytes;
}

Category read_category(ByteReader& reader) {
    Category category{std::string(reader.text())};
    const std::string digits(reader.text());
    if (digits.size() > most_limbs * limb_digits + 1 || category.scaled.set_str(digits, 10) != 0) {
        throw damaged("a category's number is not valid");
    }
    return category;
}

Dictionary decode_dictionary(ByteView bytes, const Layout& layout) {
    ByteReader reader(bytes, "the table's dictionary");
    Dictionary dictionary;
    for (const Column& column : layout.columns) {
        std::vector<Category>& categories = dictionary.emplace_back();
        while (categories.size() < column.categories) categories.push_back(read_category(reader));
        const auto is_out_of_order = [&](const Category& a, const Category& b) {
            return column.limbs == 0 ? a.label >= b.label : a.scaled >= b.scaled;
        };
        if (std::ranges::adjacent_find(categories, is_out_of_order) != categories.end()) {
            throw damaged("the categories of " + quote(column.name) + " are out of order");
        }
    }
    return dictionary;
}

} // namespace

std::size_t padded_size(std::size_t size, std::size_t least_step) {
    const std::size_t step = std::max(least_step, std::bit_floor(size) / 8);
    return divide_rounding_up(size, step) * step;
}

TableHead TableHead::create(const Scheme& scheme, const NewHeader& header, Layout layout,
                            const Dictionary& dictionary, std::size_t longest_row) {
    TableHead head{&scheme, header.bytes, std::move(layout)};
    head.group_rows = std::min(rows_fitting_cells(head), rows_within(text_budget, longest_row));
    const SecretBytes plain = encode_dictionary(dictionary);
    head.sealed_dictionary.resize(plain.size() + Aead::tag_size);
    dictionary_cipher(head, header.key).seal({}, plain, head.sealed_dictionary);
    // Nothing is written that a reader would refuse.
    return decode(head.encode());
}

TableHead TableHead::decode(std::string_view type, std::string_view scheme_name, ByteView body) {
    if (type != table_type && type != data_table_type) throw damaged("it is not a table");
    const Scheme& scheme = find_stored_scheme(scheme_name);
    if (!scheme.info().serves(Use::calc)) {
        throw damaged("a table cannot have the scheme " + quote(scheme_name));
    }
    const Storage storage = type == table_type ? Storage::whole_groups : Storage::separate_lanes;
    ByteReader reader(body, "the table's header");
    TableHead head{&scheme, to_bytes(Header::read(reader).encode()), Layout::read(reader, storage),
                   storage};
    head.group_rows = rows_fitting_cells(head);
    if (storage == Storage::separate_lanes) {
        const std::size_t most = std::exchange(head.group_rows, reader.u32());
        head.sealed_dictionary = to_bytes(reader.blob());
        if (!std::has_single_bit(head.group_rows) || head.group_rows > most ||
            head.sealed_dictionary.size() < Aead::tag_size) {
            throw damaged("the table's header is not valid");
        }
    }
    reader.finish();
    return head;
}

TableHead TableHead::decode(ByteView bytes) {
    ByteReader reader(bytes, "a table's description");
    const std::string_view type = reader.text();
    const std::string_view scheme_name = reader.text();
    return decode(type, scheme_name, reader.rest());
}

SecretBytes TableHead::encode() const {
    return ByteWriter().text(type()).text(scheme->name()).raw(body()).take();
}

std::string_view TableHead::type() const {
    return storage == Storage::whole_groups ? table_type : data_table_type;
}

SecretBytes TableHead::body() const {
    ByteWriter writer = public_part(*this);
    if (storage == Storage::separate_lanes) writer.blob(sealed_dictionary);
    return writer.take();
}

Digest TableHead::context() const {
    return object_digest(type(), scheme->name(), body());
}

TableSecrets open_table(const TableHead& head, const Decapsulator& key) {
    FileKey file_key = open_header(head.header, key);
    if (head.scheme != &key.scheme()) throw damaged("the table's header is for another scheme");
    SecretBytes plain;
    if (head.storage == Storage::separate_lanes) {
        plain.resize(head.sealed_dictionary.size() - Aead::tag_size);
        if (!dictionary_cipher(head, file_key).open({}, head.sealed_dictionary, plain)) {
            throw damaged("the table was altered in its header: the MAC does not match");
        }
    }
    return {std::move(file_key), decode_dictionary(plain, head.layout)};
}

} // namespace pkx::calc
