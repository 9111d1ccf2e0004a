#include "cli/keys/old_keys.hpp"

#include "cli/io/output.hpp"
#include "cli/io/paths.hpp"
#include "cli/io/terminal.hpp"
#include "core/topic.hpp"
#include "formats/text.hpp"
#include "formats/types/types.hpp"

#include <fcntl.h>

#include <filesystem>

namespace pkx::cli {
namespace {

namespace fs = std::filesystem;

/// The number that starts the names that pkx gives, or zero.
std::uint64_t generation_of(const std::string& path) {
    const std::string name = last_name_of(path);
    return parse_whole_number(name.substr(0, name.find('-')), UINT32_MAX).value_or(0);
}

bool has_content(const std::string& path, ByteView content) {
    FileSource file(Descriptor::open(path, O_RDONLY));
    const std::optional<Buffer> found = read_all(file, most_key_file_bytes);
    // Only whether two files are copies is told.
    return found && ct::declassify(ct::equal(found->view(), content));
}

} // namespace

std::string old_keys_folder() {
    return folder_of(default_key_stem()) + "/old";
}

std::vector<std::string> old_key_paths() {
    if (!has_config_folder()) return {};
    std::vector<std::string> paths;
    std::error_code failure;
    for (fs::directory_iterator entry(old_keys_folder(), failure); entry != end(entry);
         entry.increment(failure)) {
        const std::string name = entry->path().filename();
        if (name.ends_with(".key") && !name.starts_with('.')) paths.push_back(entry->path());
    }
    // A service may well run with a home that it cannot enter, and then has no keys there.
    if (std::error_code ignored; failure && fs::is_directory(old_keys_folder(), ignored)) {
        throw system_error("read", old_keys_folder(), failure.value());
    }
    std::ranges::sort(paths, std::greater(),
                      [](const std::string& path) { return std::pair(generation_of(path), path); });
    return paths;
}

void for_each_old_key(const std::function<void(const std::string& path)>& visit) {
    for (const std::string& path : old_key_paths()) {
        try {
            visit(path);
        } catch (const Error& error) {
            // One that only signs or calculates is intact, and of no use here.
            if (error.topic() == Topic::schemes) continue;
            const bool is_named = error.cause().find(path) != std::string::npos;
            warn("an old key is left out: " + (is_named ? error : error.about(path)).cause(),
                 error.remedy());
        }
    }
}

std::string keep_old_key(const SecretKeyFile& key) {
    MemorySink copy;
    write_secret_key(copy, key.key, key.format);
    const Fingerprint fingerprint = fingerprint_of(key.key);
    const std::string tag = '-' + to_hex(ByteView(fingerprint).first(8));

    // A rotation that failed later on may have made the copy already.
    const std::vector<std::string> earlier = old_key_paths();
    const bool is_kept = !earlier.empty() && earlier[0].ends_with(tag + ".key") &&
                         has_content(earlier[0], copy.view());
    const std::uint64_t last = earlier.empty() ? 0 : generation_of(earlier[0]);
    const std::string stem =
        old_keys_folder() + '/' + std::to_string(last + (is_kept ? 0 : 1)) + tag;
    if (!is_kept) {
        Output out(stem + ".key", Content::secret, Replace::nothing);
        out.write(copy.view());
        out.commit();
    }
    if (const auto half = public_key_beside(key.name, fingerprint)) {
        Output out(stem + ".pub", Content::binary, Replace::other_files);
        write_object(out, key_format(half->bytes().size(), std::nullopt), object_of(*half));
        out.commit();
    }
    sync_folder(old_keys_folder());
    return stem + ".key";
}

} // namespace pkx::cli
