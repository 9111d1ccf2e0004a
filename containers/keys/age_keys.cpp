#include "containers/keys/age_keys.hpp"

#include "containers/keys/hybrid.hpp"
#include "containers/keys/plugin.hpp"
#include "containers/keys/scheme_key.hpp"
#include "containers/keys/tagged.hpp"
#include "containers/keys/x25519.hpp"
#include "formats/bech32.hpp"
#include "schemes/registry.hpp"
#include "schemes/xwing/xwing.hpp"

namespace pkx::age {
namespace {

Bech32 decode(std::string_view word) {
    std::optional<Bech32> key = Bech32::decode(word);
    if (!key) {
        throw Error(Fault::bad_input, "the age key is mistyped or cut short",
                    "copy the whole line again");
    }
    return std::move(*key);
}

Error unknown_type() {
    return {Fault::bad_input, "it is a type of age key that this pkx does not know",
            "it may need a newer release of pkx"};
}

} // namespace

std::unique_ptr<Recipient> parse_recipient(std::string_view word, const KeyContext& context) {
    const Bech32 key = decode(word);
    if (key.prefix == x25519_recipient_prefix) return x25519_recipient(key.data);
    if (key.prefix == hybrid_recipient_prefix) return hybrid_recipient(key.data);
    if (key.prefix == tagged_recipient_prefix) return tagged_recipient(key.data);
    if (key.prefix == tagged_hybrid_recipient_prefix) return tagged_hybrid_recipient(key.data);
    if (auto recipient = plugin_recipient(key, context)) return recipient;
    throw unknown_type();
}

std::unique_ptr<Identity> parse_identity(std::string_view word, const KeyContext& context) {
    Bech32 key = decode(word);
    if (key.prefix == x25519_identity_prefix) return x25519_identity(key.data);
    if (key.prefix == hybrid_identity_prefix) {
        KeyPair pair = complete_keys(find_scheme(xwing::scheme_name), std::move(key.data));
        return scheme_identity(std::move(pair.secret_key), context);
    }
    if (auto identity = plugin_identity(key, context)) return identity;
    throw unknown_type();
}

} // namespace pkx::age
