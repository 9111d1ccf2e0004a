#include "formats/ssh/public_key.hpp"

#include "core/spelling.hpp"
#include "formats/base64.hpp"
#include "formats/ssh/wire.hpp"
#include "formats/text.hpp"

#include <sodium.h>
#include <strings.h>

namespace pkx::ssh {
namespace {

constexpr std::size_t least_rsa_bits = 2048;
constexpr std::size_t least_rsa_bits_to_decrypt = 1024;
constexpr std::size_t most_rsa_bits = 16384;
constexpr std::size_t most_exponent_bytes = 4;
constexpr std::size_t most_line_bytes = 64 * KiB;
constexpr const char* public_key_noun = "the SSH public key";
constexpr const char* use_another_key =
    "use an ssh-ed25519 or ssh-rsa key instead; in a list, remove the line or start it with #";

std::optional<Error> objection_to_modulus(ByteView modulus, std::size_t least_bits) {
    const std::size_t bits =
        modulus.empty() ? 0 : 8 * modulus.size() - std::countl_zero(modulus[0]);
    if (bits > most_rsa_bits) {
        return Error(Fault::bad_input, "the RSA key is past the limit of 16,384 bits",
                     use_another_key);
    }
    if (bits >= least_bits) return std::nullopt;
    return Error(Fault::usage, "the RSA key has fewer than 2,048 bits, which is too weak",
                 "use a new key from 'ssh-keygen -t ed25519'; in a list, remove the line");
}

std::optional<Error> objection_to_key(ByteView encoding, std::size_t least_bits) {
    WireReader fields(encoding, public_key_noun);
    const std::string_view type = fields.text();
    if (type == ed25519_type) return std::nullopt;
    if (type == rsa_type) {
        fields.number_vartime();
        return objection_to_modulus(fields.number_vartime(), least_bits);
    }
    if (type.ends_with("-cert-v01@openssh.com")) {
        return Error(Fault::usage, "it is an SSH certificate, where a plain key is needed",
                     "give the key that was certified, whose file has no -cert in its name");
    }
    const char* reason = type.starts_with("sk-") ? ", whose secret stays in a security key" : "";
    return Error(Fault::usage, "pkx cannot use an SSH key of type " + quote(type) + reason,
                 use_another_key);
}

void throw_any(const std::optional<Error>& objection) {
    if (objection) throw Error(*objection);
}

/// Removes the first field, which ends at one of `ends` outside double quotes, and returns it.
std::string_view take_field(std::string_view& text, std::string_view ends) {
    std::size_t size = 0;
    bool is_quoted = false;
    for (; size < text.size(); ++size) {
        if (text.substr(size).starts_with("\\\"")) {
            ++size;
        } else if (text[size] == '"') {
            is_quoted = !is_quoted;
        } else if (!is_quoted && ends.find(text[size]) != std::string_view::npos) {
            break;
        }
    }
    const std::string_view field = text.substr(0, size);
    text = trim(text.substr(size), ends);
    return field;
}

/// The key that `text` starts with. Its type is spelled twice, which tells it from options.
std::optional<Bytes> leading_key(std::string_view text) {
    const std::string_view type = take_field(text, white_space);
    const auto decoded = Base64{false}.decode(take_field(text, white_space));
    if (!decoded ||
        !text_of(decoded->view()).starts_with(text_of(WireWriter().text(type).bytes()))) {
        return std::nullopt;
    }
    return to_bytes(decoded->view());
}

bool names_authority(std::string_view options) {
    while (!options.empty()) {
        const std::string option(take_field(options, ","));
        if (strcasecmp(option.c_str(), "cert-authority") == 0) return true;
    }
    return false;
}

} // namespace

PublicKey PublicKey::ed25519(ByteView point) {
    if (point.size() != crypto_core_ed25519_BYTES ||
        crypto_core_ed25519_is_valid_point(point.data()) != 1) {
        throw damaged("the SSH key is not a point of the Ed25519 group");
    }
    return {{}, point};
}

PublicKey PublicKey::rsa(ByteView exponent, ByteView modulus) {
    throw_any(objection_to_modulus(modulus, least_rsa_bits_to_decrypt));
    if (exponent.empty() || exponent.size() > most_exponent_bytes || exponent.back() % 2 == 0 ||
        (exponent.size() == 1 && exponent[0] == 1) || modulus.back() % 2 == 0) {
        throw damaged("the SSH key is not a valid RSA key");
    }
    return {exponent, modulus};
}

PublicKey PublicKey::decode(ByteView encoding) {
    throw_any(objection_to_key(encoding, least_rsa_bits_to_decrypt));
    WireReader fields(encoding, public_key_noun);
    const bool is_rsa = fields.text() == rsa_type;
    const ByteView exponent = is_rsa ? fields.number_vartime() : ByteView();
    const ByteView number = is_rsa ? fields.number_vartime() : fields.string();
    fields.finish();
    return is_rsa ? rsa(exponent, number) : ed25519(number);
}

std::string_view PublicKey::type() const {
    return exponent_.empty() ? ed25519_type : rsa_type;
}

void PublicKey::require_strength() const {
    if (is_rsa()) throw_any(objection_to_modulus(modulus(), least_rsa_bits));
}

Bytes PublicKey::encoding() const {
    WireWriter fields;
    fields.text(type());
    return (is_rsa() ? fields.number(exponent_).number(number_) : fields.string(number_)).bytes();
}

std::string PublicKey::fingerprint() const {
    return "SHA256:" + to_unpadded_base64(digest());
}

std::string PublicKey::line() const {
    return std::string(type()) + ' ' + Base64{false}.encode(encoding());
}

KeyLine::KeyLine(std::string_view line) {
    if (line.size() > most_line_bytes) {
        throw Error(Fault::bad_input, "it is past the limit of 64 KiB for an SSH key's line",
                    "give one key to a line");
    }
    line = trim(line);
    std::optional<Bytes> encoding = leading_key(line);
    if (!encoding) {
        is_authority_ = names_authority(take_field(line, white_space));
        encoding = leading_key(line);
    }
    if (!encoding) {
        throw Error(Fault::bad_input, "the SSH public key is mistyped or cut short",
                    "copy the whole line again, as one line: any options, the type, then the key");
    }
    // OpenSSH would take a second key for a comment, and its holder would be left out unawares.
    take_field(line, white_space);
    take_field(line, white_space);
    if (line.find("AAAAB3NzaC1") != std::string_view::npos ||
        line.find("AAAAC3NzaC1") != std::string_view::npos) {
        throw Error(Fault::bad_input, "it holds two SSH keys", "give one key to a line");
    }
    encoding_ = std::move(*encoding);
}

std::optional<Error> KeyLine::objection() const {
    if (!is_authority_) return objection_to_key(encoding_, least_rsa_bits);
    return Error(Fault::usage, "it is marked cert-authority, so it is not a person's own key",
                 "give the keys of the people whom it certifies, and remove the line");
}

PublicKey KeyLine::key() const {
    throw_any(objection());
    return PublicKey::decode(encoding_);
}

} // namespace pkx::ssh
