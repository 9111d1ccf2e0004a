#include "containers/pkx_wreck.hpp"

#include "containers/pkx_reader.hpp"
#include "formats/frame.hpp"
#include "formats/types/types.hpp"
#include "stream/key_wrap.hpp"

namespace pkx {
namespace {

/// How far past the last stanza that survives the payload is looked for.
constexpr std::size_t search_distance = 64 * KiB;
constexpr std::size_t length_size = sizeof(std::uint32_t);
/// The checksum, and the payload's salt and commitment.
constexpr std::size_t seam_size = sizeof(Digest) + cobblestone::prefix_size;

/// What the start of the frame claims, as far as that is possible.
struct Claimed {
    explicit Claimed(ByteView bytes) {
        try {
            ByteReader frame(bytes, "the header");
            frame.raw(frame_magic.size() + 2); // the version and the type
            const std::string_view name = frame.text();
            if (name.size() > most_scheme_name_bytes) return;
            scheme = name;
            const std::size_t size = frame.u32();
            from_body = bytes.last(frame.remaining());
            body = frame.raw(size);
            checksum_offset = bytes.size() - frame.remaining();
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): the rest stays unknown
        }
    }

    std::string_view scheme;
    ByteView from_body;
    ByteView body;
    std::optional<std::size_t> checksum_offset;
};

/// Whether a length and then a scheme's name could start here.
bool could_start_stanza(ByteView bytes) {
    if (bytes.size() < length_size) return false;
    const std::size_t size =
        std::bit_cast<std::uint32_t>(std::array{bytes[0], bytes[1], bytes[2], bytes[3]});
    return size != 0 && size <= std::min(most_scheme_name_bytes, bytes.size() - length_size) &&
           std::ranges::all_of(bytes.subspan(length_size, size),
                               [](std::uint8_t letter) { return letter > ' ' && letter <= '~'; });
}

struct Survivors {
    explicit Survivors(ByteView bytes) {
        std::size_t tries = 0;
        for (std::size_t at = 0; at < bytes.size() && tries < 2 * most_recipients; ++at) {
            const ByteView rest =
                bytes.subspan(at, std::min(longest_salvaged_stanza, bytes.size() - at));
            if (!could_start_stanza(rest)) continue;
            ++tries;
            try {
                ByteReader reader(rest, "a stanza");
                Stanza stanza{std::string(reader.text()), read_wraps(reader)};
                require_wraps(stanza, std::max<std::size_t>(1, stanza.wraps.size()));
                if (header.stanzas.empty()) begin = at;
                header.stanzas.push_back(std::move(stanza));
                end = at + rest.size() - reader.remaining();
            } catch (const Error&) { // NOLINT(bugprone-empty-catch): it was none, or is lost
            }
        }
    }

    Header header;
    std::size_t begin = 0;
    std::size_t end = 0;
};

class Wreck final : public PkxReader {
public:
    /// `bytes` are peeked from `source`.
    Wreck(PeekSource& source, ByteView bytes, const Claimed& claimed, const Survivors& survivors)
        : PkxReader(head_of(bytes, claimed, survivors), {}), source_(source), bytes_(bytes),
          claimed_(claimed), search_from_(survivors.end) {
        if (auto named = PayloadKind::named(claimed.scheme)) kinds_.push_back(std::move(*named));
        for (const char* usual : {"", "xwing", "ed25519"}) kinds_.push_back({usual});
        forgive_header();
        report_damage(damaged("the header is damaged"));
    }

    [[nodiscard]] FileFormat format() const override { return {}; }
    [[nodiscard]] std::uint64_t payload_offset() const override { return payload_offset_; }
    [[nodiscard]] std::unique_ptr<FileWriter>
    begin_revision(const Signatory* /*sender*/, Sink& /*out*/, Rng& /*rng*/) const override {
        throw damaged("the header is damaged");
    }

private:
    static Head head_of(ByteView bytes, const Claimed& claimed, const Survivors& survivors) {
        auto custody =
            Custody::recover(survivors.header, bytes.first(survivors.begin), claimed.from_body);
        return custody ? Head(std::move(*custody)) : survivors.header;
    }

    /// The payload's commitment tells which checksum is right, where it stands, and what follows.
    [[nodiscard]] std::unique_ptr<PayloadReader> open_payload(ByteView file_key) override {
        if (const auto at = claimed_.checksum_offset) {
            const auto type = custody() != nullptr ? threshold_ciphertext_type : ciphertext_type;
            const Digest recomputed = object_digest(type, claimed_.scheme, claimed_.body);
            for (const auto& checksum : {std::optional(recomputed), std::optional<Digest>()}) {
                if (auto payload = try_seam(file_key, *at, checksum)) return payload;
            }
        }
        for (std::size_t at = search_from_; at < search_from_ + search_distance; ++at) {
            if (auto payload = try_seam(file_key, at, std::nullopt)) return payload;
        }
        throw damaged("the header is damaged past repair: a key's stanza survives, but not the "
                      "checksum and the salt that follow the stanzas");
    }

    /// With the checksum that stands at `at`, unless another is given.
    std::unique_ptr<PayloadReader> try_seam(ByteView file_key, std::size_t at,
                                            const std::optional<Digest>& given) {
        if (at + seam_size > bytes_.size()) return nullptr;
        ByteReader seam(bytes_.subspan(at, seam_size), "the header");
        const Digest checksum = given.value_or(seam.array<sizeof(Digest)>());
        const ByteView prefix = seam.rest();
        const FileKey key(file_key.first<FileKey::size>());
        for (const PayloadKind& kind : kinds_) {
            const ByteView salt = prefix.first(cobblestone::salt_size);
            if (!cobblestone::Cipher(key, salt, kind.context(checksum)).matches(prefix)) continue;
            payload_offset_ = at + sizeof(Digest);
            source_.skip(payload_offset_);
            return read_payload(file_key, kind, checksum, source_);
        }
        return nullptr;
    }

    PeekSource& source_;
    ByteView bytes_;
    Claimed claimed_;
    std::size_t search_from_;
    std::vector<PayloadKind> kinds_;
    std::uint64_t payload_offset_ = 0;
};

} // namespace

std::unique_ptr<FileReader> read_pkx_wreck(PeekSource& source) {
    const ByteView bytes = bytes_of(source.peek(most_header_bytes + 2 * search_distance));
    const Survivors survivors(bytes);
    if (survivors.header.stanzas.empty()) return nullptr;
    return std::make_unique<Wreck>(source, bytes, Claimed(bytes), survivors);
}

} // namespace pkx
