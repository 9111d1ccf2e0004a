// Keys, ciphertexts and raw secrets are the two halves' own, joined. The shared key hashes the
// fingerprint, the whole ciphertext and the whole raw secret (kem.hpp), and that is the combiner.
#include "schemes/cs_smes/cs_smes.hpp"

#include "core/codec.hpp"
#include "schemes/registry.hpp"

namespace pkx {
namespace {

/// SMES comes first everywhere, so that its public key keeps the alignment of the whole.
template <class T>
struct Halves {
    T smes;
    T cs;
};

Halves<ByteView> split(ByteView bytes, std::size_t smes_size) {
    return {bytes.first(smes_size), bytes.subspan(smes_size)};
}

Halves<ByteView> split_secret_key(ByteView secret_key) {
    ByteReader reader(secret_key, "the secret key");
    return {reader.raw(Seed::size), reader.rest()};
}

class Sender : public RawEncapsulator {
public:
    explicit Sender(Halves<std::unique_ptr<RawEncapsulator>> halves) : halves_(std::move(halves)) {}

    std::vector<RawEncapsulation> encapsulate(std::size_t count, Rng& rng) const override {
        std::vector<RawEncapsulation> results = halves_.smes->encapsulate(count, rng);
        const std::vector<RawEncapsulation> cs = halves_.cs->encapsulate(count, rng);
        for (std::size_t i = 0; i < count; ++i) {
            append(results[i].ciphertext, cs[i].ciphertext);
            append(results[i].secret, cs[i].secret);
        }
        return results;
    }

private:
    Halves<std::unique_ptr<RawEncapsulator>> halves_;
};

class Receiver : public RawDecapsulator {
public:
    Receiver(Halves<std::unique_ptr<RawDecapsulator>> halves, std::size_t smes_ciphertext_bytes)
        : halves_(std::move(halves)), smes_ciphertext_bytes_(smes_ciphertext_bytes) {}

    std::vector<RawDecapsulation> decapsulate(std::span<const ByteView> batch) const override {
        Halves<std::vector<ByteView>> batches;
        for (const ByteView ciphertext : batch) {
            const Halves<ByteView> parts = split(ciphertext, smes_ciphertext_bytes_);
            batches.smes.push_back(parts.smes);
            batches.cs.push_back(parts.cs);
        }
        std::vector<RawDecapsulation> results = halves_.smes->decapsulate(batches.smes);
        const std::vector<RawDecapsulation> cs = halves_.cs->decapsulate(batches.cs);
        for (std::size_t i = 0; i < batch.size(); ++i) {
            append(results[i].secret, cs[i].secret);
            results[i].accepted &= cs[i].accepted;
        }
        return results;
    }

private:
    Halves<std::unique_ptr<RawDecapsulator>> halves_;
    std::size_t smes_ciphertext_bytes_;
};

SchemeInfo combined_info(const SchemeInfo& smes, const SchemeInfo& cs) {
    // Against today's computers it counts on the well-studied half alone. But the hedge is the
    // reason to choose it, so a weak hedge makes it weak.
    return {.name = "cs-" + smes.name,
            .tier = smes.tier == Tier::weak ? Tier::weak : cs.tier,
            .uses = {Use::encrypt},
            .security_bits = cs.security_bits,
            .quantum_tier = smes.quantum_tier,
            .public_key_bytes = smes.public_key_bytes + cs.public_key_bytes,
            .ciphertext_bytes = smes.ciphertext_bytes + cs.ciphertext_bytes,
            .encapsulations = smes.encapsulations};
}

class CsSmes : public Scheme {
public:
    CsSmes(const Scheme& smes, const Scheme& cs)
        : Scheme(combined_info(smes.info(), cs.info())), smes_(smes), cs_(cs) {}

    SecretBytes generate_secret(Rng& rng, Progress& progress) const override {
        SecretBytes secret = smes_.generate_secret(rng, progress);
        append(secret, cs_.generate_secret(rng, progress));
        return secret;
    }

    Buffer derive_public(ByteView secret_key) const override {
        const Halves<ByteView> secrets = split_secret_key(secret_key);
        const Buffer cs = cs_.derive_public(secrets.cs); // first, as it refuses a bad key sooner
        const Buffer smes = smes_.derive_public(secrets.smes);
        Buffer key(info().public_key_bytes);
        copy_bytes(smes.view(), key.mutable_view());
        copy_bytes(cs.view(), key.mutable_view().last(cs.size()));
        return key;
    }

    std::unique_ptr<RawEncapsulator> encapsulator(ByteView public_key) const override {
        const Halves<ByteView> keys = split(public_key, smes_.info().public_key_bytes);
        return std::make_unique<Sender>(Halves<std::unique_ptr<RawEncapsulator>>{
            smes_.encapsulator(keys.smes), cs_.encapsulator(keys.cs)});
    }

    std::unique_ptr<RawDecapsulator> decapsulator(ByteView secret_key) const override {
        const Halves<ByteView> secrets = split_secret_key(secret_key);
        return std::make_unique<Receiver>(
            Halves<std::unique_ptr<RawDecapsulator>>{smes_.decapsulator(secrets.smes),
                                                     cs_.decapsulator(secrets.cs)},
            smes_.info().ciphertext_bytes);
    }

private:
    const Scheme& smes_;
    const Scheme& cs_;
};

} // namespace

std::unique_ptr<Scheme> make_cs_smes(std::string_view parameters) {
    if (parameters != "9" && parameters != "12" && parameters != "14") return nullptr;
    return std::make_unique<CsSmes>(find_scheme("smes:" + std::string(parameters)),
                                    find_scheme("cs:ristretto255"));
}

} // namespace pkx
