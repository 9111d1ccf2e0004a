#include "cli/protocols/voter.hpp"

#include "cli/io/output.hpp"
#include "cli/io/terminal.hpp"
#include "cli/keys/key_files.hpp"
#include "formats/text.hpp"
#include "protocols/keyed_list.hpp"

namespace pkx::cli {
namespace {

ct::Mask parse_choice(std::string_view text) {
    const auto is = [&](std::string_view word) {
        return ct::equal(bytes_of(text), bytes_of(word));
    };
    const ct::Mask is_yes = is("1") | is("yes");
    // The verdict is the same for every vote that is cast.
    if (!ct::declassify(is_yes | is("0") | is("no"))) {
        throw Error(Fault::usage, "the choice is not yes, no, 1 or 0",
                    "give one of them with --choice, or on standard input");
    }
    return is_yes;
}

} // namespace

vote::Board read_board(const Arguments& arguments) {
    vote::Board board = BoardFolder(arguments.operands().front()).read();
    const std::string id = to_hex(board.election().id());
    if (arguments.value("election").value_or(id) != id) {
        throw Error(Fault::bad_input, "the board holds another election, " + id,
                    "check the whole ID with the organiser; until then, post nothing");
    }
    return board;
}

VoterSession::VoterSession(const Arguments& arguments, vote::Round round)
    : arguments_(arguments), folder_(arguments.operands().front()), board_(read_board(arguments)),
      key_(load_secret_key(arguments)) {
    vote::require_turn(board_, round, key_.fingerprint());
    require_strength(board_.election().scheme(), arguments);
    require_strength(key_.scheme(), arguments);
}

std::string VoterSession::state_path() const {
    if (const auto path = arguments_.value("state")) return *path;
    const auto named = arguments_.value("identity");
    const std::string key = named ? *named : default_key_path();
    if (key == "-" || descriptor_named(key)) {
        throw Error(Fault::usage, "the key is not in a file, so the state cannot lie beside it",
                    "name a file with --state");
    }
    return key.substr(0, key.size() - (key.ends_with(".key") ? 4 : 0)) + "." +
           abbreviated(board_.election().id()) + ".state";
}

vote::State VoterSession::load_state() const {
    const std::string path = state_path();
    if (std::error_code unknown;
        path != "-" && !std::filesystem::exists(path, unknown) && !unknown) {
        throw Error(Fault::system, "there is no state at " + path,
                    "name the one that 'pkx vote register' wrote with --state; if it is lost, "
                    "the election must be held again");
    }
    Input input(path);
    const EnvelopeReader reader = read_envelope(input, {vote::state_type});
    return concerning(input.name(), [&] {
        vote::State state = vote::State::decode(reader.object().body);
        state.require_for(board_.election(), key_.fingerprint());
        return state;
    });
}

vote::State VoterSession::load_or_create_state(Rng& rng) const {
    const std::string path = state_path();
    if (folder_.contains(path)) {
        throw Error(Fault::usage, "the state is secret, and " + path + " is on the board",
                    "name a file elsewhere with --state");
    }
    if (std::error_code absent; std::filesystem::is_regular_file(path, absent)) {
        try {
            return load_state();
        } catch (const Error& error) {
            if (error.fault() == Fault::system) throw;
            throw Error(Fault::usage,
                        path + " already exists, and is not this voter's state for this election",
                        "name a new file with --state; not even --force replaces one");
        }
    }
    vote::State state = vote::new_state(board_.election(), key_, rng);
    const SecretBytes body = state.encode();
    Output out(path, Content::text, Replace::nothing);
    out.make_private();
    write_object(out, Format::json, {vote::state_type, board_.election().scheme().name(), body});
    out.commit();
    note("made " + path + "; you need it to cast, so keep it safe until the count");
    return state;
}

ct::Mask VoterSession::read_choice() const {
    if (const auto choice = arguments_.value("choice")) return parse_choice(*choice);
    Input input("-");
    SecretBytes line(64);
    std::size_t size = 0;
    if (input.is_terminal()) {
        note(board_.election().question() + " Type yes or no:");
        while (size < line.size() && input.read({&line[size], 1}) == 1 && line[size] != '\n')
            ++size;
    } else {
        size = input.read(line);
    }
    if (size == line.size()) return parse_choice("");
    return parse_choice(trim(without_byte_order_mark(text_of(line).substr(0, size))));
}

void VoterSession::post(const vote::Post& post) const {
    const std::string path = folder_.post(post);
    note("posted " + path + " as " + board_.election().describe(post.voter) + ", in election " +
         abbreviated(post.election) + ": " + board_.election().question());
}

} // namespace pkx::cli
