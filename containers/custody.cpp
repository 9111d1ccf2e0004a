#include "containers/custody.hpp"

#include "arith/shamir.hpp"
#include "groups/ristretto255.hpp"

namespace pkx {
namespace {

const ScalarField& field() {
    static const Ristretto255 group;
    return group.scalars();
}

FileKey encoded(const Scalar& value) {
    FileKey bytes;
    field().encode(value, bytes.mutable_view());
    return bytes;
}

FileKey key_from(const Scalar& secret) {
    return Hash("threshold-key").add(encoded(secret).view()).key<FileKey>();
}

Digest id_of(std::uint32_t threshold, const Header& header) {
    return Hash("threshold-file").add(threshold).add(header.encode()).digest();
}

/// Only someone who knows a share can make its tag. So a holder cannot be tricked into opening a
/// stanza that was lifted from another file.
Digest tag_of(const Digest& id, std::uint32_t holder, const FileKey& value) {
    return Hash("share-tag").add(id).add(holder).add(value.view()).digest();
}

} // namespace

Custody::Dealt Custody::deal(const RecipientList& recipients, std::uint32_t threshold, Rng& rng) {
    std::vector<Scalar> polynomial;
    while (polynomial.size() < threshold) polynomial.push_back(field().random(rng));
    const std::vector<std::uint32_t> holders = recipients.holders();
    std::vector<FileKey> shares;
    shares.reserve(holders.size());
    for (const std::uint32_t holder : holders) {
        shares.push_back(encoded(share_for(field(), polynomial, holder)));
    }
    const Header header =
        recipients.wrap_for_pkx([&](std::size_t i) -> const FileKey& { return shares[i]; }, rng);

    const Digest id = id_of(threshold, header);
    ByteWriter body;
    body.u32(threshold).raw(id).count(holders.size());
    for (std::size_t i = 0; i < holders.size(); ++i) {
        body.u32(holders[i]).raw(tag_of(id, holders[i], shares[i]));
    }
    if (body.raw(header.encode()).view().size() > most_header_bytes) throw header_too_large();
    return {key_from(polynomial[0]), body.take()};
}

Custody::Custody(ByteReader& body) : threshold_(body.u32()), id_(body.array<sizeof(Digest)>()) {
    const std::size_t count = body.u32();
    if (count > most_recipients) throw too_many_recipients();
    while (claims_.size() < count) claims_.push_back({body.u32(), body.array<sizeof(Digest)>()});
    if (threshold_ < 2 || threshold_ > holders() ||
        std::ranges::count(claims_, 0U, &Claim::holder) != 0) {
        throw damaged("the header's threshold does not fit its holders");
    }
}

Custody Custody::decode(ByteView body) {
    ByteReader reader(body, "the header");
    Custody custody(reader);
    custody.header_ = Header::decode(reader.rest());
    if (custody.claims_.size() != custody.header_.stanzas.size() ||
        custody.id_ != id_of(custody.threshold_, custody.header_)) {
        throw damaged("the header is altered: its ID is not that of its stanzas");
    }
    return custody;
}

Custody Custody::recover(ByteView start, Header survivors) {
    ByteReader reader(start, "the header");
    Custody custody(reader);
    custody.header_ = std::move(survivors);
    return custody;
}

std::size_t Custody::holders() const {
    std::set<std::uint32_t> distinct;
    for (const Claim& claim : claims_) distinct.insert(claim.holder);
    return distinct.size();
}

std::optional<std::uint32_t> Custody::holder_of(const FileKey& value) const {
    for (const Claim& claim : claims_) {
        // The tag is stored in the clear, and which holder takes part is no secret.
        if (ct::declassify(ct::equal(claim.tag, tag_of(id_, claim.holder, value)))) {
            return claim.holder;
        }
    }
    return std::nullopt;
}

bool Custody::has_share_of(std::uint32_t holder) const {
    return std::ranges::count(gathered_, holder, &Share::holder) != 0;
}

Header Custody::unopened() const {
    if (claims_.size() != header_.stanzas.size()) return header_; // some were lost
    Header rest;
    for (std::size_t i = 0; i < claims_.size(); ++i) {
        if (!has_share_of(claims_[i].holder)) rest.stanzas.push_back(header_.stanzas[i]);
    }
    return rest;
}

bool Custody::gather(const Identity& identity, std::size_t wanted, Progress& progress) {
    // One identity may be a file of several keys.
    for (Progress* hearer = &progress; gathered_.size() < wanted; hearer = &Progress::ignored()) {
        std::optional<FileKey> value = identity.unwrap_pkx(unopened(), *hearer);
        if (!value) return false;
        const auto holder = holder_of(*value);
        if (!holder) throw damaged("the header is altered: a key's stanza is from another file");
        if (has_share_of(*holder)) return false;
        gathered_.push_back({*holder, std::move(*value)});
    }
    return true;
}

FileKey Custody::file_key() const {
    std::vector<std::uint32_t> holders(gathered_.size());
    std::ranges::transform(gathered_, holders.begin(), &Share::holder);
    const std::vector<Scalar> weights = share_weights(field(), holders);
    Scalar secret = field().from_u64(0);
    for (std::size_t i = 0; i < weights.size(); ++i) {
        const Scalar share = field().reduce(gathered_[i].value.view());
        secret = field().add(secret, field().multiply(weights[i], share));
    }
    return key_from(secret);
}

} // namespace pkx
