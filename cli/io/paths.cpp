#include "cli/io/paths.hpp"

#include "cli/io/descriptor.hpp"
#include "platform/files.hpp"

#include <filesystem>

namespace pkx::cli {

namespace fs = std::filesystem;

std::string follow_links(const std::string& path) {
    constexpr int most_links = 40;
    fs::path end = path;
    std::error_code not_a_link;
    for (int links = 0; links < most_links && !descriptor_named(end.native()); ++links) {
        const fs::path next = fs::read_symlink(end, not_a_link);
        if (not_a_link) break;
        end = end.parent_path() / next;
    }
    return end;
}

std::string folder_of(const std::string& path) {
    const fs::path folder = fs::path(path).parent_path();
    return folder.empty() ? "." : folder;
}

std::string last_name_of(const std::string& path) {
    return fs::path(path).filename();
}

std::optional<struct stat> occupant_of(const std::string& path) {
    struct stat status {};
    if (platform::fresh_status(path.c_str(), status) == 0) return status;
    if (errno != ENOENT) throw system_error("create", path);
    return std::nullopt;
}

} // namespace pkx::cli
