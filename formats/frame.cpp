#include "formats/frame.hpp"

#include "core/codec.hpp"
#include "formats/text.hpp"

namespace pkx {
namespace {

SecretBytes frame_start(const Object& object) {
    ByteWriter writer;
    writer.raw(frame_magic).u8(format_version).u8(object.type->code).text(object.scheme);
    return writer.count(object.body.size()).take();
}

const ObjectType* type_with_code(std::uint8_t code) {
    const auto found = std::ranges::find(object_types(), code, &ObjectType::code);
    return found == object_types().end() ? nullptr : &*found;
}

class FrameReader {
public:
    explicit FrameReader(Source& source) : source_(source) {}

    void fill(MutableByteView out) { advance(source_.read(out), out.size()); }

    Buffer bytes(std::size_t size) {
        Buffer found = read_up_to(source_, size);
        advance(found.size(), size);
        return found;
    }

    template <class Integer>
    Integer integer() {
        std::array<Integer, 1> value{};
        fill(mutable_bytes_of(value));
        return value[0];
    }

private:
    void advance(std::size_t found, std::size_t wanted) {
        offset_ += found;
        if (found == wanted) return;
        throw damaged("the file is cut short at offset " + std::to_string(offset_) +
                      ", or a length before that is damaged");
    }

    Source& source_;
    std::uint64_t offset_ = frame_magic.size();
};

} // namespace

std::uint64_t frame_size(const Object& object) {
    return frame_start(object).size() + object.body.size() + object.checksum.size();
}

void write_frame(const Object& object, Sink& sink) {
    sink.write(frame_start(object));
    sink.write(object.body);
    sink.write(object.checksum);
}

StoredObject read_frame(Source& source) {
    FrameReader reader(source);
    StoredObject object;
    require_known_version(reader.integer<std::uint8_t>());
    object.type = type_with_code(reader.integer<std::uint8_t>());
    if (object.type == nullptr) throw unknown_object_type();

    const std::size_t name_size = reader.integer<std::uint32_t>();
    if (name_size > most_scheme_name_bytes) {
        throw damaged("the scheme name at offset 10 is damaged: it is past the limit of 4 KiB");
    }
    object.scheme.resize(name_size);
    reader.fill(mutable_bytes_of(object.scheme));

    const std::size_t body_size = reader.integer<std::uint32_t>();
    require_body_fits(*object.type, body_size);
    object.body = reader.bytes(body_size);
    reader.fill(object.checksum);
    return object;
}

const ObjectType* frame_type(ByteView start) {
    constexpr std::size_t code_offset = frame_magic.size() + 1;
    if (start.size() <= code_offset || !text_of(start).starts_with(text_of(frame_magic))) {
        return nullptr;
    }
    return type_with_code(start[code_offset]);
}

} // namespace pkx
