#include "containers/container.hpp"

#include <atomic>

namespace pkx {
namespace {

/// One identity's share of the progress, of which it may report any part itself.
class Share final : public Progress {
public:
    Share(Progress& whole, std::uint64_t size) : whole_(whole), left_(size) {}

    void advance(std::uint64_t units) override {
        left_ -= units;
        whole_.advance(units);
    }
    void complete() { advance(left_); }

private:
    Progress& whole_;
    std::atomic<std::uint64_t> left_;
};

} // namespace

const Identity* FileReader::unlock(std::span<const std::unique_ptr<Identity>> identities,
                                   Progress& progress) {
    const std::size_t stanzas = stanza_kinds().size();
    progress.expect(identities.size() * stanzas);
    std::exception_ptr failure;
    for (const bool asking : {false, true}) {
        for (const auto& identity : identities) {
            if (identity->may_ask() != asking) continue;
            Share share(progress, stanzas);
            std::optional<SecretBytes> key;
            try {
                key = unwrap(*identity, share);
            } catch (const Error&) {
                if (!failure) failure = std::current_exception();
            }
            share.complete();
            if (!key) continue;
            file_key_ = std::move(*key);
            payload_ = std::make_unique<PayloadReader>(open_payload(file_key_));
            return identity.get();
        }
    }
    if (failure) std::rethrow_exception(failure);
    return nullptr;
}

} // namespace pkx
