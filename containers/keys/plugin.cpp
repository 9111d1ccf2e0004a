#include "containers/keys/plugin.hpp"

#include "containers/age/plugin_protocol.hpp"
#include "containers/carried.hpp"
#include "core/hash.hpp"
#include "core/spelling.hpp"

#include <cctype>
#include <mutex>

namespace pkx::age {
namespace {

constexpr std::string_view plugin_recipient_start = "age1";
constexpr std::string_view plugin_identity_start = "AGE-PLUGIN-";

/// Held while any plugin runs. A token serves one request at a time, and so does its holder.
std::mutex one_plugin;

std::string in_case(std::string_view text, int (*convert)(int)) {
    std::string converted;
    for (const unsigned char letter : text) converted += static_cast<char>(convert(letter));
    return converted;
}

/// The name comes from a key that anyone may have written, and must not lead out of a folder.
std::string program_named(std::string_view name, Fault fault) {
    constexpr std::string_view allowed = "abcdefghijklmnopqrstuvwxyz0123456789-_.+";
    const std::string lower = in_case(name, ::tolower);
    if (!lower.empty() && lower.find_first_not_of(allowed) == std::string::npos) {
        return "age-plugin-" + lower;
    }
    throw Error(fault, quote(name) + " cannot be the name of a plugin",
                "a name has only letters, digits and the signs - _ . +");
}

/// An id may be shown, and an identity may be the secret itself.
std::string id_of(const PluginKey& key) {
    if (!key.is_identity) return key.spelling;
    return key.program + ':' + to_hex(Hash("plugin-identity").add(key.spelling).digest());
}

class PluginRecipient final : public AgeRecipient {
public:
    PluginRecipient(PluginKey key, KeyHost& host)
        : AgeRecipient({.kind = key.program,
                        .id = id_of(key),
                        .home = Container::age,
                        .is_rated = false,
                        .has_public_key = !key.is_identity}),
          key_(std::move(key)), host_(host) {}

    [[nodiscard]] Wrapped wrap_for_age(const FileKey& key, Rng& rng) const override {
        const std::scoped_lock lock(one_plugin);
        return wrap_by_plugin(*host_.start_plugin(key_.program, wrapping_machine), key_, key, rng);
    }

private:
    PluginKey key_;
    KeyHost& host_;
};

class PluginIdentity final : public AgeIdentity {
public:
    PluginIdentity(PluginKey key, KeyHost& host) : key_(std::move(key)), host_(host) {}

    [[nodiscard]] bool may_ask() const override { return true; }

    /// Only the plugin knows which types of stanza are its own, so it sees them all.
    [[nodiscard]] std::optional<FileKey> unwrap_age(const Stanzas& stanzas,
                                                    Progress& /*progress*/) const override {
        Rng rng = Rng::system();
        const std::scoped_lock lock(one_plugin);
        return unwrap_by_plugin(*host_.start_plugin(key_.program, unwrapping_machine), key_,
                                stanzas, rng);
    }

    [[nodiscard]] Recipients recipients() const override {
        return only<Recipient>(std::make_unique<PluginRecipient>(key_, host_));
    }

private:
    PluginKey key_;
    KeyHost& host_;
};

std::unique_ptr<Identity> identity_of(std::string program, const Bech32& key, KeyHost& host) {
    return std::make_unique<PluginIdentity>(
        PluginKey{.program = std::move(program), .spelling = key.encode(), .is_identity = true},
        host);
}

} // namespace

std::unique_ptr<Recipient> plugin_recipient(const Bech32& key, const KeyContext& context) {
    if (!key.prefix.starts_with(plugin_recipient_start)) return nullptr;
    const std::string name = key.prefix.substr(plugin_recipient_start.size());
    return std::make_unique<PluginRecipient>(
        PluginKey{program_named(name, Fault::bad_input), key.encode()}, context.host);
}

std::unique_ptr<Identity> plugin_identity(const Bech32& key, const KeyContext& context) {
    if (!key.prefix.starts_with(plugin_identity_start)) return nullptr;
    std::string name = key.prefix.substr(plugin_identity_start.size());
    if (!name.ends_with('-')) return nullptr;
    name.pop_back();
    return identity_of(program_named(name, Fault::bad_input), key, context.host);
}

std::unique_ptr<Identity> plugin_identity(std::string_view name, const KeyContext& context) {
    const std::string program = program_named(name, Fault::usage);
    return identity_of(program, Bech32{in_case(program, ::toupper) + '-'}, context.host);
}

} // namespace pkx::age
