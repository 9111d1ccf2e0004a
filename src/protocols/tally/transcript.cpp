#include "protocols/tally/transcript.hpp"

#include "schemes/registry.hpp"

namespace pkx::tally {
namespace {

constexpr std::array<std::string_view, 4> origin_names{"unproved", "contribution", "sum", "mix"};

std::optional<PublicKey> read_signer(ByteReader& reader) {
    const std::string_view name = reader.text();
    const ByteView key = reader.blob();
    if (name.empty() && key.empty()) return std::nullopt;
    const Scheme& scheme = find_stored_scheme(name);
    if (!scheme.info().serves(Use::sign)) throw damaged("its signer's key cannot sign");
    return PublicKey(scheme, Buffer(key));
}

/// All that a contribution and a transcript's step both hold.
Step read_step(ByteReader& reader, const Scheme& scheme, const Fingerprint& recipient,
               Origin origin, std::size_t inputs) {
    const std::string_view round = reader.text();
    if (!is_round_name(round) || (origin != Origin::contribution && !round.empty())) {
        throw damaged("it names a round that cannot be");
    }
    const std::size_t count = reader.u32();
    require_list_length(count);
    Step step{
        origin, {&scheme, recipient, count, to_bytes(reader.blob())}, inputs, std::string(round)};
    step.proof = to_bytes(reader.blob());
    step.signer = read_signer(reader);
    step.signature = to_bytes(reader.blob());
    const bool has_prover = origin == Origin::contribution || origin == Origin::mix;
    if ((!has_prover && (step.signer || !step.proof.empty())) ||
        (!step.signer && !step.signature.empty())) {
        throw damaged("it holds a proof or a signature where none belongs");
    }
    return step;
}

void write_step(ByteWriter& writer, const Step& step) {
    writer.text(step.round).count(step.list.count).blob(step.list.elements).blob(step.proof);
    writer.text(step.signer ? step.signer->scheme().name() : "");
    writer.blob(step.signer ? step.signer->bytes() : ByteView()).blob(step.signature);
}

std::string signed_by(const Step& step) {
    return step.signer ? ", signed by " + abbreviated(step.signer->fingerprint()) : "";
}

std::vector<Step> read_tree(ByteReader& reader, const Scheme& scheme, const Fingerprint& recipient,
                            const std::string& name) {
    std::vector<Step> steps;
    std::size_t waiting = 0;
    for (const std::size_t count = reader.count(); steps.size() < count;) {
        const auto* origin = std::ranges::find(origin_names, reader.text());
        if (origin == origin_names.end()) throw damaged("it holds a step of an unknown kind");
        const std::size_t inputs = reader.u32();
        Step& step = steps.emplace_back(read_step(
            reader, scheme, recipient, static_cast<Origin>(origin - origin_names.begin()), inputs));
        step.name = name + ", step " + std::to_string(steps.size()) + " (" + std::string(*origin) +
                    signed_by(step) + ")";
        if (inputs > waiting || step.is_derived() != (inputs != 0)) {
            throw damaged("step " + std::to_string(steps.size()) + " has the wrong inputs");
        }
        waiting = waiting - inputs + 1;
    }
    if (waiting != 1 || !steps.back().is_derived()) {
        throw damaged("its steps do not end in one sum or mix");
    }
    return steps;
}

} // namespace

std::string_view name_of(Origin origin) {
    return origin_names.at(static_cast<std::size_t>(origin));
}

bool is_round_name(std::string_view text) {
    return text.size() <= 64 &&
           std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; });
}

proofs::Context Step::context() const {
    return {list.scheme->name(), Hash("tally-round").add(list.recipient).add(round).digest(),
            signer ? signer->fingerprint() : Digest{}};
}

Digest Step::digest(std::span<const Step* const> taken) const {
    Hash hash = context().hash("tally-step");
    hash.add(name_of(origin)).add(list.count).add(list.elements).add(proof);
    for (const Step* input : taken) hash.add(input->list.elements);
    return hash.digest();
}

Transcript Transcript::decode(std::string_view type, const Scheme& scheme, ByteView body,
                              const std::string& name) {
    Transcript result{.name = name};
    if (type == list_type) {
        result.steps.push_back(
            {.origin = Origin::unproved, .list = KeyedList::decode(scheme, body), .name = name});
        return result;
    }
    ByteReader reader(body, type == contribution_type ? "the list" : "the transcript");
    const Fingerprint recipient = reader.array<sizeof(Fingerprint)>();
    if (type == contribution_type) {
        Step& step = result.steps.emplace_back(
            read_step(reader, scheme, recipient, Origin::contribution, 0));
        step.name = name + signed_by(step);
    } else {
        if (const ByteView key = reader.blob(); !key.empty())
            result.key.emplace(scheme, Buffer(key));
        result.steps = read_tree(reader, scheme, recipient, name);
        const bool has_mix = std::ranges::count(result.steps, Origin::mix, &Step::origin) != 0;
        if (has_mix != result.key.has_value() ||
            (result.key && result.key->fingerprint() != recipient)) {
            throw damaged("it does not hold the key that its mixes need, or holds another");
        }
    }
    reader.finish();
    return result;
}

SecretBytes Transcript::encode(std::string_view type) const {
    if (type == list_type) return result().encode();
    ByteWriter writer;
    writer.raw(result().recipient);
    if (type == contribution_type) {
        write_step(writer, last());
        return writer.take();
    }
    writer.blob(key ? key->bytes() : ByteView()).count(steps.size());
    for (const Step& step : steps) {
        write_step(writer.text(name_of(step.origin)).count(step.inputs), step);
    }
    return writer.take();
}

void for_each_step(std::span<const Transcript> transcripts,
                   const std::function<void(const Step&, std::span<const Step* const>)>& visit) {
    std::vector<const Step*> waiting;
    for (const Transcript& transcript : transcripts) {
        for (const Step& step : transcript.steps) {
            visit(step, std::span(waiting).last(step.inputs));
            waiting.resize(waiting.size() - step.inputs);
            waiting.push_back(&step);
        }
    }
}

Transcript extend(std::vector<Transcript> inputs, Step step) {
    Transcript result;
    for (Transcript& input : inputs) {
        std::ranges::move(input.steps, std::back_inserter(result.steps));
        if (input.key) result.key = input.key;
    }
    step.inputs = inputs.size();
    result.steps.push_back(std::move(step));
    return result;
}

} // namespace pkx::tally
