// The whole path of an encrypted file in either container, and the files of keys that open one.
#include "containers/description.hpp"
#include "containers/keys/passphrase.hpp"
#include "containers/keys/scheme_key.hpp"
#include "containers/keys/x25519.hpp"
#include "fuzz/fuzzer.hpp"
#include "schemes/registry.hpp"
#include "stream/signed_payload.hpp"
#include "support/keys.hpp"

#include <nlohmann/json.hpp>

namespace pkx::fuzz {
namespace {

/// It has no passphrase, since a file may ask for minutes of hashing.
struct SilentHost final : KeyHost {
    SecretBytes ask_passphrase(const std::string& /*prompt*/) override {
        throw wrong_passphrase("it");
    }
};

SilentHost host;

const Identities& identities() {
    static const Identities all = [] {
        Rng rng = fixed_rng();
        Identities made = only(age::x25519_identity(rng.draw<Seed>().view()));
        for (const char* scheme : {"xwing", "cs"}) {
            made.push_back(
                scheme_identity(generate_keys(find_scheme(scheme), rng).secret_key, {"", host}));
        }
        return made;
    }();
    return all;
}

void read_file(ByteView file) {
    static const Identities passphrase =
        only(passphrase_identity([] { return host.ask_passphrase(""); }));
    Json facts;
    MemorySource bytes(file);
    PeekSource source(bytes);
    if (const auto reader = describe(source, facts)) (void)reader->unlock(passphrase);
    const auto loosely = test::decrypted(file, identities());
    require(test::decrypted(file, identities(), Rules::age) == loosely);
}

/// Salvage gives the message wherever it reports no loss, and zeros elsewhere.
void salvage(ByteView file, Bytes message) {
    MemorySource bytes(file);
    PeekSource source(bytes);
    const auto reader = read_damaged_file(source);
    if (reader->unlock(identities()) == nullptr) return;
    MemorySink saved;
    const Salvaged result = reader->payload().salvage(saved);
    require(result.end_is_lost || result.size == message.size());
    message.resize(result.size);
    for (const auto& [offset, length] : result.lost) {
        std::ranges::fill(std::span(message).subspan(offset, length), 0);
    }
    require(std::ranges::equal(saved.view(), message));
}

/// The input is a list of edits to a true file, so that they reach past its header.
void edit_true_file(ByteView edits) {
    static const RecipientList list = test::recipients_of(identities());
    Rng rng = fixed_rng();
    const FileFormat format{edits[0] % 2 == 0 ? Container::pkx : Container::age,
                            edits[0] / 2 % 2 == 0 ? Format::binary : Format::armor};
    const bool salvages = edits[0] / 16 % 2 != 0;
    const Bytes message(edits[1] * KiB / 2, 7);
    static const Signatory sender(generate_keys(find_scheme("ed25519"), rng).secret_key);
    FilePlan plan{list, format};
    if (format.container == Container::pkx) {
        plan.sender = edits[0] / 4 % 2 == 0 ? nullptr : &sender;
        plan.threshold = 1 + edits[0] / 8 % 2;
    }
    Rng coins = fixed_rng();
    Bytes file = test::encrypted(plan, message, coins);
    for (edits = edits.subspan(2); edits.size() >= 4; edits = edits.subspan(4)) {
        const std::size_t at = (edits[0] | edits[1] << 8 | edits[2] / 4 << 16) % (file.size() + 1);
        const auto place = file.begin() + static_cast<std::ptrdiff_t>(at);
        if (edits[2] % 4 == 0) file.insert(place, edits[3]);
        if (edits[2] % 4 == 1) file.resize(at);
        if (edits[2] % 4 == 2 && at < file.size()) file.erase(place);
        if (edits[2] % 4 == 3 && at < file.size()) *place ^= edits[3];
    }
    if (salvages) return salvage(file, message);
    require(test::decrypted(file, identities()).value_or(message) == message);
}

void read_keys(ByteView text) {
    Rng rng = fixed_rng();
    MemorySource source(text);
    if (!is_public_key_line(kind_of(text_of(text))))
        return (void)read_identities(source, {"", host});
    const RecipientList list = test::list_of(read_recipients(source, {"", host}));
    if (list.members().size() == 1) (void)list.wrap_for_pkx(FileKey(), rng);
}

} // namespace

void consume(ByteView input) {
    if (input.size() < 3) return;
    if (input[0] == 'e') return edit_true_file(input.subspan(1));
    if (input[0] == 'k') return read_keys(input.subspan(1));
    read_file(input);
}

} // namespace pkx::fuzz
