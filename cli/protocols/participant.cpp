#include "cli/protocols/participant.hpp"

#include "cli/io/prompt.hpp"
#include "cli/keys/key_files.hpp"
#include "cli/protocols/vote_text.hpp"
#include "formats/text.hpp"
#include "protocols/keyed_list.hpp"

#include <nlohmann/json.hpp>

namespace pkx::cli {

Participant::Participant(const Arguments& arguments, vote::Election election, vote::Role role)
    : arguments_(arguments), folder_(arguments), election_(std::move(election)),
      key_(load_secret_key(arguments)), index_(election_.index_of(key_.fingerprint(), role)) {
    require_strength(election_.scheme(), arguments);
    require_strength(key_.scheme(), arguments);
}

StateFile& Participant::state_file() {
    if (!state_file_) state_file_.emplace(arguments_, folder_, election_, key_);
    return *state_file_;
}

vote::State Participant::join(Rng& rng) {
    if (!state_file().exists() && !arguments_.has("election")) require_approval();
    return state_file().load_or_make(rng);
}

void Participant::require_approval() const {
    const auto nobody = [](vote::Round /*round*/, std::size_t /*author*/) { return false; };
    for_each_line(description_text(description_of(election_, nobody)), tell_person);
    const auto answer = ask_person(
        "Is this the election that you mean, with the right people? (yes/no)", Typing::shown);
    if (answer && trim(text_of(*answer)) == "yes") return;
    throw Error(Fault::usage, "the election on the board is not confirmed as the one you mean",
                "get its ID from the organiser, not from the board, and add --election ID");
}

std::string Participant::publish(const vote::Post& post) const {
    std::string path = folder_.post(post);
    note("posted " + path + " as " + election_.describe(post.author, role_of(post.round)) +
         ", in election " + abbreviated(post.election) + ": " + election_.question());
    return path;
}

} // namespace pkx::cli
