#include "formats/foreign.hpp"

#include "formats/text.hpp"

#include <cctype>

namespace pkx {
namespace {

using namespace std::string_view_literals;

constexpr const char* check = "check that this is the file you meant";
constexpr const char* unpack = "unpack it first, if the file that you meant is inside";
constexpr const char* as_text = "if it shows a key or armor, copy that into a plain text file";
constexpr const char* other_tool = "open it with the program that made it";

struct Signature {
    std::string_view bytes;
    ForeignKind kind;
    std::size_t offset = 0;
};

constexpr Signature signatures[] = {
    {"%PDF-", {"a PDF document", as_text}},
    {"{\\rtf", {"a rich text (RTF) document", as_text}},
    {"\xd0\xcf\x11\xe0", {"an Office document or an Outlook message", as_text}},
    {"[Content_Types].xml", {"an Office document", as_text}, 30},
    {"application/vnd.oasis.opendocument", {"an OpenDocument file", as_text}, 38},
    {"PK\3\4", {"a ZIP archive", unpack}},
    {"ustar", {"a tar archive", unpack}, 257},
    {"7z\xbc\xaf", {"a 7-Zip archive", unpack}},
    {"Rar!\x1a", {"a RAR archive", unpack}},
    {"\x1f\x8b\x08", {"a gzip file", unpack}},
    {"1AY&SY", {"a bzip2 file", unpack}, 4},
    {"\xfd\x37zXZ", {"an xz file", unpack}},
    {"\x28\xb5\x2f\xfd", {"a Zstandard file", unpack}},
    {"\x89PNG", {"a PNG image", check}},
    {"\xff\xd8\xff", {"a JPEG image", check}},
    {"GIF8", {"a GIF image", check}},
    {"ftyp", {"a video or a photo", check}, 4},
    {"\177ELF", {"a program", check}},
    {"#!/", {"a script", check}},
    {"SQLite format 3", {"an SQLite database", check}},
    {"\0\5\x16\7"sv, {"the metadata that macOS keeps beside a file", "use the file without ._"}},
    {"version https://git-lfs", {"a Git LFS pointer", "fetch the file itself: git lfs pull"}},
    {"Salted__", {"a file encrypted by 'openssl enc'", other_tool}},
    {"\0GITCRYPT"sv, {"a file encrypted by git-crypt", other_tool}},
    {"$ANSIBLE_VAULT", {"an Ansible vault", other_tool}},
    {"LUKS\xba\xbe", {"a LUKS volume", other_tool}},
    {"untrusted comment:", {"a key or signature of minisign or signify", other_tool}},
    {"-----BEGIN CERTIFICATE", {"an X.509 certificate", check}},
    {"-----BEGIN PUBLIC KEY",
     {"a PEM public key", "if it is RSA, make an SSH line of it: ssh-keygen -i -m PKCS8 -f FILE"}},
};

std::optional<ForeignKind> markup_kind(std::string_view text) {
    if (!text.starts_with('<')) return std::nullopt;
    std::string lower(text.substr(0, 512));
    std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return std::tolower(c); });
    const auto has = [&](std::string_view tag) { return contains(lower, tag); };
    if (std::ranges::any_of(std::array{"<!doctype html", "<html", "<head", "<body"}, has)) {
        return ForeignKind{"a web page", "download the raw file, not the page that shows it"};
    }
    if (!has("<?xml")) return std::nullopt;
    return ForeignKind{"an XML document", "read it: a server may have sent an error instead"};
}

} // namespace

std::optional<ForeignKind> foreign_kind(std::string_view start) {
    const std::string_view text =
        trim(start.substr(start.starts_with(byte_order_mark) ? byte_order_mark.size() : 0));
    for (const auto& [bytes, kind, offset] : signatures) {
        const std::string_view place =
            offset == 0 ? text : start.substr(std::min(offset, start.size()));
        if (place.starts_with(bytes)) return kind;
    }
    if (!start.empty() && start.find_first_not_of('\0') == std::string_view::npos) {
        return ForeignKind{"blank (it starts with only zero bytes)",
                           "a copy or a disk may have failed; get the file again"};
    }
    return markup_kind(text);
}

} // namespace pkx
