#include "protocols/vote/election.hpp"

#include "core/codec.hpp"
#include "core/topic.hpp"
#include "protocols/keyed_list.hpp"
#include "schemes/registry.hpp"

namespace pkx::vote {
namespace {

std::string read_text(ByteReader& reader, const std::string& what, std::size_t limit) {
    const std::string_view text = reader.text();
    if (text.size() <= limit) return std::string(text);
    throw Error(Fault::bad_input,
                what + " is past the limit of " + std::to_string(limit) + " bytes", "shorten it");
}

Voter read_voter(ByteReader& reader) {
    std::string name = read_text(reader, "the name", most_name_bytes);
    const Scheme& scheme = find_stored_scheme(reader.text());
    if (!scheme.info().serves(Use::sign))
        throw damaged("a key of " + scheme.name() + " cannot sign");
    return {std::move(name), {scheme, Buffer(reader.blob())}};
}

} // namespace

Error too_many_voters() {
    return {Fault::bad_input, "the roster is past the limit of 1,000 voters",
            "hold several smaller elections, or add up encrypted numbers instead", Topic::tally};
}

Election Election::create(const Scheme& scheme, std::string_view question,
                          std::span<const Voter> roster, Rng& rng) {
    ByteWriter body;
    rng.fill(body.extend(sizeof(Digest)));
    body.text(question).count(roster.size());
    for (const Voter& voter : roster) {
        body.text(voter.name).text(voter.key.scheme().name()).blob(voter.key.bytes());
    }
    return {scheme, body.view()};
}

Election::Election(const Scheme& scheme, ByteView body)
    : scheme_(&scheme), body_(to_bytes(body)),
      id_(object_digest(election_type, scheme.name(), body)) {
    ByteReader reader(body, "the election");
    reader.raw(sizeof(Digest));
    question_ = read_text(reader, "the question", most_question_bytes);
    const std::size_t count = reader.count();
    if (count > most_voters) throw too_many_voters();
    if (count < 2) {
        throw Error(Fault::bad_input, "an election needs at least two voters",
                    "put more keys on the roster");
    }
    for (std::size_t i = 0; i < count; ++i) {
        concerning("voter " + std::to_string(i + 1), [&] {
            roster_.push_back(read_voter(reader));
            verifiers_.push_back(std::make_shared<const Verifier>(roster_.back().key));
        });
        if (const std::size_t first = index_of(roster_.back().key.fingerprint()); first != i) {
            throw Error(Fault::bad_input,
                        describe(first) + " and " + describe(i) + " have the same key",
                        "list each voter once, with a key of their own");
        }
    }
    reader.finish();
}

std::size_t Election::index_of(const Fingerprint& key) const {
    for (std::size_t i = 0; i < roster_.size(); ++i) {
        if (roster_[i].key.fingerprint() == key) return i;
    }
    throw Error(Fault::wrong_key, "the key " + abbreviated(key) + " is not on the roster",
                "give a voter's key", Topic::board_status);
}

std::string Election::describe(std::size_t voter) const {
    const auto& [name, key] = roster_[voter];
    return "voter " + std::to_string(voter + 1) + " (" +
           (name.empty() ? abbreviated(key.fingerprint()) : name) + ")";
}

} // namespace pkx::vote
