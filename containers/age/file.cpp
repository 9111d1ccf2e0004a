#include "containers/age/file.hpp"

#include "containers/age/key_wrap.hpp"
#include "containers/carried.hpp"

#include <sodium.h>

namespace pkx::age {
namespace {

constexpr std::string_view version_line = "age-encryption.org/v1\n";
constexpr std::string_view mac_mark = "---";
constexpr std::size_t mac_line_size = mac_mark.size() + 1 + 43 + 1;

using PayloadNonce = std::array<std::uint8_t, 16>;

/// `header` is all that precedes the line.
std::string mac_line(const FileKey& key, const std::string& header) {
    const std::string covered = header + std::string(mac_mark);
    Digest mac;
    crypto_auth_hmacsha256(mac.data(), bytes_of(covered).data(), covered.size(),
                           hkdf(key.view(), {}, "header").view().data());
    return std::string(mac_mark) + ' ' + to_unpadded_base64(mac) + '\n';
}

class Cipher final : public PayloadCipher {
public:
    Cipher(const FileKey& key, const PayloadNonce& nonce)
        : key_(hkdf(key.view(), nonce, "payload")) {}

    [[nodiscard]] Chunking chunking() const override {
        return {.size = 64 * KiB, .last_may_be_full = true};
    }
    [[nodiscard]] Aead make_aead() const override {
        return {Aead::Algorithm::chacha20_poly1305, key_.view()};
    }
    [[nodiscard]] Nonce nonce(std::uint64_t chunk, bool last) const override {
        Nonce nonce{};
        nonce.back() = last ? 1 : 0;
        for (auto byte = nonce.rbegin() + 1; chunk != 0; ++byte, chunk >>= 8) {
            *byte = static_cast<std::uint8_t>(chunk);
        }
        return nonce;
    }

private:
    Key key_;
};

class Writer final : public FileWriter {
public:
    /// `header` is all that precedes the MAC's line.
    Writer(const FileKey& key, const std::string& header, Format spelling, Sink& out, Rng& rng)
        : out_(out) {
        PayloadNonce nonce{};
        rng.fill(nonce);
        cipher_ = std::make_unique<Cipher>(key, nonce);
        if (spelling == Format::armor) armor_ = std::make_unique<ArmorSink>(out, age_armor_label());
        payload().write(bytes_of(header + mac_line(key, header).append(text_of(nonce))));
    }

    void encrypt(Source& plaintext, Progress& progress) override {
        encrypt_payload(*cipher_, plaintext, payload(), progress);
        if (armor_) armor_->finish();
    }
    void reencrypt(PayloadReader& old_payload, Progress& progress) override {
        old_payload.reencrypt(*cipher_, payload(), progress);
        if (armor_) armor_->finish();
    }

private:
    [[nodiscard]] Sink& payload() { return armor_ ? *armor_ : out_; }

    Sink& out_;
    std::unique_ptr<ArmorSink> armor_;
    std::unique_ptr<Cipher> cipher_;
};

class Reader final : public FileReader {
public:
    Reader(Source& source, Format spelling, Rules rules)
        : armor_(spelling == Format::armor
                     ? std::make_unique<ArmorSource>(source, age_armor_label(),
                                                     rules == Rules::age ? ArmorLayout::strict
                                                                         : ArmorLayout::loose)
                     : nullptr),
          source_(armor_ ? *armor_ : source) {
        read_version();
        read_stanzas();
        read_mac();
    }
    /// For a source that stands after a damaged header of this text.
    Reader(Source& source, Stanzas survivors, std::string header)
        : source_(source), stanzas_(std::move(survivors)), header_(std::move(header)),
          mac_line_(mac_line_size, ' ') {
        forgive_header();
        report_damage(damaged("the age header is damaged"));
    }

    [[nodiscard]] FileFormat format() const override {
        return {Container::age, armor_ ? Format::armor : Format::binary};
    }
    [[nodiscard]] bool has_other_text() const override {
        return armor_ && armor_->has_other_text();
    }
    [[nodiscard]] std::vector<std::string> stanza_kinds() const override {
        std::vector<std::string> kinds(stanzas_.size());
        std::ranges::transform(stanzas_, kinds.begin(), [](const Stanza& stanza) {
            const bool carries = stanza.type == carried_pkx_type && stanza.arguments.size() == 1;
            return carries ? stanza.arguments[0] : stanza.type;
        });
        return kinds;
    }
    [[nodiscard]] bool has_passphrase() const override { return has_stanza(stanzas_, scrypt_type); }
    [[nodiscard]] std::uint64_t payload_offset() const override {
        return header_.size() + mac_line_size;
    }
    [[nodiscard]] std::unique_ptr<FileWriter> begin_revision(const Signatory* sender, Sink& out,
                                                             Rng& rng) const override {
        if (sender != nullptr) throw std::logic_error("an age file cannot be signed");
        return std::make_unique<Writer>(FileKey(file_key().first<FileKey::size>()), header_,
                                        format().spelling, out, rng);
    }

private:
    void read_version() {
        header_ = source_.peek_line(2 * version_line.size());
        source_.skip(header_.size());
        if (header_ == version_line) return;
        if (header_.ends_with("\r\n")) {
            throw Error(Fault::bad_input,
                        "its line ends are damaged, as by a transfer in text mode",
                        "copy it again in binary mode, or send it as armor");
        }
        throw Error(Fault::bad_input, "it is not an age file of version 1",
                    "upgrade pkx; if no newer release exists, the file is damaged");
    }

    void read_stanzas() {
        while (source_.peek(mac_mark.size()) != mac_mark) {
            if (stanzas_.size() == most_recipients) throw too_many_recipients();
            stanzas_.push_back(read_stanza(source_, most_header_bytes - header_.size()));
            header_ += stanzas_.back().text();
        }
        if (stanzas_.empty()) throw damaged("the header has no recipient");
        if (stanzas_.size() > 1 && has_passphrase()) {
            throw damaged("the age header has a passphrase beside other recipients");
        }
    }

    void read_mac() {
        mac_line_ = source_.peek_line(mac_line_size);
        source_.skip(mac_line_.size());
        if (mac_line_.size() != mac_line_size || !mac_line_.ends_with('\n')) {
            throw damaged("the age header is damaged or cut short in its last line");
        }
    }

    [[nodiscard]] std::optional<SecretBytes> unwrap(const Identity& identity,
                                                    Progress& progress) override {
        return try_stanzas(
            stanzas_, [&](const Stanzas& some) { return identity.unwrap_age(some, progress); });
    }

    [[nodiscard]] std::unique_ptr<PayloadReader> open_payload(ByteView file_key) override {
        const FileKey key(file_key.first<FileKey::size>());
        // The MAC is stored in the clear.
        if (!ct::declassify(ct::equal(bytes_of(mac_line(key, header_)), bytes_of(mac_line_)))) {
            report_damage(
                damaged_in_part("the age header is damaged or altered: its MAC does not match"));
        }
        PayloadNonce nonce{};
        if (const std::size_t size = source_.read(nonce); size != nonce.size()) {
            throw cut_short_at(payload_offset() + size);
        }
        return std::make_unique<PayloadReader>(std::make_unique<Cipher>(key, nonce), source_,
                                               payload_offset() + nonce.size());
    }

    std::unique_ptr<ArmorSource> armor_;
    PeekSource source_;
    Stanzas stanzas_;
    std::string header_; // before the MAC's line
    std::string mac_line_;
};

} // namespace

std::unique_ptr<FileReader> read_file(Source& source, Format spelling, Rules rules) {
    return std::make_unique<Reader>(source, spelling, rules);
}

std::unique_ptr<FileReader> read_wreck(PeekSource& source) {
    const std::string_view start = source.peek(most_header_bytes + mac_line_size);
    const std::size_t mark = start.find(std::string(mac_mark) + ' ');
    const std::string_view text = start.substr(0, mark);
    Stanzas survivors;
    std::size_t end = 0;
    std::size_t at = text.find("-> ");
    for (std::size_t tries = 0; at < text.size() && tries < most_recipients; ++tries) {
        try {
            MemorySource rest(bytes_of(text.substr(at, longest_salvaged_stanza)));
            PeekSource lines(rest);
            end = at +
                  survivors.emplace_back(read_stanza(lines, longest_salvaged_stanza)).text().size();
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): it was none, or is lost
        }
        at = text.find("-> ", at + 1);
    }
    // Without its mark, the MAC's line is taken to follow the last stanza.
    const std::size_t size = mark < start.size() ? mark : end;
    if (survivors.empty() || size + mac_line_size > start.size()) return nullptr;
    std::string header(start.substr(0, size));
    source.skip(size + mac_line_size);
    return std::make_unique<Reader>(source, std::move(survivors), std::move(header));
}

std::unique_ptr<FileWriter> write_file(const RecipientList& recipients, Format spelling,
                                       Rules rules, Sink& out, Rng& rng) {
    const auto key = rng.draw<FileKey>();
    const Stanzas stanzas = recipients.wrap_for_age(key, rules, rng);
    std::string header(version_line);
    for (const Stanza& stanza : stanzas) header += stanza.text();
    if (stanzas.size() > most_recipients) throw too_many_recipients();
    if (header.size() > most_header_bytes) throw header_too_large();
    return std::make_unique<Writer>(key, header, spelling, out, rng);
}

} // namespace pkx::age
