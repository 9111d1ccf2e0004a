#include "formats/foreign.hpp"

#include "formats/armor.hpp"

namespace pkx {
namespace {

struct Lookalike {
    std::string_view mark;
    const char* cause;
    const char* remedy;
};

constexpr const char* use_age = "use age for it; 'pkx keygen' makes a pkx key";
constexpr const char* use_gpg = "use gpg for it; 'pkx keygen' makes a pkx key";
constexpr const char* use_keygen = "'pkx keygen' makes a pkx key";

constexpr Lookalike by_start[] = {
    {"age-encryption.org/", "it is an age file, not a pkx one", use_age},
    {"-----BEGIN AGE ", "it is an age file, not a pkx one", use_age},
    {"age1", "it is an age public key, not a pkx one", use_age},
    {"-----BEGIN PGP ", "it is a PGP (OpenPGP) file, not a pkx one", use_gpg},
    {"ssh-", "it is an SSH key, not a pkx one", use_keygen},
    {"-----BEGIN OPENSSH ", "it is an SSH key, not a pkx one", use_keygen},
    {"\x89pkx", "its first bytes are damaged, as by a transfer in text mode",
     "copy it again in binary mode, or send it as armor (-a)"},
};

constexpr Lookalike by_content[] = {
    {"AGE-SECRET-KEY-", "it is an age secret key, not a pkx one", use_age},
    {armor_start, "other text stands before the armor's BEGIN line",
     "remove everything before that line"},
    {R"("format": "pkx")", "other text stands before the JSON",
     "remove everything outside its braces"},
    {"pkx1:", "it is a list of public keys, or a key with other text before it",
     "give a list with -R, or remove the other text"},
};

/// RFC 9580, section 4.2: a session-key or key packet, then its length, then a known version.
bool is_binary_pgp(ByteView start) {
    if (start.size() < 8 || (start[0] & 0x80) == 0) return false;
    const bool legacy = (start[0] & 0x40) == 0;
    const unsigned tag = legacy ? (start[0] >> 2) & 0x0f : start[0] & 0x3f;
    const std::size_t length_size = legacy ? 1U << (start[0] & 3) : start[1] < 192 ? 1 : 2;
    return (tag == 1 || tag == 3 || tag == 5 || tag == 6) && length_size <= 4 &&
           start[1 + length_size] >= 3 && start[1 + length_size] <= 6;
}

} // namespace

Error not_a_pkx_object(std::string_view start) {
    if (start.empty()) {
        return {Fault::bad_input, "it is empty", "check that whatever wrote it succeeded"};
    }
    for (const Lookalike& other : by_start) {
        if (start.starts_with(other.mark)) return {Fault::bad_input, other.cause, other.remedy};
    }
    for (const Lookalike& other : by_content) {
        if (start.find(other.mark) != std::string_view::npos) {
            return {Fault::bad_input, other.cause, other.remedy};
        }
    }
    if (is_binary_pgp(bytes_of(start))) {
        return {Fault::bad_input, "it is a PGP (OpenPGP) file, not a pkx one", use_gpg};
    }
    return {Fault::bad_input, "it is not a pkx file, or is damaged at offset 0",
            "check that this is the file you meant"};
}

} // namespace pkx
