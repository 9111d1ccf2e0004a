#include "protocols/calc/owner.hpp"

#include "protocols/calc/sharing.hpp"

namespace pkx::calc {
namespace {

std::vector<NamedTable> open_tables(const SecretKey& key, std::span<const std::string> names,
                                    Channel& calculation) {
    key.scheme().require(Use::calc);
    if (names.size() > most_tables) {
        throw Error(Fault::usage, "the query is past the limit of 4,096 tables",
                    "join some of them first, by storing their columns as a new table");
    }
    ByteWriter list;
    list.count(names.size());
    for (const std::string& name : names) list.text(name);
    calculation.send(Message::open, list.view());

    const Decapsulator decapsulator(key);
    std::vector<NamedTable> tables;
    std::map<Bytes, std::string> seen;
    for (const std::string& name : names) {
        ByteReader reply(calculation.receive(Message::table), "a table's description");
        concerning(name, [&] {
            const std::string_view scheme = reply.text();
            TableHead head = TableHead::decode(scheme, reply.rest());
            (void)open_table(head, decapsulator);
            if (const auto [first, is_new] = seen.emplace(head.header, name); !is_new) {
                throw Error(Fault::usage, "it is the same table as " + first->second,
                            "name each table once, or its rows would count twice");
            }
            tables.push_back({name, std::move(head)});
        });
    }
    return tables;
}

/// Takes in the results, which is all that the owner does under same-r.
class Collector : public Party {
public:
    Collector(const Plan& plan, const SecretKey& key, Channel& calculation, RowSink* rows)
        : plan_(plan), calculation_(calculation), cell_size_(cell_size(key.scheme())),
          opener_(key, open_header(calculation.receive(Message::result_header), Decapsulator(key))),
          rows_(rows), lanes_(plan.new_table.lanes()) {}

    [[nodiscard]] const Words& sums() const { return sums_; }

    void begin(const Slice& slice) override { slice_ = slice; }
    void load(Wire /*out*/, std::size_t /*lane*/) override {}
    void set(Wire /*out*/, Word /*k*/) override {}
    void add(Wire /*out*/, Wire /*a*/, Wire /*b*/) override {}
    void scale(Wire /*out*/, Wire /*a*/, Word /*k*/) override {}
    void prepare(std::span<const Wire> /*factors*/) override {}
    void multiply(Wire /*out*/, Wire /*a*/, Wire /*b*/) override {}
    void add_to_sum(std::size_t /*outlet*/, Wire /*a*/) override {}
    void add_products_to_sum(std::size_t /*outlet*/, Wire /*a*/, Wire /*b*/) override {}

    void emit(std::size_t outlet, Wire /*a*/) override {
        receive(outlet, slice_.position, slice_.rows, lanes_[outlet]);
        require_possible(outlet, lanes_[outlet]);
        if (rows_ != nullptr && outlet + 1 == lanes_.size()) rows_->write(lanes_);
    }

    void finish() override {
        send_last_message();
        const std::size_t outlets = plan_.outlet_bounds.size();
        receive(outlets, 0, outlets, sums_);
        for (std::size_t i = 0; i < outlets; ++i) require_possible(i, {&sums_[i], 1});
    }

protected:
    /// The calculation server waits for it, so it never leaves while the owner is still sending.
    virtual void send_last_message() { calculation_.send(Message::done, {}); }

    [[nodiscard]] const Slice& slice() const { return slice_; }
    [[nodiscard]] Channel& calculation() const { return calculation_; }

private:
    void receive(std::size_t lane, std::uint64_t first_row, std::size_t count, Words& values) {
        opener_.open(lane, first_row, calculation_.receive(Message::results, count * cell_size_),
                     values);
    }

    /// Shares that went wrong by accident add up to a random word, which is seldom in range.
    void require_possible(std::size_t outlet, std::span<const Word> values) const {
        const Word bound = word_of(plan_.outlet_bounds[outlet]);
        for (const Word value : values) {
            if (value + bound > 2 * bound) throw calculation_.malformed("an impossible result");
        }
    }

    const Plan& plan_;
    Channel& calculation_;
    std::size_t cell_size_;
    CellOpener opener_;
    RowSink* rows_;
    Slice slice_;
    Lanes lanes_;
    Words sums_;
};

/// Knows both servers' masks, and sends what makes their shares of each product of masks add up.
class Dealer final : public Collector {
public:
    Dealer(const Plan& plan, const SecretKey& key, Channel& channel, RowSink* rows,
           Seed calculation_seed, Seed transformation_seed)
        : Collector(plan, key, channel, rows), of_calculation_(std::move(calculation_seed)),
          of_transformation_(std::move(transformation_seed)),
          masks_(plan.request.circuit.gates.size()), corrections_(plan.outlet_bounds.size()) {}

    void prepare(std::span<const Wire> factors) override {
        for (const Wire wire : factors) {
            Words& mask = masks_[wire];
            of_calculation_.masks(wire, slice(), mask);
            of_transformation_.masks(wire, slice(), scratch_);
            for (std::size_t i = 0; i < mask.size(); ++i) mask[i] += scratch_[i];
        }
    }

    void multiply(Wire out, Wire a, Wire b) override {
        of_transformation_.products(out, slice(), scratch_);
        for (std::size_t i = 0; i < scratch_.size(); ++i) {
            scratch_[i] = masks_[a][i] * masks_[b][i] - scratch_[i];
        }
        calculation().send(Message::corrections, bytes_of(scratch_));
    }

    void add_products_to_sum(std::size_t outlet, Wire a, Wire b) override {
        Word sum = 0;
        for (std::size_t i = 0; i < slice().rows; ++i) sum += masks_[a][i] * masks_[b][i];
        corrections_[outlet] += sum;
    }

private:
    void send_last_message() override {
        for (std::size_t i = 0; i < corrections_.size(); ++i) {
            corrections_[i] -= of_transformation_.sum_of_products(i);
        }
        calculation().send(Message::corrections, bytes_of(corrections_));
    }

    Triples of_calculation_;
    Triples of_transformation_;
    std::vector<Words> masks_;
    Words corrections_;
    Words scratch_;
};

} // namespace

Query::Query(const SecretKey& key, std::span<const std::string> tables,
             std::span<const Expression> expressions, Channel& calculation)
    : key_(key), calculation_(calculation),
      plan_(expressions, open_tables(key, tables, calculation)) {}

std::vector<Answer> Query::run(Rng& rng, RowSink* rows, Progress& progress) {
    Request& request = plan_.request;
    ByteReader greeting(
        calculation_.receive(Message::challenge, sizeof(Fingerprint) + sizeof(Nonce)),
        "the challenge");
    if (greeting.array<sizeof(Fingerprint)>() != key_.fingerprint()) {
        throw Error(Fault::wrong_key, "the transformation server holds another key",
                    "start it with a copy of the key that -i names here");
    }
    request.challenge = greeting.array<sizeof(Nonce)>();
    rng.fill(request.nonce);
    // Fresh, not derived from the key, which the transformation server also has.
    auto seed = rng.draw<Seed>();
    const SecretBytes encoded = request.encode();
    ByteWriter message;
    message.raw(seed.view()).raw(request_mac(key_, encoded)).raw(encoded);
    calculation_.send(Message::request, message.view());

    calculation_.expect_rows(request.rows(), progress);
    const std::unique_ptr<Collector> party =
        same_r_group(key_.scheme()) != nullptr
            ? std::make_unique<Collector>(plan_, key_, calculation_, rows)
            : std::make_unique<Dealer>(plan_, key_, calculation_, rows, std::move(seed),
                                       transformation_seed(key_, encoded));
    evaluate(key_.scheme(), request, *party, &calculation_);
    return plan_.answers(party->sums());
}

} // namespace pkx::calc
