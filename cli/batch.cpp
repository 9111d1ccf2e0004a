#include "cli/batch.hpp"

#include "cli/io/file_identity.hpp"
#include "cli/io/paths.hpp"
#include "cli/io/process.hpp"
#include "cli/io/progress_bar.hpp"
#include "cli/io/terminal.hpp"
#include "core/parallel.hpp"
#include "core/spelling.hpp"

#include <sys/resource.h>

#include <filesystem>
#include <map>
#include <set>

namespace pkx::cli {
namespace {

namespace fs = std::filesystem;

// A file this large keeps every core busy by itself.
constexpr std::uint64_t large_file = 2 * MiB;

struct Item {
    const BatchFile& input;
    std::string output;
    Replace replace = Replace::nothing;
    bool is_large = false;
    std::unique_ptr<Output> out;
    std::string remark;
    std::optional<std::string> folder;
    std::optional<Error> failure;

    void attempt(const std::function<void()>& step) {
        if (failure) return;
        try {
            step();
        } catch (...) {
            failure = current_error();
            out.reset();
        }
    }

    /// A plugin's failure, for one, does not say which file it was about.
    [[nodiscard]] Error named_failure() const {
        const Error& error = failure.value();
        const auto names = [&](const std::string& path) {
            return !path.empty() && error.cause().find(path) != std::string::npos;
        };
        return names(input.path) || names(output) ? error : error.about(input.path);
    }
};

/// The folder of -o, and those below it that mirror the input's.
class Mirror {
public:
    Mirror(const std::string& root, Content content)
        : root_(root), mode_(content == Content::plaintext ? 0700 : 0777) {
        std::error_code error;
        if (fs::exists(root, error) && !fs::is_directory(root, error)) {
            throw Error(Fault::usage, root + " is not a folder", "with --batch, -o names a folder");
        }
        fs::create_directories(root, error);
        if (error) throw system_error("create", root, error.value());
    }

    void add_folder(const std::string& place) {
        const fs::path path = path_of(place);
        std::error_code unknown;
        if (mkdir(path.c_str(), mode_) == 0) {
            changed_.insert(folder_of(path));
        } else if (errno != EEXIST) {
            throw system_error("create", path);
        } else if (!fs::is_directory(fs::symlink_status(path, unknown))) {
            throw Error(Fault::usage,
                        path.string() + " is a link or a file, where a folder belongs",
                        "remove it, or choose another folder with -o");
        }
        ready_.insert(place);
    }

    [[nodiscard]] fs::path path_of(const fs::path& place) const {
        if (ready_.contains(place.parent_path())) return root_ / place;
        throw Error(Fault::system,
                    "cannot create " + (root_ / place).string() + " without its folder",
                    "see why that could not be made");
    }

    void sync() const { std::ranges::for_each(changed_, sync_folder); }

private:
    fs::path root_;
    mode_t mode_;
    std::set<std::string> ready_{""};
    std::set<std::string> changed_;
};

/// A FIFO or a device could keep all the other files waiting for ever.
void require_no_stream(const std::string& path) {
    std::error_code unknown;
    if (const fs::file_status status = fs::status(path, unknown);
        fs::is_other(status) && !fs::is_block_file(status)) {
        throw Error(Fault::usage, path + " is not a regular file",
                    "give a FIFO or a device a run of its own, without --batch");
    }
}

std::vector<Item> plan(const Arguments& arguments, const BatchFiles& given, const BatchJob& job,
                       const std::optional<Mirror>& mirror) {
    std::vector<Item> items;
    NameSet outputs;
    for (const BatchFile& file : given.files) {
        Item& item = items.emplace_back(Item{file});
        std::error_code unknown;
        item.is_large = fs::file_size(file.path, unknown) >= large_file;
        if (!job.rename) continue;
        item.attempt([&] {
            const fs::path beside = job.rename(file.path);
            const fs::path place = fs::path(file.place).replace_filename(beside.filename());
            item.output = mirror ? mirror->path_of(place) : beside;
            item.replace =
                !mirror && beside == file.path ? Replace::own_input : replace_policy(arguments);
            if (item.output == "-") item.output = "./-";
            if (!outputs.insert(item.output)) {
                throw Error(Fault::usage,
                            file.path + ": an earlier file also goes to " + item.output,
                            "give files of the same name separate runs and folders");
            }
        });
    }
    return items;
}

/// How many outputs may wait, open, for one trip to the disk.
std::size_t group_size() {
    rlimit files{};
    getrlimit(RLIMIT_NOFILE, &files);
    // Each holds up to three descriptors: its own, its folder's and a lock.
    return std::clamp<std::size_t>(files.rlim_cur / 5, 1, 256);
}

/// A link in a folder could lead anywhere, so neither side of a file that was found may be one.
void require_no_link(const Item& item, const struct stat& found, const struct stat& opened) {
    if ((found.st_dev != opened.st_dev || found.st_ino != opened.st_ino) &&
        !is_untouched(found, opened)) {
        throw Error(Fault::system, item.input.path + " was replaced since its folder was read",
                    "try again when nothing else touches it");
    }
    if (std::error_code missing; fs::is_symlink(item.output, missing)) {
        throw Error(Fault::usage, item.output + " is a link, which --batch does not write through",
                    "remove it, or choose another folder with -o");
    }
}

void convert(Item& item, const BatchJob& job) {
    require_no_stream(item.input.path);
    Input input(item.input.path);
    if (item.input.found_as) require_no_link(item, *item.input.found_as, input.status());
    if (!job.rename) {
        NullSink nowhere;
        item.remark = job.convert(input, nowhere);
        return;
    }
    if (item.replace == Replace::own_input) input.require_rewritable("write new files with -o");
    require_no_stream(item.output);
    item.out = std::make_unique<Output>(item.output, job.content, item.replace);
    item.remark = job.convert(input, *item.out);
    item.out->finish();
}

/// All are written, then all flushed, then all named: the waits for the disk overlap, and each
/// folder is flushed once.
void run_group(std::span<Item> items, const BatchJob& job, Progress& progress) {
    const auto convert_if = [&](bool large, Item& item) {
        if (item.is_large != large) return;
        item.attempt([&] { convert(item, job); });
        progress.advance(1);
    };
    for (Item& item : items) convert_if(true, item);
    parallel_for(items.size(), Microseconds(300),
                 [&](std::size_t i) { convert_if(false, items[i]); });
    if (!job.rename) return;
    parallel_for(items.size(), Microseconds(100),
                 [&](std::size_t i) { items[i].attempt([&] { items[i].out->flush(); }); });
    for (Item& item : items) {
        item.attempt([&] { item.folder = item.out->publish(); });
        item.out.reset();
    }
    std::set<std::string> synced;
    for (Item& item : items) {
        if (!item.folder || synced.contains(*item.folder)) continue;
        item.attempt([&] {
            sync_folder(*item.folder);
            synced.insert(*item.folder);
        });
    }
}

} // namespace

void run_batch(const Arguments& arguments, const BatchFiles& given, const BatchJob& job) {
    std::vector<Fault> faults;
    const auto fail = [&](const Error& error) {
        report(error);
        faults.push_back(error.fault());
    };
    std::ranges::for_each(given.failures, fail);
    std::optional<Mirror> mirror;
    if (const auto root = arguments.value("output")) {
        mirror.emplace(*root, job.content);
        for (const std::string& place : given.folders) {
            try {
                mirror->add_folder(place);
            } catch (const Error& error) {
                fail(error);
            }
        }
        mirror->sync();
    }

    std::vector<Item> items = plan(arguments, given, job, mirror);
    std::map<std::string, std::size_t> files_by_remark;
    const std::size_t total = items.size() + faults.size();
    {
        ProgressBar progress(job.task, ProgressBar::Unit::steps);
        progress.expect(items.size());
        for (std::span<Item> rest(items); !rest.empty();) {
            const std::span<Item> group = rest.first(std::min(group_size(), rest.size()));
            run_group(group, job, progress);
            for (const Item& item : group) {
                if (item.failure) fail(item.named_failure());
                if (!item.failure && !item.remark.empty()) ++files_by_remark[item.remark];
            }
            rest = rest.subspan(group.size());
        }
    }

    for (const auto& [remark, files] : files_by_remark) note(counted(files, "file") + ' ' + remark);
    const std::string done =
        counted(total - faults.size(), "file") + ' ' + job.done +
        (given.skipped == 0 ? "" : ", " + std::to_string(given.skipped) + " skipped");
    if (faults.empty()) return note(done);
    throw Error(faults.front(),
                std::to_string(faults.size()) + " of " + std::to_string(total) + " files failed; " +
                    done,
                "each failure is named above");
}

} // namespace pkx::cli
