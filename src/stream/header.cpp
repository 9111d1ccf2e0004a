#include "stream/header.hpp"

#include "stream/passphrase.hpp"

namespace pkx {
namespace {

Error past_limit(const std::string& cause) {
    return {Fault::bad_input, cause, "encrypt a copy for each smaller group of recipients"};
}

} // namespace

Error too_many_recipients() {
    return past_limit("the file is past the limit of 1,024 recipients");
}

Error too_many_recipients(std::size_t limit, const std::string& kind) {
    return past_limit("the file is past the limit of " + std::to_string(limit) + " recipients of " +
                      kind);
}

Error header_too_large() {
    return past_limit("the header is past the limit of 16 MiB");
}

void write_wraps(const std::vector<Wrap>& wraps, ByteWriter& writer) {
    writer.count(wraps.size());
    for (const Wrap& each : wraps) writer.blob(each.encapsulation).blob(each.wrapped_key);
}

std::vector<Wrap> read_wraps(ByteReader& reader) {
    constexpr std::size_t most_wraps = 8;
    const std::size_t count = reader.u32();
    if (count > most_wraps) throw damaged("a stanza is past the limit of 8 wraps");
    std::vector<Wrap> wraps(count);
    for (Wrap& each : wraps) each = {to_bytes(reader.blob()), to_bytes(reader.blob())};
    return wraps;
}

Header Header::read(ByteReader& reader) {
    const std::size_t count = reader.u32();
    if (count > most_recipients) throw too_many_recipients();
    if (count == 0) throw damaged("the header has no recipient");
    Header header{std::vector<Stanza>(count)};
    for (Stanza& stanza : header.stanzas) stanza = {std::string(reader.text()), read_wraps(reader)};
    if (header.stanzas_of(passphrase_scheme).size() > 1) {
        throw damaged("the header is past the limit of one passphrase stanza");
    }
    return header;
}

Header Header::decode(ByteView bytes) {
    ByteReader reader(bytes, "the header");
    Header header = read(reader);
    reader.finish();
    return header;
}

SecretBytes Header::encode() const {
    ByteWriter writer;
    writer.count(stanzas.size());
    for (const Stanza& stanza : stanzas) write_wraps(stanza.wraps, writer.text(stanza.scheme));
    return writer.take();
}

std::vector<const Stanza*> Header::stanzas_of(std::string_view scheme) const {
    std::vector<const Stanza*> found;
    for (const Stanza& stanza : stanzas) {
        if (stanza.scheme == scheme) found.push_back(&stanza);
    }
    return found;
}

} // namespace pkx
