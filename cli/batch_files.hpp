// The files that --batch is given, by name or in folders.
#pragma once

#include "cli/command.hpp"
#include "core/error.hpp"

#include <sys/stat.h>

#include <functional>
#include <set>

namespace pkx::cli {

struct BatchFile {
    std::string path;
    /// Where it belongs below the folder of -o.
    std::string place;
    /// As the walk of a folder saw it; empty if it was given by name.
    std::optional<struct stat> found_as;
};

struct BatchFiles {
    std::vector<BatchFile> files;
    /// Places below the folder of -o, each after its parent.
    std::vector<std::string> folders;
    std::size_t skipped = 0;
    std::vector<Error> failures; ///< folders that could not be read
};

/// Says why a file that was found in a folder is not for this job, or else nothing.
using WhyNot = std::function<std::optional<std::string>(const std::string& path)>;

/// Refuses several files without --batch, and --batch without files.
void check_batch_operands(const Arguments& arguments);

/// It follows no link that it finds, and warns of everything that it skips. A folder that is the
/// only operand is mirrored by the folder of -o itself, and any other under its own name.
[[nodiscard]] BatchFiles list_batch_files(const Arguments& arguments, const WhyNot& why_not);

/// For a job on encrypted files. A folder without any is what a backup looks like whose disk is not
/// mounted.
void require_some(const BatchFiles& given);

/// Skips what is an encrypted file neither by its name nor by its start.
[[nodiscard]] std::optional<std::string> unless_encrypted(const std::string& path);

/// Names in folders. Two paths are one name only if their folders are one, which their spelling
/// cannot tell: link/../x need not be x.
class NameSet {
public:
    /// False if it was there already.
    bool insert(const std::string& path);

private:
    std::map<std::string, std::string> real_folders_;
    std::set<std::string> names_;
};

} // namespace pkx::cli
