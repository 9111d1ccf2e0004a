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

Digest id_of(std::uint32_t threshold, ByteView stanzas) {
    return Hash("threshold-file").add(threshold).add(stanzas).digest();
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

    const Digest id = id_of(threshold, header.encode());
    ByteWriter body;
    body.u32(threshold).raw(id).count(holders.size());
    for (std::size_t i = 0; i < holders.size(); ++i) {
        body.u32(holders[i]).raw(tag_of(id, holders[i], shares[i]));
    }
    if (body.raw(header.encode()).view().size() > most_header_bytes) throw header_too_large();
    return {key_from(polynomial[0]), body.take()};
}

Custody::Custody(ByteReader& body, std::optional<std::size_t> count)
    : threshold_(body.u32()), id_(body.array<sizeof(Digest)>()), recomputed_id_(id_) {
    const std::size_t claims = count.value_or(body.u32());
    if (claims > most_recipients) throw too_many_recipients();
    while (claims_.size() < claims) claims_.push_back({body.u32(), body.array<sizeof(Digest)>()});
}

bool Custody::is_possible() const {
    return threshold_ >= 2 && threshold_ <= holders();
}

Custody Custody::decode(ByteView body) {
    ByteReader reader(body, "the header");
    Custody custody(reader);
    custody.header_ = Header::decode(reader.rest());
    if (!custody.is_possible() || std::ranges::count(custody.claims_, 0U, &Claim::holder) != 0) {
        throw damaged("the header's threshold does not fit its holders");
    }
    if (custody.claims_.size() != custody.header_.stanzas.size() ||
        custody.id_ != id_of(custody.threshold_, custody.header_.encode())) {
        throw damaged("the header is altered: its ID is not that of its stanzas");
    }
    return custody;
}

std::optional<Custody> Custody::recover(const Header& survivors, ByteView before,
                                        ByteView claimed_body) {
    const SecretBytes stanzas = survivors.encode();
    // If all of them survive, they show where the rest lies, and the ID shows the threshold.
    const std::size_t count = survivors.stanzas.size();
    const std::size_t size = (1 + count) * sizeof(Claim) + 2 * sizeof(std::uint32_t);
    if (size <= before.size() && count <= most_recipients) {
        ByteReader reader(before.last(size), "the header");
        Custody custody(reader, count);
        custody.header_ = survivors;
        for (custody.threshold_ = 2; custody.threshold_ <= count; ++custody.threshold_) {
            if (custody.id_ == id_of(custody.threshold_, stanzas)) return custody;
        }
    }
    try {
        ByteReader reader(claimed_body, "the header");
        Custody custody(reader);
        custody.header_ = survivors;
        custody.recomputed_id_ = id_of(custody.threshold_, stanzas);
        return custody.is_possible() ? std::optional(std::move(custody)) : std::nullopt;
    } catch (const Error&) {
        return std::nullopt;
    }
}

std::size_t Custody::holders() const {
    std::set<std::uint32_t> distinct;
    for (const Claim& claim : claims_) distinct.insert(claim.holder);
    return distinct.size();
}

std::optional<std::uint32_t> Custody::holder_of(const FileKey& value) const {
    const auto holder = holder_under(id_, value);
    return holder ? holder : holder_under(recomputed_id_, value);
}

std::optional<std::uint32_t> Custody::holder_under(const Digest& id, const FileKey& value) const {
    for (const Claim& claim : claims_) {
        // The tag is stored in the clear, and which holder takes part is no secret.
        if (ct::declassify(ct::equal(claim.tag, tag_of(id, claim.holder, value)))) {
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
    for (std::size_t found = 0; gathered_.size() < wanted; ++found) {
        // An identity may be a file of several keys, and each holds one share at most.
        if (found != 0 && found >= identity.recipients().size()) return false;
        std::optional<FileKey> value = identity.unwrap_pkx(unopened(), progress);
        if (!value) return false;
        const auto holder = holder_of(*value);
        if (!holder) throw damaged("the header is altered: it does not vouch for a key's share");
        if (has_share_of(*holder)) return false;
        if (!holder_under(id_, *value)) std::swap(id_, recomputed_id_);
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

Error has_no_shares() {
    return {Fault::usage, "it has no threshold, so it has no shares",
            "any one recipient's key opens it, and can rekey it for someone else"};
}

} // namespace pkx
