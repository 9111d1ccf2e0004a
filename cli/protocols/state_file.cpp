#include "cli/protocols/state_file.hpp"

#include "cli/io/output.hpp"
#include "cli/io/terminal.hpp"
#include "cli/keys/key_files.hpp"
#include "protocols/keyed_list.hpp"

namespace pkx::cli {
namespace {

bool is_stream(const std::string& path) {
    return path == "-" || descriptor_named(path);
}

std::string state_path(const Arguments& arguments, const vote::Election& election) {
    if (const auto path = arguments.value("state")) {
        if (!is_stream(*path)) return *path;
        throw Error(Fault::usage, "the state must be a file, since it records what you post",
                    "name one with --state");
    }
    const auto named = arguments.value("identity");
    const std::string key = named ? *named : default_key_path();
    if (is_stream(key)) {
        throw Error(Fault::usage, "the key is not in a file, so the state cannot lie beside it",
                    "name a file with --state");
    }
    return key.substr(0, key.size() - (key.ends_with(".key") ? 4 : 0)) + "." +
           abbreviated(election.id()) + ".state";
}

EnvelopeReader read_state(Input& input) {
    return read_envelope(input, {vote::state_type, vote::bare_state_type});
}

} // namespace

StateFile::StateFile(const Arguments& arguments, const BoardFolder& folder,
                     const vote::Election& election, const SecretKey& key)
    : election_(election), key_(key), path_(state_path(arguments, election)) {
    if (folder.contains(path_)) {
        throw Error(Fault::usage, "the state is secret, and " + path_ + " is on the board",
                    "name a file elsewhere with --state");
    }
}

bool StateFile::exists() const {
    std::error_code unknown;
    return std::filesystem::exists(path_, unknown) || unknown;
}

vote::State StateFile::load() {
    if (!exists()) {
        throw Error(Fault::system, "there is no state at " + path_,
                    "name the one that your first post made with --state; if it is lost, you can "
                    "take no further step in this election");
    }
    Input input(path_);
    const EnvelopeReader reader = read_state(input);
    checksum_ = reader.object().checksum;
    return concerning(input.name(), [&] {
        vote::State state = vote::State::decode(reader.object().body, reader.object().type->name);
        state.require_for(election_, key_.fingerprint());
        return state;
    });
}

vote::State StateFile::load_or_make(Rng& rng) {
    if (!exists()) return vote::new_state(election_, key_, rng);
    try {
        if (std::error_code unknown; std::filesystem::is_regular_file(path_, unknown))
            return load();
    } catch (const Error& error) {
        if (error.fault() == Fault::system) throw;
    }
    throw Error(Fault::usage, path_ + " already exists, and is not your state for this election",
                "name a new file with --state; not even --force replaces one");
}

void StateFile::save(const vote::State& state) {
    const SecretBytes body = state.encode();
    const Object object(vote::state_type, election_.scheme().name(), body);
    if (checksum_ == object.checksum) return;
    const bool is_new = !checksum_;
    std::optional<Input> old;
    if (!is_new) {
        old.emplace(path_).require_rewritable(
            "keep one state, in a file of its own, so that it records all that you post");
        if (read_state(*old).object().checksum != checksum_) {
            throw Error(Fault::system, path_ + " was changed while pkx worked on it",
                        "nothing more was posted; try again when no other pkx uses it");
        }
    }
    Output out(path_, Content::text, is_new ? Replace::nothing : Replace::own_input);
    out.make_private();
    write_object(out, Format::json, object);
    out.commit();
    checksum_ = object.checksum;
    if (is_new) note("made " + path_ + "; keep it safe until the count, and then delete it");
}

} // namespace pkx::cli
