// SSH's public keys, secret keys and signatures, and the stanzas for them.
#include "containers/ssh/signature.hpp"
#include "containers/ssh/stanzas.hpp"
#include "formats/armor.hpp"
#include "fuzz/fuzzer.hpp"

namespace pkx::fuzz {
namespace {

const ssh::SecretKey& own_key() {
    static const auto key = ssh::SecretKey::ed25519(Bytes(32, 1));
    return key;
}

void read_line(ByteView line) {
    const ssh::PublicKey key = ssh::KeyLine(text_of(line)).key();
    require(ssh::KeyLine(key.line()).key() == key);
}

void read_secret_key(ByteView text) {
    MemorySource source(text);
    const auto file = ssh::SecretKeyFile::read(source);
    // bcrypt may take many seconds, and what it protects is parsed as a plain key's content is.
    if (file.is_protected && file.public_key) return;
    const auto key = file.open(bytes_of(std::string_view("several words")));
    if (!key) return;
    require(file.public_key.value_or(key->public_key) == key->public_key);
    Rng rng = fixed_rng();
    const auto file_key = rng.draw<age::FileKey>();
    const auto opened = ssh::StanzaOpener(*key).open(ssh::wrap(key->public_key, file_key, rng));
    // An RSA key's secret exponent may be damaged.
    require(opened ? std::ranges::equal(opened->view(), file_key.view())
                   : key->public_key.is_rsa());
}

void read_signature(ByteView text) {
    MemorySource source(text);
    MemorySource message(bytes_of(std::string_view("nobody signed this")));
    require(!ssh::SignatureReader(source, {&own_key().public_key, 1}).matches(message));
}

void read_stanza(ByteView text) {
    MemorySource bytes(text);
    PeekSource source(bytes);
    const age::Stanzas stanzas{age::read_stanza(source, text.size())};
    for (const age::Stanza* stanza : ssh::stanzas_for(own_key().public_key, stanzas)) {
        (void)ssh::StanzaOpener(own_key()).open(*stanza);
    }
}

/// Armoring the input lets mutations reach past the base64.
void read_armored(const char* label, ByteView content, void (*read)(ByteView)) {
    MemorySink text;
    ArmorSink armor(text, {label});
    armor.write(content);
    armor.finish();
    read(text.view());
}

} // namespace

void consume(ByteView input) {
    if (input.empty()) return;
    const ByteView rest = input.subspan(1);
    switch (input[0]) {
    case 'l':
        return read_line(rest);
    case 'p':
        return read_line(bytes_of(ssh::PublicKey::decode(rest).line()));
    case 'k':
        return read_secret_key(rest);
    case 'o':
        return read_armored("OPENSSH PRIVATE KEY", rest, read_secret_key);
    case 'd':
        return read_armored("PRIVATE KEY", rest, read_secret_key);
    case 's':
        return read_armored("SSH SIGNATURE", rest, read_signature);
    default:
        return read_stanza(input);
    }
}

} // namespace pkx::fuzz
