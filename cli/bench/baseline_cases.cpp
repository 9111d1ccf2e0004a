// Each baseline is timed as its library's own benchmark does it: on loaded keys and prepared
// contexts. Diffie-Hellman's decap is one agreement; its encap adds making the ephemeral key. wrap
// and unwrap also import the key, from its numbers, which is the quickest way that OpenSSL has.
#include "cli/bench/cases.hpp"

#include "core/error.hpp"
#include "core/libcrypto.hpp"

#include <gmpxx.h>

namespace pkx::cli {
namespace {

using Key = std::shared_ptr<EVP_PKEY>;
using Context = std::shared_ptr<EVP_PKEY_CTX>;

/// Every call of libcrypto's comes through here.
void require(bool success) {
    note_running(Implementation::openssl);
    if (!success) {
        throw Error(Fault::system, "libcrypto could not run a baseline",
                    "check that OpenSSL is installed correctly");
    }
}

Context context_for(const Key& key) {
    Context context(EVP_PKEY_CTX_new_from_pkey(nullptr, key.get(), nullptr), EVP_PKEY_CTX_free);
    require(context != nullptr);
    return context;
}

struct Algorithm {
    enum class Kind { transport, agreement, signature };

    std::string scheme;
    const char* name;
    Kind kind;
    Strength strength;
    int rsa_bits = 0;
    std::string group;

    [[nodiscard]] Context generator() const {
        return {EVP_PKEY_CTX_new_from_name(nullptr, name, nullptr), EVP_PKEY_CTX_free};
    }

    [[nodiscard]] Key generate() const {
        const Context context = generator();
        require(context != nullptr && EVP_PKEY_keygen_init(context.get()) > 0);
        if (rsa_bits != 0) require(EVP_PKEY_CTX_set_rsa_keygen_bits(context.get(), rsa_bits) > 0);
        if (!group.empty()) require(EVP_PKEY_CTX_set_group_name(context.get(), group.c_str()) > 0);
        EVP_PKEY* key = nullptr;
        require(EVP_PKEY_generate(context.get(), &key) > 0);
        return {key, EVP_PKEY_free};
    }
};

/// A key as it is stored: `part` is EVP_PKEY_PUBLIC_KEY or EVP_PKEY_KEYPAIR.
class StoredKey {
public:
    StoredKey(Algorithm algorithm, const Key& key, int part)
        : algorithm_(std::move(algorithm)), part_(part) {
        OSSL_PARAM* numbers = nullptr;
        require(EVP_PKEY_todata(key.get(), part, &numbers) > 0);
        numbers_.reset(numbers, OSSL_PARAM_free);
    }

    [[nodiscard]] Key load() const {
        const Context context = algorithm_.generator();
        EVP_PKEY* key = nullptr;
        require(context != nullptr && EVP_PKEY_fromdata_init(context.get()) > 0 &&
                EVP_PKEY_fromdata(context.get(), &key, part_, numbers_.get()) > 0);
        return {key, EVP_PKEY_free};
    }

private:
    Algorithm algorithm_;
    int part_;
    std::shared_ptr<OSSL_PARAM> numbers_;
};

/// Sending and receiving under one key. Each step is prepared first, and may then run many times.
class Conversation {
public:
    using Step = std::function<void()>;

    Conversation(Algorithm algorithm, Key key)
        : algorithm_(std::move(algorithm)), key_(std::move(key)) {
        sending_to(key_)();
    }

    [[nodiscard]] Step sending_to(const Key& key) {
        if (algorithm_.kind == Algorithm::Kind::signature) return signing(key);
        if (algorithm_.kind == Algorithm::Kind::agreement) {
            return [this, key] {
                ephemeral_ = algorithm_.generate();
                deriving(ephemeral_, key, sent_)();
            };
        }
        return [this, context = transport(key, EVP_PKEY_encapsulate_init)] {
            std::size_t size = wire_size_ = wire_.size();
            require(EVP_PKEY_encapsulate(context.get(), wire_.data(), &wire_size_, sent_.data(),
                                         &size) > 0);
        };
    }

    /// Of what was last sent.
    [[nodiscard]] Step receiving_with(const Key& key) {
        if (algorithm_.kind == Algorithm::Kind::signature) return verifying(key);
        if (algorithm_.kind == Algorithm::Kind::agreement) {
            return deriving(key, ephemeral_, received_);
        }
        return [this, context = transport(key, EVP_PKEY_decapsulate_init)] {
            std::size_t size = received_.size();
            require(EVP_PKEY_decapsulate(context.get(), received_.data(), &size, wire_.data(),
                                         wire_size_) > 0);
        };
    }

    [[nodiscard]] bool agrees() const {
        return algorithm_.kind == Algorithm::Kind::signature ? is_verified_ : sent_ == received_;
    }
    bool round_trips() {
        receiving_with(key_)();
        return agrees();
    }

private:
    static constexpr std::size_t room = 2048;
    static constexpr std::size_t signed_bytes = 32;
    using DigestContext = std::shared_ptr<EVP_MD_CTX>;

    [[nodiscard]] Context transport(const Key& key,
                                    int (*start)(EVP_PKEY_CTX*, const OSSL_PARAM*)) const {
        Context context = context_for(key);
        require(start(context.get(), nullptr) > 0);
        if (algorithm_.rsa_bits != 0) require(EVP_PKEY_CTX_set_kem_op(context.get(), "RSASVE") > 0);
        return context;
    }

    static Step deriving(const Key& own, const Key& peer, Bytes& out) {
        const Context context = context_for(own);
        require(EVP_PKEY_derive_init(context.get()) > 0 &&
                EVP_PKEY_derive_set_peer_ex(context.get(), peer.get(), 0) > 0);
        return [context, &out] {
            std::size_t size = out.size();
            std::ranges::fill(out, 0);
            require(EVP_PKEY_derive(context.get(), out.data(), &size) > 0);
        };
    }

    Step signing(const Key& key) {
        return [this, key, context = DigestContext(EVP_MD_CTX_new(), EVP_MD_CTX_free)] {
            wire_size_ = wire_.size();
            require(EVP_MD_CTX_reset(context.get()) > 0 &&
                    EVP_DigestSignInit(context.get(), nullptr, nullptr, nullptr, key.get()) > 0 &&
                    EVP_DigestSign(context.get(), wire_.data(), &wire_size_, sent_.data(),
                                   signed_bytes) > 0);
        };
    }

    Step verifying(const Key& key) {
        return [this, key, context = DigestContext(EVP_MD_CTX_new(), EVP_MD_CTX_free)] {
            require(EVP_MD_CTX_reset(context.get()) > 0 &&
                    EVP_DigestVerifyInit(context.get(), nullptr, nullptr, nullptr, key.get()) > 0);
            is_verified_ = EVP_DigestVerify(context.get(), wire_.data(), wire_size_, sent_.data(),
                                            signed_bytes) == 1;
        };
    }

    Algorithm algorithm_;
    Key key_;
    Key ephemeral_;
    Bytes sent_ = Bytes(room);
    Bytes received_ = Bytes(room);
    Bytes wire_ = Bytes(room);
    std::size_t wire_size_ = 0;
    bool is_verified_ = false;
};

/// It adds none if this libcrypto lacks the algorithm.
void add_cases(const Algorithm& algorithm, std::vector<Case>& cases) {
    if (!algorithm.generator()) return;
    using Talk = std::shared_ptr<Conversation>;
    auto key = std::make_shared<Key>();
    const auto add = [&](const char* op, std::function<Trial()> prepare) {
        cases.push_back({{.scheme = algorithm.scheme,
                          .op = op,
                          .strength = algorithm.strength,
                          .is_baseline = true},
                         std::move(prepare)});
    };
    const auto talk = [=] {
        if (!*key) *key = algorithm.generate();
        return std::make_shared<Conversation>(algorithm, *key);
    };
    add("keygen", [=]() -> Trial {
        return {[=] { *key = algorithm.generate(); }, [=] { return talk()->round_trips(); }};
    });
    const bool signs = algorithm.kind == Algorithm::Kind::signature;
    add(signs ? "sign" : "encap", [=]() -> Trial {
        const Talk state = talk();
        return {state->sending_to(*key), [=] { return state->round_trips(); }};
    });
    add(signs ? "verify" : "decap", [=]() -> Trial {
        const Talk state = talk();
        return {state->receiving_with(*key), [=] { return state->agrees(); }};
    });
    if (signs) return;
    add("wrap", [=]() -> Trial {
        const Talk state = talk();
        const StoredKey stored(algorithm, *key, EVP_PKEY_PUBLIC_KEY);
        return {.run = [=] { state->sending_to(stored.load())(); },
                .check = [=] { return state->round_trips(); },
                .is_cold = true};
    });
    add("unwrap", [=]() -> Trial {
        const Talk state = talk();
        const StoredKey stored(algorithm, *key, EVP_PKEY_KEYPAIR);
        return {.run = [=] { state->receiving_with(stored.load())(); },
                .check = [=] { return state->agrees(); },
                .is_cold = true};
    });
}

/// With a full-length base and exponent, and checked against GMP's other exponentiation.
Trial powm_trial(unsigned bits) {
    gmp_randclass random(gmp_randinit_default);
    const mpz_class modulus = random.get_z_bits(bits) | (mpz_class(1) << (bits - 1)) | 1;
    const mpz_class base = random.get_z_range(modulus);
    const mpz_class exponent = random.get_z_bits(bits - 1) | (mpz_class(1) << (bits - 2));
    mpz_class expected;
    mpz_powm_sec(expected.get_mpz_t(), base.get_mpz_t(), exponent.get_mpz_t(), modulus.get_mpz_t());
    auto result = std::make_shared<mpz_class>();
    return {[=] {
                note_running(Implementation::gmp);
                mpz_powm(result->get_mpz_t(), base.get_mpz_t(), exponent.get_mpz_t(),
                         modulus.get_mpz_t());
            },
            [=] { return *result == expected; }};
}

/// Moduli are rated as pkx rates its own, ML-KEM by its category, and the hybrid as xwing is.
std::vector<Case> make_baseline_cases() {
    using Kind = Algorithm::Kind;
    std::vector<Case> cases;
    add_cases({"openssl-x25519", "X25519", Kind::agreement, {128}}, cases);
    add_cases({"openssl-ed25519", "ED25519", Kind::signature, {128}}, cases);
    add_cases({"openssl-ml-kem:512", "ML-KEM-512", Kind::transport, {128, true}}, cases);
    add_cases({"openssl-ml-kem:768", "ML-KEM-768", Kind::transport, {192, true}}, cases);
    add_cases({"openssl-hybrid:768", "X25519MLKEM768", Kind::transport, {128, true}}, cases);
    for (const auto& [bits, strength] :
         {std::pair(1024, 80U), {2048, 112U}, {3072, 128U}, {4096, 150U}}) {
        const std::string size = std::to_string(bits);
        add_cases({"openssl-rsa:" + size, "RSA", Kind::transport, {strength}, bits}, cases);
        if (bits == 1024) continue;
        add_cases({"openssl-ffdh:" + size, "DH", Kind::agreement, {strength}, 0, "ffdhe" + size},
                  cases);
    }
    for (const unsigned bits : {512, 1024, 2048, 3072, 4096}) {
        cases.push_back(
            {{.scheme = "gmp-powm:" + std::to_string(bits), .op = "exp", .is_baseline = true},
             [=] { return powm_trial(bits); }});
    }
    return cases;
}

} // namespace

const std::vector<Case>& baseline_cases() {
    static const std::vector<Case> cases = make_baseline_cases();
    return cases;
}

} // namespace pkx::cli
