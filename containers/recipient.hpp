// A way to open a file is one Recipient, which wraps the file key, and one Identity, which unwraps
// it.
#pragma once

#include "containers/age/stanza.hpp"
#include "schemes/scheme.hpp"
#include "stream/file_key.hpp"
#include "stream/header.hpp"

namespace pkx {

enum class Container { pkx, age };

struct RecipientFacts {
    std::string kind; ///< for messages: a scheme, or a type of age stanza
    /// Equal only for recipients that the same identity opens: a pkx key's fingerprint, or another
    /// tool's own line.
    std::string id;
    Container home = Container::pkx; ///< the one that its holder is sure to be able to read
    Tier tier = Tier::recommended;
    std::optional<Tier> quantum_tier;
    bool is_passphrase = false;
    std::size_t stanza_bytes = 0; ///< if that is known, and large enough to matter
    std::size_t most_of_kind = SIZE_MAX;
    bool is_rated = true;       ///< false if only a plugin knows what the key withstands
    bool has_public_key = true; ///< false if `id` only stands for a plugin's identity
};

/// What one recipient adds to a pkx header.
struct LabelledStanza {
    Stanza stanza;
    age::Labels labels;
    std::size_t carried_stanzas = 0;
};

/// Several threads may wrap at once.
class Recipient {
public:
    explicit Recipient(RecipientFacts facts) : facts_(std::move(facts)) {}
    virtual ~Recipient() = default;

    [[nodiscard]] const RecipientFacts& facts() const { return facts_; }

    /// As age or OpenSSH would spell it. Whoever opens this recipient's files opens that line's
    /// too.
    [[nodiscard]] virtual std::string line() const { return facts_.id; }

    /// Every id under which its holder could be listed with the same secret key.
    [[nodiscard]] virtual std::vector<std::string> aliases() const { return {facts_.id}; }

    /// Asks now for whatever wrapping would ask for.
    virtual void prepare(Container /*container*/) const {}
    [[nodiscard]] virtual Stanza wrap_for_pkx(const FileKey& key, Rng& rng) const = 0;
    /// The same, with what the rest of the header must allow for.
    [[nodiscard]] virtual LabelledStanza wrap_labelled(const FileKey& key, Rng& rng) const {
        return {wrap_for_pkx(key, rng)};
    }
    [[nodiscard]] virtual age::Wrapped wrap_for_age(const age::FileKey& key, Rng& rng) const = 0;

private:
    RecipientFacts facts_;
};

using Recipients = std::vector<std::unique_ptr<Recipient>>;

/// It asks for a passphrase only when a stanza could use it, and only once. Several threads may
/// unwrap at once.
class Identity {
public:
    virtual ~Identity() = default;

    /// Whether it may have to ask its holder for something, so that others should be tried first.
    [[nodiscard]] virtual bool may_ask() const { return false; }
    /// Whether it is a passphrase, which is known to be right only once it has opened something.
    [[nodiscard]] virtual bool is_passphrase() const { return false; }
    /// Empty if no stanza is for this identity. Slow trials count stanzas as progress.
    [[nodiscard]] virtual std::optional<FileKey> unwrap_pkx(const Header& header,
                                                            Progress& progress) const = 0;
    [[nodiscard]] virtual std::optional<age::FileKey> unwrap_age(const age::Stanzas& stanzas,
                                                                 Progress& progress) const = 0;
    /// Those whose files it opens.
    [[nodiscard]] virtual Recipients recipients() const = 0;
};

using Identities = std::vector<std::unique_ptr<Identity>>;

/// A list of one.
template <class Item>
std::vector<std::unique_ptr<Item>> only(std::unique_ptr<Item> item) {
    std::vector<std::unique_ptr<Item>> list;
    list.push_back(std::move(item));
    return list;
}

} // namespace pkx
