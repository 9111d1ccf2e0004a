// Nothing is kept from one run to the next: not the key's checksum or its validation, and no table
// of the key's or of its group's.
#include "cli/bench/cases.hpp"

#include "schemes/registry.hpp"
#include "stream/key_wrap.hpp"

namespace pkx::cli {
namespace {

struct StanzaState {
    explicit StanzaState(const Scheme& timed) : scheme(timed) { wrap(); }

    void wrap() {
        const std::unique_ptr<Scheme> cold = fresh_copy_of(scheme);
        const Encapsulator recipient(PublicKey(*cold, Buffer(keys.public_key.bytes())));
        header.stanzas = {make_stanza(recipient, sent, rng)};
    }
    void unwrap() {
        const std::unique_ptr<Scheme> cold = fresh_copy_of(scheme);
        const SecretKey key(*cold, to_secret_bytes(keys.secret_key.bytes()),
                            keys.secret_key.fingerprint());
        received = unwrap_file_key(header, Decapsulator(key));
    }

    [[nodiscard]] bool agrees() const {
        // This key protects nothing.
        return received && std::ranges::equal(received->view(), sent.view());
    }
    bool round_trips() {
        unwrap();
        return agrees();
    }

    const Scheme& scheme;
    const KeyPair& keys = bench_keys(scheme);
    Rng rng = Rng::system();
    FileKey sent = rng.draw<FileKey>();
    Header header;
    std::optional<FileKey> received;
};

} // namespace

std::vector<Case> stanza_cases(const Scheme& scheme) {
    const SchemeInfo& info = scheme.info();
    if (!info.serves(Use::encrypt)) return {};
    const auto timing = [&](const char* op, auto run, auto check) {
        return Case{subject_of(info, op, stanza_size(info)), [=, &scheme] {
                        Trial trial = trial_on(std::make_shared<StanzaState>(scheme), run, check);
                        trial.is_cold = true;
                        return trial;
                    }};
    };
    return {timing("wrap", &StanzaState::wrap, &StanzaState::round_trips),
            timing("unwrap", &StanzaState::unwrap, &StanzaState::agrees)};
}

} // namespace pkx::cli
