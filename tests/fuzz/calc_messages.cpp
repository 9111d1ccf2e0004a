// The calculator's tables, and the messages that each of its three parties receives. The input is
// a list of edits to a recording of a real query, whose checksums are then made afresh.
#include "fuzz/fuzzer.hpp"
#include "protocols/calc/owner.hpp"
#include "protocols/calc/servers.hpp"
#include "schemes/registry.hpp"

namespace pkx::fuzz {
namespace {

using namespace calc;

enum Link {
    to_owner,
    owner_to_calculation,
    transformation_to_calculation,
    to_transformation,
    table_file
};
using Links = std::array<Bytes, 5>;

/// An owner believes the number of rows that it is told, and works through them all.
struct FewRows final : Progress {
    void expect(std::uint64_t rows) override {
        if (rows > 1000) throw damaged("too many rows to fuzz");
    }
};

struct Port {
    explicit Port(ByteView received) : in(received), channel(in, out, "a peer") {}
    MemorySource in;
    MemorySink out;
    Channel channel;
};

class Recording {
public:
    explicit Recording(std::string_view scheme, Rng rng = fixed_rng())
        : keys_(generate_keys(find_scheme(scheme), rng)) {
        NewHeader header(keys_.public_key, rng);
        const TableHead head =
            TableHead::create(keys_.public_key.scheme(), header, {2, {{"x", 16, 1, true, 1, 2}}},
                              {{{"0.7", 7}, {"0.9", 9}}});
        MemorySink file;
        file.write(ByteWriter().blob(head.encode()).view());
        TableWriter(head, keys_.public_key, std::move(header.key), rng, file)
            .write({{7, 9}, {1, 1}, {1, 0}, {0, 1}});
        links_[table_file] = to_bytes(file.view());

        // Each party gets as far as what the others have sent so far allows.
        for (int round = 0; !answered_; ++round) {
            require(round < 100);
            for (const Link link : {to_transformation, owner_to_calculation, to_owner}) {
                play(link, Links(links_), links_);
            }
        }
    }

    [[nodiscard]] const Links& links() const { return links_; }

    /// Runs the party that reads `link`, and stores what it sends.
    void play(Link link, const Links& heard, Links& sent) {
        Port first(
            heard.at(link == to_owner || link == to_transformation ? link : owner_to_calculation));
        Port second(heard[transformation_to_calculation]);
        Rng rng = Hash("fuzz")
                      .add(link == to_owner            ? 0U
                           : link == to_transformation ? 1U
                                                       : 2U)
                      .stream();
        try {
            if (link == to_owner) {
                ask(first.channel, rng);
            } else if (link == to_transformation) {
                serve_transformation(keys_.secret_key, first.channel, rng);
            } else {
                const auto store = [&](const std::string&) { return open(heard[table_file]); };
                serve_calculation(store, first.channel, second.channel, rng);
            }
        } catch (const Error& error) {
            require(!error.cause().empty());
        }
        if (link == to_owner || link == to_transformation) {
            sent.at(link == to_owner ? owner_to_calculation : transformation_to_calculation) =
                to_bytes(first.out.view());
        } else {
            sent[to_owner] = to_bytes(first.out.view());
            sent[to_transformation] = to_bytes(second.out.view());
        }
    }

private:
    [[nodiscard]] OpenTable open(ByteView file) const {
        ByteReader reader(file, "the table");
        return {TableHead::decode(reader.blob()), std::make_shared<MemorySource>(reader.rest())};
    }

    void ask(Channel& channel, Rng& rng) {
        FewRows progress;
        const Question question{{parse_expression("sum(x^3 + x)"), parse_expression("median(x)")},
                                {"x"},
                                {parse_condition("x > 0.8")}};
        Query query(keys_.secret_key, std::array{WantedTable{"table"}}, question, channel);
        answered_ = query.answers(rng, progress).size() == 1;
    }

    KeyPair keys_;
    Links links_;
    bool answered_ = false;
};

/// Replaces some bytes at some place by others.
void edit(Bytes& bytes, ByteReader& edits) {
    const std::size_t at = (edits.u8() + 256U * edits.u8()) % (bytes.size() + 1);
    const auto place = bytes.begin() + static_cast<std::ptrdiff_t>(at);
    const std::uint8_t lengths = edits.u8();
    const auto removed = std::min<std::ptrdiff_t>(lengths % 16, bytes.end() - place);
    const ByteView inserted = edits.raw(lengths / 16);
    bytes.insert(bytes.erase(place, place + removed), inserted.begin(), inserted.end());
}

Bytes edit_messages(ByteView recorded, ByteReader& edits) {
    Port port(recorded);
    std::vector<std::pair<Message, Bytes>> messages;
    while (port.in.size_hint() != 0) {
        const Channel::Received message = port.channel.receive();
        messages.emplace_back(message.kind, to_bytes(message.body));
    }
    while (edits.remaining() != 0) {
        auto& [kind, body] = messages[edits.u8() % messages.size()];
        if (const std::uint8_t other = edits.u8(); other <= static_cast<int>(Message::choices))
            kind = static_cast<Message>(other);
        edit(body, edits);
    }
    for (const auto& [kind, body] : messages) port.channel.send(kind, body);
    return to_bytes(port.out.view());
}

} // namespace

void consume(ByteView input) {
    static std::array recordings{Recording("calc"), Recording("calc:same-r-1024")};
    ByteReader edits(input, "the edits");
    Recording& recording = recordings.at(edits.u8() % 8 == 0 ? 1 : 0);
    Links links = recording.links();
    const std::uint8_t choice = edits.u8();
    const auto link = static_cast<Link>(choice % links.size());
    if (link == table_file || choice >= 240) {
        while (edits.remaining() != 0) edit(links.at(link), edits); // under the old checksums
    } else {
        links.at(link) = edit_messages(links.at(link), edits);
    }
    Links sent;
    recording.play(link, links, sent);
}

} // namespace pkx::fuzz
