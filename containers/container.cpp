#include "containers/container.hpp"

#include <atomic>

namespace pkx {
namespace {

/// One identity's portion of the progress, of which it may report any part itself.
class Portion final : public Progress {
public:
    Portion(Progress& whole, std::uint64_t size) : whole_(whole), left_(size) {}

    void advance(std::uint64_t units) override {
        // A forgiven header's stanzas may be tried more than once.
        std::uint64_t left = left_;
        while (!left_.compare_exchange_weak(left, left - std::min(left, units))) continue;
        whole_.advance(std::min(left, units));
    }
    void complete() { advance(left_); }

private:
    Progress& whole_;
    std::atomic<std::uint64_t> left_;
};

} // namespace

const Identity* find_identity(std::span<const std::unique_ptr<Identity>> identities,
                              std::size_t stanzas, Progress& progress,
                              const std::function<bool(const Identity&, Progress&)>& opens) {
    progress.expect(identities.size() * stanzas);
    std::exception_ptr failure;
    for (const bool asking : {false, true}) {
        for (const auto& identity : identities) {
            if (identity->may_ask() != asking) continue;
            Portion portion(progress, stanzas);
            try {
                if (opens(*identity, portion)) return identity.get();
            } catch (const Error&) {
                if (!failure) failure = std::current_exception();
            }
            portion.complete();
        }
    }
    if (failure) std::rethrow_exception(failure);
    return nullptr;
}

const Identity* FileReader::unlock(std::span<const std::unique_ptr<Identity>> identities,
                                   Progress& progress) {
    const auto opens = [&](const Identity& identity, Progress& portion) {
        std::optional<SecretBytes> key = unwrap(identity, portion);
        if (key) file_key_ = std::move(*key);
        return key.has_value();
    };
    const Identity* const opener =
        find_identity(identities, stanza_kinds().size(), progress, opens);
    if (opener != nullptr) payload_ = open_payload(file_key_);
    return opener;
}

void FileReader::report_damage(const Error& damage) {
    if (!forgives_header_) throw Error(damage);
    has_damaged_header_ = true;
}

} // namespace pkx
