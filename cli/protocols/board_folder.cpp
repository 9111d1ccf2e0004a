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
/// Strays take no memory here.
constexpr std::size_t most_entries_with_trustees = 20'000;
/// The largest election, as JSON.
constexpr std::size_t most_file_bytes = 8 * MiB;
constexpr Microseconds reading_cost(15);

Error stray(const std::string& cause) {
    return {Fault::bad_input, cause, "a board holds only intact posts: restore it, or take it off"};
}

/// Anyone may have written to the board, and opening a FIFO would wait for ever.
void require_plain_file(const fs::path& path) {
    struct stat status {};
    if (lstat(path.c_str(), &status) != 0) throw system_error("open", path);
    if (!S_ISREG(status.st_mode)) throw stray("it is not a regular file");
    if (static_cast<std::size_t>(status.st_size) > most_file_bytes) {
        throw stray("it is past the limit of 8 MiB for a file on a board");
    }
}

vote::Election read_election(const fs::path& path) {
    require_plain_file(path);
    Input input(path);
    const EnvelopeReader reader(input, {vote::election_type, vote::trustee_election_type});
    const Object& object = reader.object();
    return {find_stored_group(object.scheme), object.body, object.type->name};
}

vote::Post read_post(const fs::path& path) {
    require_plain_file(path);
    Input input(path);
    try {
        const EnvelopeReader reader(input);
        const Object& object = reader.object();
        const std::optional<Round> round = vote::round_of(object.type->name);
        if (!round) throw stray("it is " + object.type->noun() + ", not a post");
        return vote::Post::decode(*round, object.scheme, object.body);
    } catch (const Error& error) {
        if (error.fault() == Fault::system) throw;
        throw stray(error.cause());
    }
}

void save(const fs::path& path, const Object& object) {
    Output out(path, Content::binary, Replace::nothing);
    write_object(out, Format::binary, object);
    out.commit();
}

} // namespace

std::vector<fs::path> BoardFolder::entries(std::size_t most) const {
    std::vector<fs::path> paths;
    std::error_code error;
    for (fs::directory_iterator entry(path_, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        if (entry->path().filename().native().starts_with('.')) continue;
        if (paths.size() == most) {
            throw Error(Fault::bad_input,
                        path_.string() + " is past the limit of " + std::to_string(most) +
                            " files for a board",
                        "move the files that are not posts out of it");
        }
        paths.push_back(entry->path());
    }
    if (error) throw system_error("read", path_, error.value());
    std::ranges::sort(paths);
    return paths;
}

void BoardFolder::create(const vote::Election& election) const {
    if (mkdir(path_.c_str(), 0777) != 0 && errno != EEXIST) throw system_error("create", path_);
    if (!entries(most_entries).empty()) {
        throw Error(Fault::usage, path_.string() + " is not empty",
                    "give each election a new folder; not even --force reuses one");
    }
    save(path_ / election_file, {election.type(), election.scheme().name(), election.body()});
    sync_folder(path_ / "..");
}

vote::Election BoardFolder::election() const {
    const fs::path path = path_ / election_file;
    if (std::error_code unknown; !fs::exists(fs::symlink_status(path, unknown))) {
        (void)entries(most_entries); // says so if the folder itself cannot be read
        throw Error(Fault::bad_input, path_.string() + " is not a board: it has no election.pkx",
                    "name the folder that 'pkx vote create' made");
    }
    vote::Election election = concerning(path, [&] { return read_election(path); });
    const std::string id = to_hex(election.id());
    if (wanted_id_.value_or(id) != id) {
        throw Error(Fault::bad_input, "the board holds another election, " + id,
                    "check the whole ID with the organiser; until then, post nothing");
    }
    return election;
}

std::vector<fs::path> BoardFolder::post_paths(std::size_t most) const {
    std::vector<fs::path> paths = entries(most);
    std::erase(paths, path_ / election_file);
    return paths;
}

vote::Board BoardFolder::board(const vote::Election& election) const {
    const std::vector<fs::path> paths = post_paths(most_entries);
    std::vector<vote::NamedPost> posts(paths.size());
    vote::check_all(paths.size(), reading_cost, report, [&](std::size_t i) {
        posts[i] = {paths[i], concerning(paths[i], [&] { return read_post(paths[i]); })};
    });
    return {election, std::move(posts), report};
}

vote::Ledger BoardFolder::ledger(const vote::Election& election,
                                 std::optional<std::size_t> only_voter) const {
    const std::vector<fs::path> paths = post_paths(most_entries_with_trustees);
    const std::vector<std::string> names(paths.begin(), paths.end());
    return vote::Ledger(election, names, [&](std::size_t i) -> std::optional<vote::Post> {
        vote::Post post = read_post(paths[i]);
        const bool is_wanted = post.round != Round::encrypted_ballot ||
                               post.author == only_voter.value_or(post.author);
        return is_wanted ? std::optional(std::move(post)) : std::nullopt;
    });
}

std::string BoardFolder::post(const vote::Post& post) const {
    const std::string stem = name_of(post.round) + "-" + std::to_string(post.author + 1);
    fs::path path = path_ / (stem + ".pkx");
    std::error_code absent;
    for (std::size_t n = 2; fs::exists(fs::symlink_status(path, absent)); ++n) {
        path = path_ / (stem + "-" + std::to_string(n) + ".pkx");
    }
    const SecretBytes body = post.encode();
    save(path, {type_of(post.round), post.scheme, body});
    // Whatever the umask, those who can read the election must be able to read its posts.
    std::error_code unsupported;
    const fs::perms readers = fs::status(path_ / election_file, unsupported).permissions() &
                              (fs::perms::group_read | fs::perms::others_read);
    fs::permissions(path, readers, fs::perm_options::add | fs::perm_options::nofollow, unsupported);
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
