#include "containers/keys/key_files.hpp"

#include "containers/keys/age_keys.hpp"
#include "containers/keys/locked_identities.hpp"
#include "containers/keys/scheme_key.hpp"
#include "containers/keys/ssh_keys.hpp"
#include "core/topic.hpp"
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

std::string_view without_comment(std::string_view line) {
    return trim(line.substr(0, line.find('#')));
}

/// Visits each different line that is neither blank nor a comment, with its number.
void for_each_key(std::string_view text,
                  const std::function<void(std::string_view, std::size_t)>& visit) {
    std::set<std::string_view> seen;
    std::size_t number = 0;
    for_each_line(text, [&](std::string_view line) {
        ++number;
        line = trim(line);
        if (without_comment(line).empty()) return;
        // An SSH key's options may hold a #.
        const bool is_ssh = kind_of(line) == FileKind::ssh_public_key;
        if (!seen.insert(is_ssh ? line : without_comment(line)).second) return;
        if (seen.size() > most_recipients) {
            throw Error(Fault::bad_input, "the list is past the limit of 1,024 keys",
                        "split it into smaller lists");
        }
        visit(line, number);
    });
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
    if (is_secret_key(kind)) {
        throw wrong_half("a secret key", "a public key", "give the public half",
                         Topic::public_half);
    }
    if (kind != FileKind::unknown) throw wrong_kind(line, "a public key");
    if (line.starts_with("---- BEGIN SSH2 PUBLIC KEY")) {
        throw Error(Fault::bad_input, "it is an SSH public key as PuTTY saves it",
                    "turn it into one line with 'ssh-keygen -i -f FILE'");
    }
    throw Error(Fault::bad_input, "it is not a one-line public key of pkx, age or SSH",
                "give one key to a line, and start comments with #");
}

Recipients read_recipients(Source& source, const KeyContext& context, const SkipUnusable& skip) {
    PeekSource start(source);
    if (is_one_object(kind_of(start))) {
        return only(scheme_recipient(read_public_key(start), context.files));
    }
    const Buffer whole = read_key_text(start);
    Recipients recipients;
    for_each_key(text_of(whole.view()), [&](std::string_view line, std::size_t number) {
        if (skip && kind_of(line) == FileKind::ssh_public_key) {
            if (const auto objection = ssh::KeyLine(line).objection()) {
                return skip(objection->about("line " + std::to_string(number)));
            }
        }
        recipients.push_back(parse_recipient(line, context));
    });
    return recipients;
}

SignerKey read_signer(Source& source) {
    PeekSource start(source);
    if (kind_of(start) != FileKind::ssh_public_key) {
        PublicKey key = read_public_key(start);
        key.scheme().require(Use::sign);
        return key;
    }
    const Buffer whole = read_key_text(start);
    std::vector<ssh::PublicKey> keys;
    for_each_key(text_of(whole.view()), [&](std::string_view line, std::size_t /*number*/) {
        keys.push_back(ssh::KeyLine(line).key());
    });
    if (keys.size() == 1) return keys[0];
    throw Error(Fault::usage, "it holds several keys, where the signer's is needed",
                "give only that key's line");
}

Identities read_identities(Source& source, const KeyContext& context) {
    PeekSource start(source);
    if (is_one_object(kind_of(start))) {
        const EnvelopeReader reader(start, {secret_key_type, protected_key_type});
        return only(scheme_identity(secret_key_from(reader), context));
    }
    if (kind_of(start) == FileKind::ssh_secret_key) {
        return only(ssh::identity(ssh::SecretKeyFile::read(start), context));
    }
    Buffer whole = read_key_text(start);
    const std::string_view text = text_of(whole.view());
    const FileKind kind = kind_of(text);
    if (is_age_file(kind)) return only(locked_identities(std::move(whole), context));
    if (kind != FileKind::age_secret_key) throw not_an_identity(text);
    Identities identities;
    for_each_key(text, [&](std::string_view line, std::size_t /*number*/) {
        if (kind_of(line) != FileKind::age_secret_key) {
            throw Error(Fault::bad_input, "it is not an age secret key",
                        "give one key to a line, and start comments with #");
        }
        identities.push_back(age::parse_identity(without_comment(line), context));
    });
    return identities;
}

} // namespace pkx
