#include "cli/protocols/lists.hpp"

#include "cli/keys/key_files.hpp"

#include <filesystem>

namespace pkx::cli {

PublicKey load_recipient(const Arguments& arguments, Use use) {
    PublicKey key = load_public_key(arguments.value("recipient").value());
    key.scheme().require(use);
    require_strength(key.scheme(), arguments);
    return key;
}

bool is_same_destination(const std::string& a, const std::string& b) {
    const auto resolve = [](const std::string& output) {
        const auto path = std::filesystem::absolute(output == "-" ? "/dev/stdout" : output);
        std::error_code unresolved;
        const auto resolved = std::filesystem::weakly_canonical(path, unresolved);
        return unresolved ? path : resolved;
    };
    return resolve(a) == resolve(b);
}

} // namespace pkx::cli
