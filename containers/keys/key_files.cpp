#include "containers/keys/key_files.hpp"

#include "containers/keys/age_keys.hpp"
#include "containers/keys/locked_identities.hpp"
#include "containers/keys/scheme_key.hpp"
#include "containers/keys/ssh_keys.hpp"
#include "core/topic.hpp"
#include "formats/foreign.hpp"
#include "formats/key_list.hpp"
#include "formats/text.hpp"
#include "formats/types/types.hpp"

namespace pkx {
namespace {

Buffer read_key_text(Source& source) {
    std::optional<Buffer> whole = read_all(source, most_key_file_bytes);
    if (!whole) {
        throw Error(Fault::bad_input, "it is past the limit of 64 MiB for a file of keys",
                    "check that this is the file you meant");
    }
    return std::move(*whole);
}

bool is_one_object(FileKind kind) {
    return is_pkx_object(kind) && kind != FileKind::key_line;
}

Error wrong_half(const char* found, const char* wanted, const char* remedy, Topic topic = {}) {
    return {Fault::usage, std::string("it is ") + found + ", where " + wanted + " is needed",
            remedy, topic};
}

Error not_an_identity(std::string_view text) {
    if (is_public_key_line(kind_of(text))) {
        return wrong_half("a public key", "a secret key", "give the secret half of the pair");
    }
    return wrong_kind(text, "a secret key of pkx, age or SSH");
}

Error no_keys() {
    return {Fault::usage, "the list of keys is empty", "add a public key for each person",
            Topic::key_line};
}

/// For a line that is not a public key.
Error not_a_public_key(std::string_view line) {
    const FileKind kind = kind_of(line);
    if (is_secret_key(kind)) {
        return wrong_half("a secret key", "a public key", "give the public half",
                          Topic::public_half);
    }
    if (kind != FileKind::unknown) return wrong_kind(line, "a public key");
    if (line.starts_with("---- BEGIN SSH2 PUBLIC KEY")) {
        return {Fault::bad_input, "it is an SSH public key as PuTTY saves it",
                "turn it into one line with 'ssh-keygen -i -f FILE'"};
    }
    return {Fault::bad_input, "it is not a one-line public key of pkx, age or SSH",
            "give one key to a line, and start comments with #"};
}

/// These limit what a key in OpenSSH's allowed_signers may sign.
void refuse_signer_options(std::string_view line) {
    const std::string_view before_key = line.substr(0, line.find(" AAAA"));
    for (const char* option : {"namespaces=", "valid-after=", "valid-before=", "cert-authority"}) {
        if (!contains(before_key, option)) continue;
        throw Error(Fault::usage, "it has an option of allowed_signers, which pkx does not enforce",
                    "remove the option if the key is trusted without it, or else the line");
    }
}

/// How to walk a file of public keys.
struct PublicKeyFile {
    std::function<void(const PublicKey&)> on_object;
    std::function<void(const ListedKey&)> on_line;
    FollowPath follow;
    bool may_be_mail = false;

    void read(Source& source) const {
        PeekSource start(source);
        if (is_one_frame(start)) return on_object(read_public_key(start));
        const Buffer whole = read_key_text(start);
        const std::string_view file = text_of(whole.view());
        const bool is_mail = is_key_in_mail(file);
        if (MemorySource mail(whole.view()); is_mail && may_be_mail) {
            return on_object(read_public_key(mail));
        }
        const FileKind kind = kind_of(file);
        if (is_age_file(kind) || (kind == FileKind::unknown && foreign_kind(file))) {
            throw wrong_kind(file, "a public key");
        }
        bool is_empty = true;
        for_each_key(file, [&](const ListedKey& key) {
            is_empty = false;
            read_entry(key, is_mail);
        });
        if (is_empty) throw no_keys();
    }

    void read_entry(const ListedKey& key, bool is_mail) const {
        if (MemorySource object(bytes_of(key.text)); is_one_object(key.kind)) {
            return on_object(read_public_key(object));
        }
        if (follow && follow(key.text)) return;
        if (key.kind == FileKind::unknown && is_mail) {
            throw Error(Fault::bad_input, "it is no key, and a list may hold no other text",
                        "if the file is a message with one armored key, remove all but the armor");
        }
        if (key.kind == FileKind::unknown && follow && !key.text.starts_with("----")) {
            throw Error(Fault::bad_input,
                        "it is not a one-line public key of pkx, age or SSH, nor a file's path",
                        "give one key to a line, or its path from the list's folder; start "
                        "comments with #");
        }
        on_line(key);
    }
};

Recipients collect_recipients(Source& source, const KeyContext& context, const SkipUnusable& skip,
                              const FollowPath& follow, bool may_be_mail) {
    Recipients found;
    const auto on_object = [&](const PublicKey& key) {
        found.push_back(scheme_recipient(key, context.files));
    };
    const auto on_line = [&](const ListedKey& key) {
        if (skip && key.kind == FileKind::ssh_public_key) {
            if (const auto objection = ssh::KeyLine(key.text).objection()) {
                return skip(objection->about("line " + std::to_string(key.line)));
            }
        }
        found.push_back(parse_recipient(key.text, context));
    };
    PublicKeyFile{on_object, on_line, follow, may_be_mail}.read(source);
    if (found.empty() && !follow) throw no_keys();
    return found;
}

std::unique_ptr<Identity> read_own_identity(Source& object, const KeyContext& context) {
    const EnvelopeReader reader(object, {secret_key_type, protected_key_type});
    return scheme_identity(secret_key_from(reader), context);
}

std::unique_ptr<Identity> parse_identity(const ListedKey& key, const KeyContext& context) {
    MemorySource object(bytes_of(key.text));
    if (is_one_object(key.kind)) return read_own_identity(object, context);
    if (key.kind == FileKind::ssh_secret_key) {
        return ssh::identity(ssh::SecretKeyFile::read(object), context);
    }
    if (key.kind == FileKind::age_secret_key) {
        return age::parse_identity(without_comment(key.text), context);
    }
    if (key.kind != FileKind::unknown) throw not_an_identity(key.text);
    throw Error(Fault::bad_input, "it is not a secret key of pkx, age or SSH",
                "keep only keys in the file, and start comments with #");
}

} // namespace

std::unique_ptr<Recipient> parse_recipient(std::string_view line, const KeyContext& context) {
    const FileKind kind = kind_of(line);
    if (is_public_key_line(kind) && trim(line).find_first_of("\r\n") != std::string_view::npos) {
        throw Error(Fault::usage, "it has several lines, where one key is needed",
                    "give a list in a file", Topic::recipient_list);
    }
    if (kind == FileKind::key_line) {
        return scheme_recipient(parse_public_key(without_comment(line)), context.files);
    }
    if (kind == FileKind::ssh_public_key) return ssh::recipient(ssh::KeyLine(line).key());
    if (kind == FileKind::age_public_key)
        return age::parse_recipient(without_comment(line), context);
    throw not_a_public_key(line);
}

Recipients read_recipients(Source& source, const KeyContext& context, const SkipUnusable& skip,
                           const FollowPath& follow) {
    return collect_recipients(source, context, skip, follow, false);
}

std::unique_ptr<Recipient> read_recipient(Source& source, const KeyContext& context) {
    Recipients found = collect_recipients(source, context, {}, {}, true);
    if (found.size() == 1) return std::move(found[0]);
    throw Error(Fault::bad_input, "it is a list of public keys, where one is needed",
                "give it as a list", Topic::recipient_list);
}

std::vector<SignerKey> read_signers(Source& source, const FollowPath& follow) {
    std::vector<SignerKey> found;
    const auto on_object = [&](const PublicKey& key) {
        key.scheme().require(Use::sign);
        found.emplace_back(key);
    };
    const auto on_line = [&](const ListedKey& key) {
        if (key.kind == FileKind::key_line) {
            on_object(parse_public_key(without_comment(key.text)));
        } else if (key.kind == FileKind::ssh_public_key) {
            refuse_signer_options(key.text);
            found.emplace_back(ssh::KeyLine(key.text).key());
        } else if (key.kind == FileKind::age_public_key) {
            throw Error(Fault::usage, "it is an age public key, which checks no signature",
                        "give the signer's pkx or SSH key");
        } else {
            throw not_a_public_key(key.text);
        }
    };
    PublicKeyFile{on_object, on_line, follow, true}.read(source);
    return found;
}

Identities read_identities(Source& source, const KeyContext& context) {
    PeekSource start(source);
    if (is_one_frame(start)) return only(read_own_identity(start, context));
    Buffer whole = read_key_text(start);
    const std::string_view file = text_of(whole.view());
    const FileKind kind = kind_of(file);
    if (is_age_file(kind)) return only(locked_identities(std::move(whole), context));
    if (MemorySource mail(whole.view()); is_key_in_mail(file)) {
        return only(read_own_identity(mail, context));
    }
    if (!is_one_object(kind) && kind != FileKind::age_secret_key &&
        kind != FileKind::ssh_secret_key) {
        throw not_an_identity(file);
    }
    Identities identities;
    for_each_key(file, [&](const ListedKey& key) {
        // A prompt must tell the keys of one file apart.
        const std::string place = identities.empty() ? "" : ", line " + std::to_string(key.line);
        const bool is_line = key.kind == FileKind::age_secret_key;
        identities.push_back(
            parse_identity(key, {context.name + (is_line ? "" : place), context.host}));
    });
    return identities;
}

} // namespace pkx
