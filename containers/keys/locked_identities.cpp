#include "containers/keys/locked_identities.hpp"

#include "containers/encrypted_file.hpp"
#include "containers/keys/key_files.hpp"
#include "containers/keys/passphrase.hpp"
#include "core/lazy.hpp"

namespace pkx {
namespace {

class LockedIdentities final : public Identity {
public:
    LockedIdentities(Buffer file, const KeyContext& context)
        : file_(std::move(file)), bytes_(file_.view()), source_(bytes_),
          reader_(read_encrypted_file(source_)),
          inside_([this, context] { return open(context); }) {
        if (!reader_->has_passphrase()) {
            throw Error(
                Fault::bad_input, "it is an age file, where a secret key is needed",
                "check the order of the arguments; a file of keys can have only a passphrase");
        }
    }

    [[nodiscard]] bool may_ask() const override { return true; }

    [[nodiscard]] std::optional<FileKey> unwrap_pkx(const Header& header,
                                                    Progress& /*progress*/) const override {
        return try_inside(&Identity::unwrap_pkx, header);
    }
    [[nodiscard]] std::optional<age::FileKey> unwrap_age(const age::Stanzas& stanzas,
                                                         Progress& /*progress*/) const override {
        return try_inside(&Identity::unwrap_age, stanzas);
    }

    [[nodiscard]] Recipients recipients() const override {
        Recipients all;
        for (const auto& identity : *inside_) {
            std::ranges::move(identity->recipients(), std::back_inserter(all));
        }
        return all;
    }

private:
    Identities open(const KeyContext& context) {
        unlock_key(context, [&](ByteView passphrase) {
            const auto given = [&] { return to_secret_bytes(passphrase); };
            return reader_->unlock(only(passphrase_identity(given))) != nullptr;
        });
        return concerning(context.name, [&] {
            MemorySink text;
            reader_->payload().decrypt(text);
            if (is_age_file(kind_of(text_of(text.view())))) {
                throw wrong_kind(text_of(text.view()), "a secret key");
            }
            MemorySource keys(text.view());
            return read_identities(keys, context);
        });
    }

    template <class Key, class Stanzas>
    std::optional<Key> try_inside(std::optional<Key> (Identity::*unwrap)(const Stanzas&, Progress&)
                                      const,
                                  const Stanzas& stanzas) const {
        std::optional<Key> key;
        (void)find_identity(*inside_, 0, Progress::ignored(),
                            [&](const Identity& identity, Progress&) {
                                key = (identity.*unwrap)(stanzas, Progress::ignored());
                                return key.has_value();
                            });
        return key;
    }

    Buffer file_;
    MemorySource bytes_;
    PeekSource source_;
    std::unique_ptr<FileReader> reader_;
    Lazy<Identities> inside_;
};

} // namespace

std::unique_ptr<Identity> locked_identities(Buffer file, const KeyContext& context) {
    return std::make_unique<LockedIdentities>(std::move(file), context);
}

} // namespace pkx
