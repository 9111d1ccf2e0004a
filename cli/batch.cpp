#include "cli/batch.hpp"

#include "cli/io/paths.hpp"
#include "cli/io/process.hpp"
#include "cli/io/progress_bar.hpp"
#include "cli/io/terminal.hpp"
#include "core/parallel.hpp"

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
    std::string input;
    std::string output;
    bool is_large = false;
    std::unique_ptr<Output> out;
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
};

std::optional<fs::path> output_folder(const Arguments& arguments) {
    const auto folder = arguments.value("output");
    if (!folder) return std::nullopt;
    std::error_code error;
    if (fs::exists(*folder, error) && !fs::is_directory(*folder, error)) {
        throw Error(Fault::usage, *folder + " is not a folder", "with --batch, -o names a folder");
    }
    fs::create_directories(*folder, error);
    if (error) throw system_error("create", *folder, error.value());
    return *folder;
}

/// Names in folders. Two paths are one name only if their folders are one, which their spelling
/// cannot tell: link/../x need not be x.
class NameSet {
public:
    /// False if it was there already.
    bool insert(const std::string& path) {
        const auto [folder, is_new] = real_folders_.try_emplace(folder_of(path));
        if (is_new) {
            std::error_code missing;
            folder->second = fs::canonical(folder->first, missing);
            if (missing) folder->second = folder->first;
        }
        return names_.insert(folder->second + '/' + last_name_of(path)).second;
    }

private:
    std::map<std::string, std::string> real_folders_;
    std::set<std::string> names_;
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

std::vector<Item> plan(const Arguments& arguments, const BatchJob& job) {
    const std::optional<fs::path> folder = output_folder(arguments);
    std::vector<Item> items;
    NameSet inputs;
    NameSet outputs;
    for (const std::string& path : arguments.operands()) {
        if (!inputs.insert(path)) continue;
        remember_input(path);
        Item& item = items.emplace_back(Item{path});
        std::error_code unknown;
        item.is_large = fs::file_size(path, unknown) >= large_file;
        if (!job.rename) continue;
        item.attempt([&] {
            const fs::path beside = job.rename(path);
            item.output = folder ? *folder / beside.filename() : beside;
            if (item.output == "-") item.output = "./-";
            if (!outputs.insert(item.output)) {
                throw Error(Fault::usage, path + ": an earlier file also goes to " + item.output,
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

void convert(Item& item, const BatchJob& job, Replace replace) {
    require_no_stream(item.input);
    Input input(item.input);
    if (!job.rename) {
        NullSink nowhere;
        return job.convert(input, nowhere);
    }
    require_no_stream(item.output);
    item.out = std::make_unique<Output>(item.output, job.content, replace);
    job.convert(input, *item.out);
    item.out->finish();
}

/// All are written, then all flushed, then all named: the waits for the disk overlap, and each
/// folder is flushed once.
void run_group(std::span<Item> items, const BatchJob& job, Replace replace, Progress& progress) {
    const auto convert_if = [&](bool large, Item& item) {
        if (item.is_large != large) return;
        item.attempt([&] { convert(item, job, replace); });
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

void check_batch_operands(const Arguments& arguments) {
    const std::vector<std::string>& files = arguments.operands();
    if (!arguments.has("batch") && files.size() > 1) {
        throw Error(Fault::usage, "several files are given",
                    "add --batch to treat each by itself, or name the output with -o");
    }
    if (arguments.has("batch") && (files.empty() || std::ranges::count(files, "-") != 0)) {
        throw Error(Fault::usage, "--batch needs named files",
                    "list the files, or leave out --batch to read standard input");
    }
}

void run_batch(const Arguments& arguments, const BatchJob& job) {
    std::vector<Item> items = plan(arguments, job);
    ProgressBar progress(job.task, ProgressBar::Unit::steps);
    progress.expect(items.size());
    std::vector<Fault> faults;
    for (std::span<Item> rest(items); !rest.empty();) {
        const std::span<Item> group = rest.first(std::min(group_size(), rest.size()));
        run_group(group, job, replace_policy(arguments), progress);
        for (const Item& item : group) {
            if (!item.failure) continue;
            report(*item.failure);
            faults.push_back(item.failure->fault());
        }
        rest = rest.subspan(group.size());
    }
    if (faults.empty()) return;
    throw Error(faults.front(),
                std::to_string(faults.size()) + " of " + std::to_string(items.size()) +
                    " files failed",
                "each is named above; any others are done");
}

} // namespace pkx::cli
