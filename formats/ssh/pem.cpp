#include "formats/ssh/pem.hpp"

#include "formats/base64.hpp"
#include "formats/text.hpp"

namespace pkx::ssh {
namespace {

constexpr std::string_view begin_mark = "-----BEGIN ";
constexpr std::string_view dashes = "-----";

/// Empty only at the end of the text.
std::string_view take_content_line(std::string_view& text) {
    while (!text.empty()) {
        const std::string_view line = trim(without_byte_order_mark(take_line(text)));
        if (!line.empty() && !line.starts_with('#')) return line;
    }
    return {};
}

void require_only_certificates(std::string_view text) {
    for (std::string_view line; !(line = take_content_line(text)).empty();) {
        if (line != "-----BEGIN CERTIFICATE-----") {
            throw Error(Fault::bad_input, "more text follows the END line",
                        "keep one key or signature to a file, with nothing after its END line");
        }
        while (!text.empty() && !take_content_line(text).starts_with(dashes)) continue;
    }
}

} // namespace

PemBlock::PemBlock(Source& source) {
    const std::optional<Buffer> whole = read_all(source, 1 * MiB);
    if (!whole) {
        throw Error(Fault::bad_input, "it is past the limit of 1 MiB for an SSH key or signature",
                    "check that this is the file you meant");
    }
    std::string_view text = text_of(whole->view());
    std::string_view line = take_content_line(text);
    if (line.starts_with(begin_mark)) label = trim(line.substr(begin_mark.size()), dashes);
    if (!line.ends_with(dashes) || label.empty() || label.find('-') != std::string::npos) {
        throw Error(Fault::bad_input, "its BEGIN line does not stand on a line of its own",
                    "copy it again, and keep its line breaks");
    }
    SecretBytes letters;
    while (!(line = take_content_line(text)).empty() && !line.starts_with(dashes)) {
        if (const std::size_t colon = line.find(':');
            colon != std::string_view::npos && letters.empty()) {
            headers.emplace(line.substr(0, colon), trim(line.substr(colon + 1)));
        } else {
            append(letters, bytes_of(line));
        }
    }
    if (line != "-----END " + label + "-----") throw damaged("it is cut short: it has no END line");
    require_only_certificates(text);
    std::optional<Buffer> decoded = Base64{true}.decode(text_of(letters));
    if (!decoded) throw damaged("it is damaged: it is not valid base64");
    bytes = std::move(*decoded);
}

} // namespace pkx::ssh
