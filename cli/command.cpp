#include "cli/command.hpp"

#include "core/error.hpp"
#include "core/spelling.hpp"

namespace pkx::cli {

std::vector<std::string> Arguments::values(std::string_view name) const {
    const auto found = given_.find(name);
    return found == given_.end() ? std::vector<std::string>{} : found->second;
}

std::optional<std::string> Arguments::value(std::string_view name) const {
    return has(name) ? std::optional(values(name).front()) : std::nullopt;
}

std::optional<std::uint64_t> Arguments::number(std::string_view name, std::uint64_t least,
                                               std::uint64_t most) const {
    const auto text = value(name);
    if (!text) return std::nullopt;
    const auto parsed = parse_whole_number(*text);
    if (!parsed || *parsed < least || *parsed > most) {
        throw Error(Fault::usage, "--" + std::string(name) + " cannot be " + quote(*text),
                    "give a whole number from " + std::to_string(least) + " to " +
                        std::to_string(most));
    }
    return parsed;
}

} // namespace pkx::cli
