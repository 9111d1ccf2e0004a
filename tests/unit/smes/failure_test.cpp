// A file must outlive the failure of either of its encapsulations.
#include "chosen_secrets.hpp"
#include "schemes/registry.hpp"
#include "stream/key_wrap.hpp"

namespace pkx::test {
namespace {

constexpr std::size_t s = 9;

/// Encrypts honestly to `keys`, but draws an x with singular A for the listed encapsulations.
class UnluckySender : public RawEncapsulator {
public:
    UnluckySender(const KeyPair& keys, std::vector<std::size_t> failing)
        : keys_(keys), failing_(std::move(failing)) {}

    std::vector<RawEncapsulation> encapsulate(std::size_t count, Rng& rng) const override {
        const PublicKey& key = keys_.public_key;
        auto results = key.scheme().encapsulator(key.bytes())->encapsulate(count, rng);
        for (const std::size_t i : failing_) {
            const RawEncapsulation bad =
                encapsulation_of(x_with_singular_a(maps_of(keys_, s), rng), keys_, s);
            std::ranges::copy(bad.ciphertext, results.at(i).ciphertext.begin());
            std::ranges::copy(bad.secret, results.at(i).secret.begin());
        }
        return results;
    }

private:
    const KeyPair& keys_;
    std::vector<std::size_t> failing_;
};

class UnluckyScheme : public Scheme {
public:
    UnluckyScheme(const Scheme& real, UnluckySender sender)
        : Scheme(real.info()), real_(real), sender_(std::move(sender)) {}

    SecretBytes generate_secret(Rng& rng, Progress& progress) const override {
        return real_.generate_secret(rng, progress);
    }
    Buffer derive_public(ByteView secret_key) const override {
        return real_.derive_public(secret_key);
    }
    std::unique_ptr<RawEncapsulator> encapsulator(ByteView /*public_key*/) const override {
        return std::make_unique<UnluckySender>(sender_);
    }

private:
    const Scheme& real_;
    UnluckySender sender_;
};

bool opens(const KeyPair& keys, const std::vector<std::size_t>& failing) {
    const UnluckyScheme scheme(keys.public_key.scheme(), {keys, failing});
    const Encapsulator recipient(PublicKey(scheme, Buffer(keys.public_key.bytes())));
    Rng rng = seeded(1);
    const auto file_key = rng.draw<FileKey>();
    const SecretBytes header = Header{{make_stanza(recipient, file_key, rng)}}.encode();
    const auto found = unwrap_file_key(Header::decode(header), Decapsulator(keys.secret_key));
    return found && std::ranges::equal(found->view(), file_key.view());
}

} // namespace

TEST_CASE("a file opens unless both of its encapsulations fail") {
    for (const char* name : {"smes:9", "cs-smes:9"}) {
        INFO(name);
        Rng rng = seeded(2);
        const KeyPair keys = generate_keys(find_scheme(name), rng);
        CHECK(opens(keys, {0}));
        CHECK(opens(keys, {1}));
        CHECK_FALSE(opens(keys, {0, 1}));
    }
}

} // namespace pkx::test
