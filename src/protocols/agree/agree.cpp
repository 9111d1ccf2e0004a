#include "protocols/agree/agree.hpp"

#include "protocols/elements.hpp"
#include "schemes/elgamal/keys.hpp"
#include "schemes/signature.hpp"

#include <functional>

namespace pkx::agree {
namespace {

/// Is given the Diffie-Hellman secret of each element, on any thread.
using OnSecret = std::function<void(std::size_t index, ByteView coordinates)>;
/// Computes every secret.
using Exchange = std::function<void(const OnSecret&)>;

Digest digest_of(const KeyedList& list) {
    return object_digest(unconfirmed_type, list.scheme->name(), list.encode());
}

/// Every key depends on the whole list, on its sender and on its purpose.
class Derivation {
public:
    Derivation(const Message& message, std::string_view purpose)
        : context_(Hash("agree-context")
                       .add(digest_of(message.list))
                       .add(message.signature ? ByteView(message.signature->sender.fingerprint())
                                              : ByteView())
                       .add(purpose)
                       .digest()),
          key_prefix_(Hash("confirmed-key").add(context_)),
          witness_prefix_(Hash("agree-witness").add(context_)) {}

    [[nodiscard]] Digest to_be_signed(const Digest& confirmation) const {
        return Hash("agree-message").add(context_).add(confirmation).digest();
    }

    /// The confirmation hashes witnesses, not the keys, so that it cannot test a guess at those.
    std::pair<Keys, Digest> run(std::size_t count, const Exchange& exchange) const {
        Keys keys(count);
        SecretBytes witnesses(count * Key::size);
        exchange([&](std::size_t i, ByteView secret) {
            keys[i] = Hash(key_prefix_).add(i).add(secret).key<Key>();
            copy_bytes(Hash(witness_prefix_).add(i).add(secret).key<Key>().view(),
                       MutableByteView(witnesses).subspan(i * Key::size, Key::size));
        });
        return {std::move(keys), Hash("agree-confirm").add(context_).add(witnesses).digest()};
    }

private:
    Digest context_;
    Hash key_prefix_;
    Hash witness_prefix_;
};

/// The part of sending that is the same in every group.
Offer complete(KeyedList list, const Terms& terms, Rng& rng, const Exchange& exchange) {
    Offer offer{{std::move(list)}};
    Message& message = offer.message;
    if (terms.signer != nullptr) message.signature = {terms.signer->public_key()};
    const Derivation derivation(message, terms.purpose);
    std::tie(offer.keys, message.confirmation) = derivation.run(message.list.count, exchange);
    ct::declassify(message.confirmation); // it is sent
    if (message.signature) {
        message.signature->bytes =
            Signer(*terms.signer).sign(derivation.to_be_signed(message.confirmation), rng);
    }
    return offer;
}

template <ProtocolGroup G>
Offer send_in(const G& group, const PublicKey& key, std::size_t count, Rng& rng, const Terms& terms,
              Progress& progress) {
    const auto g = group.fixed_base(group.generator());
    const auto a = group.fixed_base(elgamal::public_element(group, key, Use::agree));
    std::vector<std::optional<typename G::Exponent>> exponents(count);
    Elements<G> list(count);
    for_each_exponent(group, count, rng, progress, [&](std::size_t i, typename G::Exponent k) {
        list[i] = group.power(g, k);
        exponents[i] = std::move(k);
    });
    return complete({&key.scheme(), key.fingerprint(), count, publish_list(group, list)}, terms,
                    rng, [&](const OnSecret& take) {
                        for_each_item(count, group.power_cost(), progress, [&](std::size_t i) {
                            take(i, group.coordinates(group.power(a, *exponents[i])));
                        });
                    });
}

template <ProtocolGroup G>
void open_in(const G& group, const SecretKey& key, const KeyedList& message, Progress& progress,
             const OnSecret& take) {
    const auto a = elgamal::secret_exponent(group, key, Use::agree);
    const Elements<G> list = read_list(group, message.elements, message.count);
    const auto identity = group.identity();
    for_each_item(list.size(), group.power_cost(), progress, [&](std::size_t i) {
        if (equal_vartime(group, list[i], identity)) {
            throw damaged("element " + std::to_string(i + 1) +
                          " is the identity, whose key anyone could compute");
        }
        take(i, group.coordinates(group.power(list[i], a)));
    });
}

/// Before any memory is set aside for the keys that it claims to hold.
void require_openable(const SecretKey& key, const KeyedList& list) {
    list.require_key(key.scheme(), key.fingerprint());
    require_elements(list.elements, list_size(*list.scheme, list.count));
}

void open(const SecretKey& key, const KeyedList& list, Progress& progress, const OnSecret& take) {
    progress.expect(list.count);
    elgamal::visit_group(key.scheme(),
                         [&](const auto& group) { open_in(group, key, list, progress, take); });
}

Error altered(const std::string& symptom) {
    return {Fault::bad_input, symptom + ": it was altered, or made for another purpose",
            "give the purpose that the sender gave, if any; or have it sent again"};
}

} // namespace

Offer send(const PublicKey& key, std::size_t count, Rng& rng, const Terms& terms,
           Progress& progress) {
    require_list_length(count);
    progress.expect(2 * count);
    return elgamal::visit_group(key.scheme(), [&](const auto& group) {
        return send_in(group, key, count, rng, terms, progress);
    });
}

Keys receive(const SecretKey& key, const Message& message, std::string_view purpose,
             Progress& progress) {
    const Derivation derivation(message, purpose);
    if (const auto& signature = message.signature;
        signature &&
        !Verifier(signature->sender)
             .verify(derivation.to_be_signed(message.confirmation), signature->bytes)) {
        throw altered("its signature does not match");
    }
    require_openable(key, message.list);
    auto [keys, confirmation] = derivation.run(
        message.list.count, [&](const OnSecret& take) { open(key, message.list, progress, take); });
    // Whether a message is accepted is plain to anyone who watches.
    if (!ct::declassify(ct::equal(confirmation, message.confirmation))) {
        throw altered("its keys are not confirmed");
    }
    return std::move(keys);
}

Keys receive_unconfirmed(const SecretKey& key, const KeyedList& list, Progress& progress) {
    require_openable(key, list);
    const Hash prefix = Hash("agreed-key").add(digest_of(list));
    Keys keys(list.count);
    open(key, list, progress, [&](std::size_t i, ByteView secret) {
        keys[i] = Hash(prefix).add(i).add(secret).key<Key>();
    });
    return keys;
}

} // namespace pkx::agree
