#include "cli/protocols/board_folder.hpp"

#include "cli/io/input.hpp"
#include "cli/io/output.hpp"
#include "cli/io/terminal.hpp"
#include "protocols/keyed_list.hpp"

namespace pkx::cli {
namespace {

namespace fs = std::filesystem;
using vote::Round;

constexpr std::string_view election_file = "election.pkx";
/// Room for a few strays, so that they can be named.
constexpr std::size_t most_entries = 4 * vote::most_voters;
/// The largest election, as JSON.
constexpr std::size_t most_file_bytes = 8 * MiB;

Error stray(const std::string& cause) {
    return {Fault::bad_input, cause, "a board holds only intact posts: restore it, or take it off"};
}

/// Anyone may have written to the board, and opening a FIFO would wait for ever.
void require_plain_file(const fs::path& path) {
    struct stat status {};
    if (lstat(path.c_str(), &status) != 0) throw system_error("open", path);
    if (!S_ISREG(status.st_mode)) throw stray(path.string() + " is not a regular file");
    if (static_cast<std::size_t>(status.st_size) > most_file_bytes) {
        throw stray(path.string() + " is past the limit of 8 MiB for a file on a board");
    }
}

vote::Election read_election(const fs::path& path) {
    require_plain_file(path);
    Input input(path);
    const EnvelopeReader reader = read_envelope(input, {vote::election_type});
    return concerning(input.name(), [&] {
        return vote::Election(find_stored_group(reader.object().scheme), reader.object().body);
    });
}

vote::Post read_post(const fs::path& path) {
    require_plain_file(path);
    Input input(path);
    try {
        const EnvelopeReader reader(input);
        const Object& object = reader.object();
        for (const Round round : vote::rounds) {
            if (object.type->name != type_of(round)) continue;
            return vote::Post::decode(round, object.scheme, object.body);
        }
        throw stray("it is " + object.type->noun() + ", not a post");
    } catch (const Error& error) {
        if (error.fault() == Fault::system) throw;
        throw stray(error.cause()).about(input.name());
    }
}

void save(const fs::path& path, const Object& object) {
    Output out(path, Content::binary, Replace::nothing);
    write_object(out, Format::binary, object);
    out.commit();
}

} // namespace

std::vector<fs::path> BoardFolder::entries() const {
    std::vector<fs::path> paths;
    std::error_code error;
    for (fs::directory_iterator entry(path_, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        if (entry->path().filename().native().starts_with('.')) continue;
        if (paths.size() == most_entries) {
            throw stray(path_.string() + " is past the limit of 4,000 files for a board");
        }
        paths.push_back(entry->path());
    }
    if (error) throw system_error("read", path_, error.value());
    std::ranges::sort(paths);
    return paths;
}

void BoardFolder::create(const vote::Election& election) const {
    if (mkdir(path_.c_str(), 0777) != 0 && errno != EEXIST) throw system_error("create", path_);
    if (!entries().empty()) {
        throw Error(Fault::usage, path_.string() + " is not empty",
                    "give each election a new folder; not even --force reuses one");
    }
    save(path_ / election_file, {vote::election_type, election.scheme().name(), election.body()});
    sync_folder(path_ / "..");
}

vote::Board BoardFolder::read() const {
    std::vector<fs::path> paths = entries();
    if (std::erase(paths, path_ / election_file) == 0) {
        throw Error(Fault::bad_input, path_.string() + " is not a board: it has no election.pkx",
                    "name the folder that 'pkx vote create' made");
    }
    vote::Election election = read_election(path_ / election_file);
    std::vector<vote::NamedPost> posts(paths.size());
    vote::check_all(paths.size(), Microseconds(15), report, [&](std::size_t i) {
        posts[i] = {paths[i], read_post(paths[i])};
    });
    return {std::move(election), std::move(posts), report};
}

std::string BoardFolder::post(const vote::Post& post) const {
    const fs::path path =
        path_ / (name_of(post.round) + "-" + std::to_string(post.voter + 1) + ".pkx");
    const SecretBytes body = post.encode();
    if (std::error_code absent; fs::exists(fs::symlink_status(path, absent))) {
        throw Error(Fault::usage, path.string() + " is taken by another post",
                    "rename that file; a post counts by its content");
    }
    save(path, {type_of(post.round), post.scheme, body});
    return path;
}

bool BoardFolder::contains(const fs::path& file) const {
    std::error_code unresolved;
    fs::path folder = fs::weakly_canonical(fs::absolute(file), unresolved);
    while (folder.has_relative_path()) {
        folder = folder.parent_path();
        if (fs::equivalent(folder, path_, unresolved)) return true;
    }
    return false;
}

} // namespace pkx::cli
