#include "cli/keys/signers.hpp"

#include "cli/keys/list_files.hpp"
#include "containers/keys/ssh_keys.hpp"
#include "formats/types/types.hpp"

namespace pkx::cli {
namespace {

void add_signers(const std::string& path_or_line, std::string_view option, Signers& signers) {
    const auto add = [&](Source& source, const FollowPath& follow) {
        for (const SignerKey& key : read_signers(source, follow)) signers.add(key);
    };
    if (!is_key_itself(path_or_line)) return read_list_tree(path_or_line, add);
    MemorySource line(bytes_of(path_or_line));
    concerning("--" + std::string(option), [&] { add(line, {}); });
}

} // namespace

Option sign_option(std::string_view help) {
    return {"sign", 0, "KEY", help, Offer::files};
}

Option from_option(std::string_view help) {
    return {"from", 0, "PUB", help, Offer::files, true};
}

AnySecretKey load_any_signing_key(const std::string& path, const Arguments& arguments) {
    Input key_file(path, folder_for_secret_key_remedy);
    const std::string& name = key_file.name();
    PeekSource source(key_file);
    UserHost host(arguments);

    const FileKind kind = concerning(name, [&] { return kind_of(source); });
    if (kind == FileKind::ssh_public_key) {
        throw Error(Fault::usage, name + ": it is a public key, where a secret key is needed",
                    "give the secret half of the pair; pkx does not use ssh-agent");
    }
    if (kind == FileKind::ssh_secret_key) {
        const auto file = concerning(name, [&] { return ssh::SecretKeyFile::read(source); });
        warn_if_readable(key_file);
        return ssh::unlock(file, {name, host});
    }
    const auto reader = concerning(name, [&] {
        return EnvelopeReader(source, {secret_key_type, protected_key_type});
    });
    SecretKeyFile file(key_file, reader);
    const Scheme& scheme = scheme_of(file.key);
    concerning(name, [&] { scheme.require(Use::sign); });
    require_strength(scheme, arguments);
    return file.unlock(host);
}

std::optional<SecretKey> chosen_signing_key(const Arguments& arguments) {
    const auto path = arguments.value("sign");
    if (!path) return std::nullopt;
    AnySecretKey key = load_any_signing_key(*path, arguments);
    if (auto* own = std::get_if<SecretKey>(&key)) return std::move(*own);
    return concerning(*path, [&] { return own_form_of(std::get<ssh::SecretKey>(key)); });
}

std::optional<Signers> chosen_signers(const Arguments& arguments,
                                      std::initializer_list<std::string_view> options) {
    std::optional<Signers> signers;
    for (const std::string_view option : options) {
        for (const std::string& value : arguments.values(option)) {
            if (!signers) signers.emplace();
            add_signers(value, option, *signers);
        }
    }
    return signers;
}

} // namespace pkx::cli
