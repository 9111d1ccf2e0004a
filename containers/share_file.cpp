#include "containers/share_file.hpp"

#include "formats/envelope.hpp"
#include "formats/types/types.hpp"

namespace pkx {
namespace {

constexpr std::string_view share_scheme = "shamir";

class ShareIdentity final : public Identity {
public:
    explicit ShareIdentity(FileKey value) : value_(std::move(value)) {}

    [[nodiscard]] std::optional<FileKey> unwrap_pkx(const Header& /*header*/,
                                                    Progress& /*progress*/) const override {
        return FileKey(value_.view());
    }
    [[nodiscard]] std::optional<age::FileKey> unwrap_age(const age::Stanzas& /*stanzas*/,
                                                         Progress& /*progress*/) const override {
        return std::nullopt;
    }
    [[nodiscard]] Recipients recipients() const override { return {}; }

private:
    FileKey value_;
};

} // namespace

void write_share(const Custody& custody, const Share& share, Sink& out) {
    ByteWriter body;
    body.raw(custody.id()).u32(share.holder).raw(share.value.view());
    write_object(out, Format::binary, {share_type, share_scheme, body.view()});
}

std::unique_ptr<Identity> read_share(const Custody& custody, Source& source) {
    const EnvelopeReader reader(source, {share_type});
    ByteReader body(reader.object().body, "the share");
    const Digest id = body.array<sizeof(Digest)>();
    const std::uint32_t holder = body.u32();
    FileKey value(body.raw(FileKey::size).first<FileKey::size>());
    body.finish();
    if (!custody.has_id(id)) {
        throw Error(Fault::bad_input, "it is a share of another file",
                    "ask its holder for a share of this one");
    }
    if (reader.object().scheme != share_scheme || custody.holder_of(value) != holder) {
        throw Error(Fault::bad_input,
                    "it is a wrong share: the file's header does not vouch for it",
                    "ask whoever sent it for another, or ask another holder");
    }
    return std::make_unique<ShareIdentity>(std::move(value));
}

} // namespace pkx
