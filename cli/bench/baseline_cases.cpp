// Each baseline is timed as its library's own benchmark does it: on loaded keys and prepared
// contexts. Diffie-Hellman's decap is one agreement; its encap adds making the ephemeral key.
#include "cli/bench/cases.hpp"

#include "core/error.hpp"

#include <gmpxx.h>
#include <openssl/evp.h>
#include <openssl/rsa.h>

namespace pkx::cli {
namespace {

using Key = std::shared_ptr<EVP_PKEY>;
using Context = std::shared_ptr<EVP_PKEY_CTX>;

void require(bool success) {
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

/// A sending and a receiving step under one key, and whether they agree.
struct Exchange {
    std::function<void()> send;
    std::function<void()> receive;
    std::function<bool()> agrees;
};

struct Messages {
    Bytes sent = Bytes(2048);
    Bytes received = Bytes(2048);
    Bytes wire = Bytes(2048);
    std::size_t wire_size = 0;
};

Exchange transport(const Algorithm& algorithm, const Key& key) {
    const Context sender = context_for(key);
    const Context receiver = context_for(key);
    require(EVP_PKEY_encapsulate_init(sender.get(), nullptr) > 0 &&
            EVP_PKEY_decapsulate_init(receiver.get(), nullptr) > 0);
    if (algorithm.rsa_bits != 0) {
        require(EVP_PKEY_CTX_set_kem_op(sender.get(), "RSASVE") > 0 &&
                EVP_PKEY_CTX_set_kem_op(receiver.get(), "RSASVE") > 0);
    }
    auto m = std::make_shared<Messages>();
    return {[=] {
                std::size_t size = m->wire_size = m->wire.size();
                require(EVP_PKEY_encapsulate(sender.get(), m->wire.data(), &m->wire_size,
                                             m->sent.data(), &size) > 0);
            },
            [=] {
                std::size_t size = m->received.size();
                require(EVP_PKEY_decapsulate(receiver.get(), m->received.data(), &size,
                                             m->wire.data(), m->wire_size) > 0);
            },
            [=] { return m->sent == m->received; }};
}

Exchange agreement(const Algorithm& algorithm, const Key& key) {
    const auto pair_up = [](const Key& own, const Key& peer) {
        Context context = context_for(own);
        require(EVP_PKEY_derive_init(context.get()) > 0 &&
                EVP_PKEY_derive_set_peer_ex(context.get(), peer.get(), 0) > 0);
        return context;
    };
    const auto derive = [](const Context& context, Bytes& out) {
        std::size_t size = out.size();
        std::ranges::fill(out, 0);
        require(EVP_PKEY_derive(context.get(), out.data(), &size) > 0);
    };
    auto m = std::make_shared<Messages>();
    auto ephemeral = std::make_shared<Key>();
    auto receiver = std::make_shared<Context>();
    return {[=] {
                *ephemeral = algorithm.generate();
                derive(pair_up(*ephemeral, key), m->sent);
                receiver->reset();
            },
            [=] {
                if (!*receiver) *receiver = pair_up(key, *ephemeral);
                derive(*receiver, m->received);
            },
            [=] { return m->sent == m->received; }};
}

Exchange signature(const Key& key) {
    const std::shared_ptr<EVP_MD_CTX> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    auto m = std::make_shared<Messages>();
    auto valid = std::make_shared<bool>(false);
    return {
        [=] {
            m->wire_size = m->wire.size();
            require(EVP_MD_CTX_reset(context.get()) > 0 &&
                    EVP_DigestSignInit(context.get(), nullptr, nullptr, nullptr, key.get()) > 0 &&
                    EVP_DigestSign(context.get(), m->wire.data(), &m->wire_size, m->sent.data(),
                                   32) > 0);
        },
        [=] {
            *valid =
                EVP_MD_CTX_reset(context.get()) > 0 &&
                EVP_DigestVerifyInit(context.get(), nullptr, nullptr, nullptr, key.get()) > 0 &&
                EVP_DigestVerify(context.get(), m->wire.data(), m->wire_size, m->sent.data(), 32) ==
                    1;
        },
        [=] { return *valid; }};
}

Exchange start_exchange(const Algorithm& algorithm, const Key& key) {
    Exchange exchange =
        algorithm.kind == Algorithm::Kind::transport   ? cli::transport(algorithm, key)
        : algorithm.kind == Algorithm::Kind::agreement ? cli::agreement(algorithm, key)
                                                       : cli::signature(key);
    exchange.send();
    return exchange;
}

bool round_trips(const Exchange& exchange) {
    exchange.receive();
    return exchange.agrees();
}

void add_cases(const Algorithm& algorithm, std::vector<Case>& cases) {
    auto key = std::make_shared<Key>();
    const auto exchange = [=] {
        if (!*key) *key = algorithm.generate();
        return start_exchange(algorithm, *key);
    };
    const auto keygen = [=]() -> Trial {
        return {[=] { *key = algorithm.generate(); }, [=] { return round_trips(exchange()); }};
    };
    const auto send = [=]() -> Trial {
        const Exchange steps = exchange();
        return {steps.send, [=] { return round_trips(steps); }};
    };
    const auto receive = [=]() -> Trial {
        const Exchange steps = exchange();
        return {steps.receive, steps.agrees};
    };
    const bool signs = algorithm.kind == Algorithm::Kind::signature;
    cases.push_back({{algorithm.scheme, "keygen"}, keygen});
    cases.push_back({{algorithm.scheme, signs ? "sign" : "encap"}, send});
    cases.push_back({{algorithm.scheme, signs ? "verify" : "decap"}, receive});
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
                mpz_powm(result->get_mpz_t(), base.get_mpz_t(), exponent.get_mpz_t(),
                         modulus.get_mpz_t());
            },
            [=] { return *result == expected; }};
}

} // namespace

std::vector<Case> baseline_cases() {
    using Kind = Algorithm::Kind;
    std::vector<Case> cases;
    add_cases({"openssl-x25519", "X25519", Kind::agreement}, cases);
    add_cases({"openssl-ed25519", "ED25519", Kind::signature}, cases);
    const Algorithm ml_kem{"openssl-ml-kem:768", "ML-KEM-768", Kind::transport};
    if (ml_kem.generator()) add_cases(ml_kem, cases); // from OpenSSL 3.5
    for (const int bits : {1024, 2048, 3072, 4096}) {
        const std::string size = std::to_string(bits);
        add_cases({"openssl-rsa:" + size, "RSA", Kind::transport, bits}, cases);
        if (bits == 1024) continue;
        add_cases({"openssl-ffdh:" + size, "DH", Kind::agreement, 0, "ffdhe" + size}, cases);
    }
    for (const unsigned bits : {512, 1024, 2048, 3072, 4096}) {
        cases.push_back(
            {{"gmp-powm:" + std::to_string(bits), "exp"}, [=] { return powm_trial(bits); }});
    }
    return cases;
}

} // namespace pkx::cli
