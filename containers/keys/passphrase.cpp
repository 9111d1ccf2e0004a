#include "containers/keys/passphrase.hpp"

#include "containers/age/file.hpp"
#include "containers/age/key_wrap.hpp"
#include "core/lazy.hpp"
#include "core/whole_number.hpp"
#include "stream/key_wrap.hpp"

#include <sodium.h>

#include <list>

namespace pkx {
namespace {

constexpr std::size_t scrypt_salt_size = 16;
/// age's own ceiling, which takes 4 GiB.
constexpr unsigned most_scrypt_log_n = 22;

/// Held while a key is derived, so that a batch never needs more than one derivation's memory.
std::mutex deriving;

age::Key scrypt_key(ByteView passphrase, ByteView salt, unsigned log_n) {
    constexpr std::uint32_t block_size = 8;
    const std::string labelled = std::string("age-encryption.org/v1/scrypt").append(text_of(salt));
    const std::scoped_lock lock(deriving);
    age::Key key;
    if (crypto_pwhash_scryptsalsa208sha256_ll(passphrase.data(), passphrase.size(),
                                              bytes_of(labelled).data(), labelled.size(),
                                              std::uint64_t{1} << log_n, block_size, 1,
                                              key.mutable_view().data(), age::Key::size) != 0) {
        throw passphrase_needs_memory(std::uint64_t{1} << log_n);
    }
    return key;
}

unsigned scrypt_cost(const age::Stanza& stanza) {
    const std::string& digits = stanza.arguments.at(1);
    const auto log_n = parse_whole_number(digits);
    if (!log_n || digits.starts_with('0')) throw stanza.malformed();
    if (*log_n > most_scrypt_log_n) {
        throw Error(Fault::bad_input, "the passphrase's scrypt cost is past the limit of 2^22",
                    "ask the sender to encrypt it again with the usual cost");
    }
    return static_cast<unsigned>(*log_n);
}

class PassphraseRecipient final : public Recipient {
public:
    PassphraseRecipient(AskPassphrase ask, PassphraseCost cost)
        : Recipient({.kind = "a passphrase", .id = "passphrase", .is_passphrase = true}),
          cost_(cost), passphrase_(std::move(ask)), argon2_key_([this] {
              Rng rng = Rng::system();
              Argon2Parameters parameters = Argon2Parameters::with_fresh_salt(rng);
              parameters.memory_kib = cost_.argon2_memory_kib;
              return PassphraseKey(*passphrase_, parameters);
          }) {}

    void prepare(Container container) const override {
        (void)*passphrase_;
        if (container == Container::pkx) (void)*argon2_key_;
    }

    [[nodiscard]] Stanza wrap_for_pkx(const FileKey& key, Rng& /*rng*/) const override {
        ByteWriter parameters;
        argon2_key_->parameters.write(parameters);
        const Encapsulation sent{to_bytes(parameters.view()), SharedKey(argon2_key_->key.view())};
        return make_stanza(passphrase_scheme, {&sent, 1}, key);
    }

    /// age's wrap has a fixed nonce, so each file needs a salt, and a derivation, of its own.
    [[nodiscard]] age::Wrapped wrap_for_age(const age::FileKey& key, Rng& rng) const override {
        Bytes salt(scrypt_salt_size);
        rng.fill(salt);
        return {{{std::string(age::scrypt_type),
                  {to_unpadded_base64(salt), std::to_string(cost_.scrypt_log_n)},
                  age::wrap_key(scrypt_key(*passphrase_, salt, cost_.scrypt_log_n), key)}}};
    }

private:
    PassphraseCost cost_;
    Lazy<SecretBytes> passphrase_;
    Lazy<PassphraseKey> argon2_key_;
};

class PassphraseIdentity final : public Identity {
public:
    using Find = std::function<bool(const PassphraseTest&)>;

    explicit PassphraseIdentity(Find find) : find_(std::move(find)) {}

    [[nodiscard]] bool may_ask() const override { return true; }
    [[nodiscard]] bool is_passphrase() const override { return true; }

    [[nodiscard]] std::optional<FileKey> unwrap_pkx(const Header& header,
                                                    Progress& /*progress*/) const override {
        const auto found = header.stanzas_of(passphrase_scheme);
        if (found.empty()) return std::nullopt;
        require_wraps(*found[0], 1);
        ByteReader reader(found[0]->wraps[0].encapsulation, "the passphrase stanza");
        const Argon2Parameters parameters = Argon2Parameters::read(reader);
        reader.finish();
        std::optional<FileKey> key;
        try_each([&](Candidate& candidate) {
            key = open_stanza(*found[0], {&candidate.argon2_key(parameters), 1});
            return key.has_value();
        });
        return key;
    }

    [[nodiscard]] std::optional<age::FileKey> unwrap_age(const age::Stanzas& stanzas,
                                                         Progress& /*progress*/) const override {
        return age::try_each(stanzas, age::scrypt_type, [&](const age::Stanza& stanza) {
            stanza.require_shape(2, age::wrapped_key_size);
            const Bytes salt = stanza.binary_argument(0, scrypt_salt_size);
            const unsigned log_n = scrypt_cost(stanza);
            std::optional<age::FileKey> key;
            try_each([&](const Candidate& candidate) {
                key = age::unwrap_key(scrypt_key(candidate.passphrase, salt, log_n), stanza.body);
                return key.has_value();
            });
            return key;
        });
    }

    [[nodiscard]] Recipients recipients() const override {
        return only(passphrase_recipient([this] {
            SecretBytes passphrase;
            try_each([&](const Candidate& candidate) {
                passphrase = candidate.passphrase;
                return true;
            });
            return passphrase;
        }));
    }

private:
    struct Candidate {
        /// The files of one batch share their salt, and so one derivation.
        const SharedKey& argon2_key(const Argon2Parameters& cost) {
            const std::scoped_lock lock(deriving);
            const auto found = std::ranges::find(derived, cost, &PassphraseKey::parameters);
            return (found != derived.end() ? *found : derived.emplace_back(passphrase, cost)).key;
        }

        SecretBytes passphrase;
        std::list<PassphraseKey> derived;
    };

    /// The first call asks. Later ones get what was offered then, until one of those has worked.
    void try_each(const std::function<bool(Candidate&)>& opens) const {
        const std::scoped_lock lock(turn_);
        if (unanswered_) std::rethrow_exception(unanswered_);
        if (!candidates_.empty()) {
            const auto found = std::ranges::find_if(candidates_, opens);
            if (found != candidates_.end()) keep_only(found);
            return;
        }
        try {
            const bool opened = find_([&](ByteView passphrase) {
                candidates_.push_front({to_secret_bytes(passphrase)});
                return opens(candidates_.front());
            });
            if (opened) keep_only(candidates_.begin());
        } catch (const Error&) {
            if (candidates_.empty()) unanswered_ = std::current_exception();
            throw;
        }
    }

    void keep_only(std::list<Candidate>::iterator right) const {
        candidates_.erase(candidates_.begin(), right);
        candidates_.resize(1);
    }

    Find find_;
    mutable std::mutex turn_;
    mutable std::list<Candidate> candidates_;
    mutable std::exception_ptr unanswered_;
};

} // namespace

std::unique_ptr<Recipient> passphrase_recipient(AskPassphrase ask, PassphraseCost cost) {
    return std::make_unique<PassphraseRecipient>(std::move(ask), cost);
}

std::unique_ptr<Identity> passphrase_identity(AskPassphrase ask) {
    return std::make_unique<PassphraseIdentity>(
        [ask = std::move(ask)](const PassphraseTest& opens) { return opens(ask()); });
}

std::unique_ptr<Identity> passphrase_identity(KeyHost& host) {
    return std::make_unique<PassphraseIdentity>(
        [&host](const PassphraseTest& opens) { return host.find_passphrase("Passphrase", opens); });
}

void unlock_key(const KeyContext& context, const PassphraseTest& unlocks) {
    if (!context.host.find_passphrase("Passphrase for " + context.name, unlocks)) {
        throw wrong_passphrase("the key " + context.name);
    }
}

Error wrong_passphrase(const std::string& what) {
    return {Fault::wrong_key, "the passphrase does not open " + what,
            "check the passphrase, its spaces too, and the keyboard layout"};
}

} // namespace pkx
