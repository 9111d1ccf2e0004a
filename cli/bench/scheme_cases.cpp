#include "cli/bench/cases.hpp"

#include "core/scoped_settings.hpp"
#include "schemes/kem.hpp"
#include "schemes/registry.hpp"
#include "schemes/signature.hpp"
#include "stream/cobblestone.hpp"

#include <map>

namespace pkx::cli {
namespace {

std::map<const Scheme*, KeyPair> made_keys;

bool same(ByteView a, ByteView b) {
    return std::ranges::equal(a, b); // these keys protect nothing
}

struct KemState {
    explicit KemState(const KeyPair& keys) : sender(keys.public_key), receiver(keys.secret_key) {}

    void encapsulate() { sent = sender.encapsulate(rng); }
    void decapsulate() { received = receiver.decapsulate(sent.ciphertext); }
    [[nodiscard]] bool agrees() const { return same(sent.key.view(), received.view()); }
    bool round_trips() {
        decapsulate();
        return agrees();
    }

    Encapsulator sender;
    Decapsulator receiver;
    Rng rng = Rng::system();
    Encapsulation sent = sender.encapsulate(rng);
    SharedKey received;
};

struct SignatureState {
    explicit SignatureState(const KeyPair& keys)
        : signer(keys.secret_key), verifier(keys.public_key) {}

    void sign() { signature = signer.sign(message, rng); }
    bool verify() { return valid = verifier.verify(message, signature); }

    Signer signer;
    Verifier verifier;
    Rng rng = Rng::system();
    Digest message{};
    Bytes signature = signer.sign(message, rng);
    bool valid = false;
};

bool works(const KeyPair& keys) {
    const SchemeInfo& info = keys.public_key.scheme().info();
    if (info.ciphertext_bytes != 0) return KemState(keys).round_trips();
    if (info.serves(Use::sign)) return SignatureState(keys).verify();
    return keys.secret_key.public_key().fingerprint() == keys.public_key.fingerprint();
}

Trial keygen_trial(const Scheme& scheme) {
    auto rng = std::make_shared<Rng>(Rng::system());
    auto keys = std::make_shared<std::optional<KeyPair>>();
    return {[=, &scheme] { *keys = generate_keys(scheme, *rng); },
            [=] {
                const bool right = works(keys->value());
                offer_bench_keys(std::move(**keys)); // some take seconds to make
                return right;
            }};
}

template <class State, class Run, class Check>
std::function<Trial()> keyed(const Scheme& scheme, Run run, Check check) {
    return
        [=, &scheme] { return trial_on(std::make_shared<State>(bench_keys(scheme)), run, check); };
}

/// Overwrites memory that is already there, so that no allocation is timed.
struct ReusedSink final : Sink {
    explicit ReusedSink(std::size_t size) : bytes(size) {}
    void write(ByteView more) override {
        copy_bytes(more, MutableByteView(bytes).subspan(used));
        used += more.size();
    }

    Bytes bytes;
    std::size_t used = 0;
};

struct PayloadState {
    explicit PayloadState(std::size_t size)
        : message(size), sealed(cobblestone::payload_size(size)), opened(size) {
        rng.fill(message);
        encrypt();
    }

    void encrypt() {
        MemorySource source(message);
        sealed.used = 0;
        encrypt_payload(*cobblestone::begin(key, {}, rng, sealed), source, sealed);
    }
    void decrypt() {
        MemorySource source(sealed.bytes);
        opened.used = 0;
        PayloadReader(cobblestone::resume(key, {}, source, 0), source, 0).decrypt(opened);
    }
    [[nodiscard]] bool agrees() const {
        return opened.used == message.size() && opened.bytes == message;
    }
    bool round_trips() {
        decrypt();
        return agrees();
    }

    Rng rng = Rng::system();
    FileKey key = rng.draw<FileKey>();
    Bytes message;
    ReusedSink sealed;
    ReusedSink opened;
};

} // namespace

Entry Case::entry(Setting setting) const {
    const ScopedSettings scope(setting.backend, setting.threads);
    Entry made{subject, prepare()};
    made.subject.setting = setting;
    return made;
}

void offer_bench_keys(KeyPair keys) {
    const Scheme* scheme = &keys.public_key.scheme();
    made_keys.try_emplace(scheme, std::move(keys));
}

const KeyPair& bench_keys(const Scheme& scheme) {
    if (!made_keys.contains(&scheme)) {
        Rng rng = Rng::system();
        offer_bench_keys(generate_keys(scheme, rng));
    }
    return made_keys.at(&scheme);
}

std::vector<Case> scheme_cases(const Scheme& scheme) {
    const SchemeInfo& info = scheme.info();
    std::vector<Case> cases;
    const auto add = [&](const char* op, std::size_t size, std::function<Trial()> prepare) {
        cases.push_back({subject_of(info, op, size), std::move(prepare)});
    };
    add("keygen", info.ciphertext_bytes, [&scheme] { return keygen_trial(scheme); });
    if (info.ciphertext_bytes != 0) {
        add("encap", info.ciphertext_bytes,
            keyed<KemState>(scheme, &KemState::encapsulate, &KemState::round_trips));
        add("decap", info.ciphertext_bytes,
            keyed<KemState>(scheme, &KemState::decapsulate, &KemState::agrees));
    }
    std::ranges::move(stanza_cases(scheme), std::back_inserter(cases));
    if (info.serves(Use::sign)) {
        add("sign", info.signature_bytes,
            keyed<SignatureState>(scheme, &SignatureState::sign, &SignatureState::verify));
        add("verify", info.signature_bytes,
            keyed<SignatureState>(scheme, &SignatureState::verify, &SignatureState::valid));
    }
    std::ranges::move(torus_cases(scheme), std::back_inserter(cases));
    return cases;
}

std::vector<Case> payload_cases(std::size_t message_bytes) {
    const auto subject = [&](const char* op) {
        return Subject{std::string(cobblestone::scheme_name), op, message_bytes, 0,
                       cobblestone::payload_size(message_bytes)};
    };
    // The settings of a sweep share one message, which may be large.
    const auto state = [=, in_use = std::make_shared<std::weak_ptr<PayloadState>>()] {
        std::shared_ptr<PayloadState> shared = in_use->lock();
        if (!shared) *in_use = shared = std::make_shared<PayloadState>(message_bytes);
        return shared;
    };
    return {{subject("encrypt"),
             [=] { return trial_on(state(), &PayloadState::encrypt, &PayloadState::round_trips); }},
            {subject("decrypt"),
             [=] { return trial_on(state(), &PayloadState::decrypt, &PayloadState::agrees); }}};
}

Entry entry_of(const std::string& scheme, std::string_view op, Setting setting) {
    std::vector<Case> cases = baseline_cases();
    const auto is_wanted = [&](const Case& each) {
        return each.subject.scheme == scheme && each.subject.op == op;
    };
    if (std::ranges::none_of(cases, is_wanted)) cases = scheme_cases(find_scheme(scheme));
    const auto found = std::ranges::find_if(cases, is_wanted);
    if (found == cases.end()) throw std::invalid_argument(scheme + " has no " + std::string(op));
    return found->entry(setting);
}

} // namespace pkx::cli
