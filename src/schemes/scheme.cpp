#include "schemes/scheme.hpp"

#include "core/topic.hpp"

namespace pkx {
namespace {

Error unfit(const Scheme& scheme, Use use) {
    const std::string verb(name_of(use));
    return {Fault::usage, "a key of scheme " + scheme.name() + " cannot be used to " + verb,
            "use a key whose scheme has '" + verb + "' among its uses", Topic::schemes};
}

} // namespace

std::unique_ptr<RawEncapsulator> Scheme::encapsulator(ByteView /*public_key*/) const {
    throw unfit(*this, Use::encrypt);
}

std::unique_ptr<RawDecapsulator> Scheme::decapsulator(ByteView /*secret_key*/) const {
    throw unfit(*this, Use::encrypt);
}

std::unique_ptr<RawSigner> Scheme::signer(ByteView /*secret_key*/) const {
    throw unfit(*this, Use::sign);
}

std::unique_ptr<RawVerifier> Scheme::verifier(ByteView /*public_key*/) const {
    throw unfit(*this, Use::sign);
}

void Scheme::require(Use use) const {
    if (!info_.serves(use)) throw unfit(*this, use);
}

std::string_view name_of(Tier tier) {
    constexpr std::array names{"weak", "experimental", "recommended"};
    return names.at(static_cast<std::size_t>(tier));
}

std::string_view name_of(Use use) {
    constexpr std::array names{"encrypt", "sign", "calc", "tally", "agree"};
    return names.at(static_cast<std::size_t>(use));
}

} // namespace pkx
