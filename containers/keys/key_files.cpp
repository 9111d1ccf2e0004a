#include "containers/keys/key_files.hpp"

#include "containers/keys/age_keys.hpp"
#include "containers/keys/locked_identities.hpp"
#include "containers/keys/scheme_key.hpp"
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

/// What `parse` makes of each different line that is neither blank nor a comment.
template <class Parse>
auto parse_lines(std::string_view text, const Parse& parse) {
    std::vector<decltype(parse(text))> keys;
    std::set<std::string_view> seen;
    for_each_line(text, [&](std::string_view line) {
        if (without_comment(line).empty() || !seen.insert(without_comment(line)).second) return;
        if (keys.size() == most_recipients) {
            throw Error(Fault::bad_input, "the list is past the limit of 1,024 keys",
                        "split it into smaller lists");
        }
        keys.push_back(parse(trim(line)));
    });
    return keys;
}

Error wrong_half(const char* found, const char* wanted, const char* remedy) {
    return {Fault::usage, std::string("it is ") + found + ", where " + wanted + " is needed",
            remedy};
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
    if (kind == FileKind::key_line) {
        return scheme_recipient(parse_public_key(without_comment(line)), context.files);
    }
    if (kind == FileKind::age_public_key)
        return age::parse_recipient(without_comment(line), context);
    if (is_secret_key(kind)) {
        throw wrong_half("a secret key", "a public key",
                         "give the public half; 'pkx pubkey' prints it");
    }
    if (kind != FileKind::unknown) throw wrong_kind(line, "a public key");
    throw Error(Fault::bad_input, "it is not a one-line public key of pkx, age or SSH",
                "give one key to a line, and start comments with #");
}

Recipients read_recipients(Source& source, const KeyContext& context) {
    PeekSource start(source);
    if (is_one_object(kind_of(start))) {
        return only(scheme_recipient(read_public_key(start), context.files));
    }
    return parse_lines(text_of(read_key_text(start).view()),
                       [&](std::string_view line) { return parse_recipient(line, context); });
}

Identities read_identities(Source& source, const KeyContext& context) {
    PeekSource start(source);
    if (is_one_object(kind_of(start))) {
        const EnvelopeReader reader(start, {secret_key_type, protected_key_type});
        return only(scheme_identity(secret_key_from(reader), context));
    }
    Buffer whole = read_key_text(start);
    const std::string_view text = text_of(whole.view());
    const FileKind kind = kind_of(text);
    if (is_age_file(kind)) return only(locked_identities(std::move(whole), context));
    if (kind != FileKind::age_secret_key) throw not_an_identity(text);
    return parse_lines(text, [&](std::string_view line) {
        if (kind_of(line) == FileKind::age_secret_key)
            return age::parse_identity(without_comment(line), context);
        throw Error(Fault::bad_input, "it is not an age secret key",
                    "give one key to a line, and start comments with #");
    });
}

} // namespace pkx
