#include "cli/keys/list_files.hpp"

#include "cli/io/paths.hpp"
#include "cli/keys/key_files.hpp"
#include "formats/text.hpp"

#include <filesystem>
#include <set>

namespace pkx::cli {
namespace {

namespace fs = std::filesystem;

/// A file's name may hold a #, so there a comment starts only after a space.
std::string path_on(std::string_view line) {
    return std::string(trim(line.substr(0, std::min(line.find(" #"), line.find("\t#")))));
}

class ListTree {
public:
    explicit ListTree(const ReadList& read) : read_(read) {}

    void load(const std::string& path) {
        Input input(path, folder_of_keys_remedy);
        // A list that is piped in has no folder but the current one.
        const fs::path place = input.is_own_file() ? fs::path(follow_links(path)) : fs::path();
        std::error_code ignored;
        open_.push_back(fs::canonical(place, ignored));
        concerning(input.name(), [&] {
            read_(input, [&](std::string_view line) { return follow(place.parent_path(), line); });
        });
        open_.pop_back();
    }

private:
    static constexpr std::size_t most_depth = 16;

    bool follow(const fs::path& folder, std::string_view line) {
        const std::string name = path_on(line);
        if (is_key_itself(name) || contains(name, {"\0", 1})) return false;
        const fs::path path = (folder.empty() && name == "-" ? "." : folder) / name;
        std::error_code failure;
        const fs::path real = fs::canonical(path, failure);
        if (failure == std::errc::permission_denied && !is_secret_key(kind_of(line))) {
            throw system_error("open", path, failure.value());
        }
        if (failure) return false;
        if (!fs::is_regular_file(real, failure)) {
            throw Error(Fault::usage, path.string() + " is a folder, a device or a pipe",
                        "name each key's file on a line of its own");
        }
        if (std::ranges::find(open_, real) != open_.end()) {
            throw Error(Fault::bad_input, "it leads back to " + path.string(),
                        "remove the line: a list may not include itself");
        }
        if (!seen_.insert(real).second) return true;
        if (open_.size() == most_depth || seen_.size() > 2 * most_recipients) {
            throw Error(Fault::bad_input,
                        "the lists are past the limit of 16 levels or 2,048 files",
                        "put the keys into fewer lists");
        }
        load(path);
        return true;
    }

    const ReadList& read_;
    std::vector<fs::path> open_;
    std::set<fs::path> seen_;
};

} // namespace

Recipients load_recipient_list(const std::string& path, KeyHost& host, std::size_t files,
                               const SkipUnusable& skip) {
    Input input(path, folder_of_keys_remedy);
    return concerning(input.name(), [&] {
        return read_recipients(input, {input.name(), host, files}, skip);
    });
}

void read_list_tree(const std::string& path, const ReadList& read) {
    ListTree(read).load(path);
}

} // namespace pkx::cli
