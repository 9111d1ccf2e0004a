#include "cli/batch_files.hpp"

#include "cli/io/input.hpp"
#include "cli/io/paths.hpp"
#include "cli/io/terminal.hpp"
#include "containers/encrypted_file.hpp"

#include <dirent.h>
#include <fcntl.h>

#include <filesystem>

namespace pkx::cli {
namespace {

namespace fs = std::filesystem;

struct CloseFolder {
    void operator()(DIR* folder) const { closedir(folder); }
};

class Lister {
public:
    Lister(const Arguments& arguments, const WhyNot& why_not)
        : output_(arguments.value("output").value_or("")), why_not_(why_not) {}

    void add_file(BatchFile file) {
        if (!names_.insert(file.path)) return;
        remember_input(file.path);
        found_.files.push_back(std::move(file));
    }

    /// Each folder is entered from its open parent, so a link that takes its place leads nowhere.
    void walk(int parent, const fs::path& path, const fs::path& place) {
        const bool is_operand = parent == AT_FDCWD;
        const int fd = openat(parent, (is_operand ? path : path.filename()).c_str(),
                              O_RDONLY | O_DIRECTORY | O_CLOEXEC | (is_operand ? 0 : O_NOFOLLOW));
        const std::unique_ptr<DIR, CloseFolder> folder(fd < 0 ? nullptr : fdopendir(fd));
        if (!folder) return found_.failures.push_back(system_error("read", path));
        if (!place.empty()) found_.folders.push_back(place);
        std::set<std::string> names;
        for (const dirent* entry = nullptr;
             (errno = 0, entry = readdir(folder.get())) != nullptr;) {
            names.insert(entry->d_name);
        }
        if (errno != 0) found_.failures.push_back(system_error("read", path));
        for (const std::string& name : names) {
            if (name != "." && name != "..") visit(fd, path / name, place / name);
        }
    }

    BatchFiles take() && { return std::move(found_); }

private:
    void visit(int parent, const fs::path& path, const fs::path& place) {
        struct stat status {};
        std::error_code missing;
        if (fstatat(parent, path.filename().c_str(), &status, AT_SYMLINK_NOFOLLOW) != 0) {
            found_.failures.push_back(system_error("read", path));
        } else if (S_ISLNK(status.st_mode)) {
            skip(path, "it is a link");
        } else if (S_ISDIR(status.st_mode) && fs::equivalent(path, output_, missing)) {
            skip(path, "the output goes there");
        } else if (S_ISDIR(status.st_mode)) {
            walk(parent, path, place);
        } else if (!S_ISREG(status.st_mode)) {
            skip(path, "it is not a regular file");
        } else if (const auto reason = why_not_(path)) {
            skip(path, *reason);
        } else {
            add_file({path, place, status});
        }
    }

    void skip(const std::string& path, const std::string& reason) {
        warn("skipping " + path + ": " + reason, "");
        ++found_.skipped;
    }

    fs::path output_;
    const WhyNot& why_not_;
    NameSet names_;
    BatchFiles found_;
};

/// "photos" for photos, photos/ and photos/.
fs::path own_name_of(const fs::path& folder) {
    const fs::path name = (folder.has_filename() ? folder : folder.parent_path()).filename();
    std::error_code unknown;
    return name == "." || name == ".." ? fs::canonical(folder, unknown).filename() : name;
}

} // namespace

bool NameSet::insert(const std::string& path) {
    const auto [folder, is_new] = real_folders_.try_emplace(folder_of(path));
    if (is_new) {
        std::error_code missing;
        folder->second = fs::canonical(folder->first, missing);
        if (missing) folder->second = folder->first;
    }
    return names_.insert(folder->second + '/' + last_name_of(path)).second;
}

void check_batch_operands(const Arguments& arguments) {
    const std::vector<std::string>& files = arguments.operands();
    if (!arguments.has("batch") && files.size() > 1) {
        throw Error(Fault::usage, "several files are given",
                    "add --batch to treat each by itself, or name the output with -o");
    }
    if (arguments.has("batch") && (files.empty() || std::ranges::count(files, "-") != 0)) {
        throw Error(Fault::usage, "--batch needs named files",
                    "list the files or folders, or leave out --batch to read standard input");
    }
}

BatchFiles list_batch_files(const Arguments& arguments, const WhyNot& why_not) {
    Lister lister(arguments, why_not);
    for (const std::string& path : arguments.operands()) {
        if (std::error_code unknown; fs::is_directory(path, unknown)) {
            lister.walk(AT_FDCWD, path, arguments.operands().size() == 1 ? "" : own_name_of(path));
        } else {
            lister.add_file({path, last_name_of(path)});
        }
    }
    return std::move(lister).take();
}

void require_some(const BatchFiles& given) {
    if (!given.files.empty() || !given.failures.empty()) return;
    throw Error(Fault::usage, "there is no encrypted file to work on", "check the folder's name");
}

std::optional<std::string> unless_encrypted(const std::string& path) {
    if (without_suffix(path)) return std::nullopt;
    try {
        FileSource file(Descriptor::open(path, O_RDONLY | O_NONBLOCK | O_NOFOLLOW));
        if (PeekSource start(file); seems_encrypted(start)) return std::nullopt;
    } catch (const Error&) {
        return std::nullopt; // it may be one, and the job will say why it cannot be read
    }
    return "it is not an encrypted file";
}

} // namespace pkx::cli
