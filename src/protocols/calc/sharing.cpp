#include "protocols/calc/sharing.hpp"

#include "protocols/calc/dealer.hpp"

namespace pkx::calc {
namespace {

void add_words(ByteView bytes, std::span<Word> to) {
    for (std::size_t i = 0; i < to.size(); ++i) to[i] += word_at(bytes, i);
}

void copy_words(ByteView bytes, std::span<Word> to) {
    copy_bytes(bytes, mutable_bytes_of(to));
}

class PadSealer final : public RawCellSealer {
public:
    explicit PadSealer(const FileKey& key) : pads_(pads_of(key)) {}

    void seal(std::size_t lane, std::uint64_t first_row, std::span<const Word> values,
              MutableByteView cells) override {
        padded_.resize(values.size());
        pads_.fill(lane, first_row, padded_);
        for (std::size_t i = 0; i < values.size(); ++i) padded_[i] += values[i];
        std::memcpy(cells.data(), padded_.data(), bytes_of(padded_).size());
    }

private:
    Keystream pads_;
    Words padded_;
};

class PadOpener final : public RawCellOpener {
public:
    explicit PadOpener(const FileKey& key) : pads_(pads_of(key)) {}

    void open(std::size_t lane, std::uint64_t first_row, ByteView cells,
              Words& values) const override {
        values.resize(cells.size() / sizeof(Word));
        pads_.fill(lane, first_row, values);
        for (std::size_t i = 0; i < values.size(); ++i) values[i] = word_at(cells, i) - values[i];
    }

private:
    Keystream pads_;
};

/// What the two servers do alike. With d = x - a and e = y - b open, xy = de + db + ea + ab.
class Shares : public Party {
public:
    void begin_table(std::size_t /*table*/, const Circuit& circuit) override {
        shares_ = std::vector<Words>(circuit.gates.size());
        masks_ = std::vector<Words>(circuit.gates.size());
        opened_ = std::vector<Words>(circuit.gates.size());
        sums_.assign(circuit.outlets.size(), 0);
    }

    void set(Wire out, Word k) override { shares_[out].assign(slice_.rows, k & public_part_); }

    void add(Wire out, Wire a, Wire b) override {
        map_words(fresh(out), std::plus(), shares_[a], shares_[b]);
    }

    void scale(Wire out, Wire a, Word k) override {
        map_words(
            fresh(out), [k](Word share) { return share * k; }, shares_[a]);
    }

    void prepare(std::span<const Wire> factors) override {
        const std::size_t rows = slice_.rows;
        mine_.resize(factors.size() * rows);
        for (std::size_t n = 0; n < factors.size(); ++n) {
            Words& mask = masks_[factors[n]];
            triples_.masks(factors[n], slice_, mask);
            map_words(std::span(mine_).subspan(n * rows, rows), std::minus(), shares_[factors[n]],
                      mask);
        }
        const ByteView theirs = exchange(bytes_of(mine_));
        for (std::size_t n = 0; n < factors.size(); ++n) {
            Words& opened = opened_[factors[n]];
            opened.resize(rows);
            copy_words(theirs.subspan(n * rows * sizeof(Word), rows * sizeof(Word)), opened);
            map_words(opened, std::plus(), opened, std::span(mine_).subspan(n * rows));
        }
    }

    void multiply(Wire out, Wire a, Wire b) override {
        Words& product = fresh(out);
        product_of_masks(out, product);
        map_words(
            product,
            [terms = open_terms()](Word ab, auto... words) { return ab + terms(words...); },
            product, opened_[a], opened_[b], masks_[a], masks_[b]);
    }

    /// With the choice s shared and d = x - a open, sx = sd + sa.
    void select(Wire out, std::span<const Wire> operands, std::size_t first_choice) override {
        Words& sum = fresh(out);
        product_of_masks(out, sum);
        for (const Wire wire : operands)
            add_multiples(sum, choices_[first_choice++], opened_[wire]);
    }

    void add_to_sum(std::size_t outlet, Wire a) override {
        sums_[outlet] += sum_words(std::identity(), shares_[a]);
    }

    void add_products_to_sum(std::size_t outlet, Wire a, Wire b) override {
        sums_[outlet] += sum_words(open_terms(), opened_[a], opened_[b], masks_[a], masks_[b]);
    }

protected:
    /// Exactly one server adds in the terms that both know.
    Shares(Seed seed, bool adds_public_terms)
        : triples_(std::move(seed)), public_part_(adds_public_terms ? ~Word{0} : 0) {}

    /// Swaps masked shares with the other server.
    virtual ByteView exchange(ByteView mine) = 0;
    /// This server's share of ab, or of the sum of sa.
    virtual void product_of_masks(Wire wire, Words& out) = 0;

    Words& fresh(Wire wire) {
        shares_[wire].resize(slice_.rows);
        return shares_[wire];
    }

    Triples triples_;
    Slice slice_;
    std::vector<Words> shares_;
    Words choices_;
    Words sums_;

private:
    /// This server's share of de + db + ea.
    struct OpenTerms {
        Word public_part;
        Word operator()(Word d, Word e, Word a, Word b) const {
            return d * (b + (e & public_part)) + e * a;
        }
    };
    [[nodiscard]] OpenTerms open_terms() const { return {public_part_}; }

    std::vector<Words> masks_;
    std::vector<Words> opened_;
    Words mine_;
    Word public_part_;
};

class CalculationShares final : public Shares {
public:
    CalculationShares(Seed seed, TableCursor& tables, Channel& owner, Channel& transformation)
        : Shares(std::move(seed), true), tables_(tables), owner_(owner),
          transformation_(transformation) {}

    void begin_table(std::size_t table, const Circuit& circuit) override {
        Shares::begin_table(table, circuit);
        choices_ = receive_choices(circuit, owner_);
    }

    void begin(const Slice& slice) override {
        slice_ = slice;
        tables_.move_to(slice, owner_);
        // If this table needs no openings, the other server may be waiting at the next.
        transformation_.keep_alive(slice.position + slice.rows);
    }

    void load(Wire out, std::size_t lane) override { copy_words(tables_.cells(lane), fresh(out)); }

    void emit(std::size_t /*outlet*/, Wire a) override {
        result_ = shares_[a];
        deliver(result_);
    }

    void end_table() override {
        add_words(owner_.receive(Message::corrections, bytes_of(sums_).size()), sums_);
        deliver(sums_);
    }

private:
    ByteView exchange(ByteView mine) override {
        const ByteView theirs = transformation_.receive(Message::openings, mine.size());
        transformation_.send(Message::openings, mine);
        return theirs;
    }

    void product_of_masks(Wire /*wire*/, Words& out) override {
        copy_words(owner_.receive(Message::corrections, bytes_of(out).size()), out);
    }

    /// The other share comes padded, so the total is in stored form.
    void deliver(Words& share) {
        add_words(transformation_.receive(Message::results, bytes_of(share).size()), share);
        owner_.send(Message::results, bytes_of(share));
    }

    TableCursor& tables_;
    Channel& owner_;
    Channel& transformation_;
    Words result_;
};

class TransformationShares final : public Shares {
public:
    TransformationShares(const Request& request, Seed seed, const SecretKey& key,
                         const FileKey& result_key, Channel& calculation)
        : Shares(std::move(seed), false), request_(request), key_(key), pads_(Seed()),
          result_pads_(pads_of(result_key)), calculation_(calculation) {}

    void begin_table(std::size_t table, const Circuit& circuit) override {
        Shares::begin_table(table, circuit);
        pads_ = pads_of(open_header(request_.tables[table].header, key_));
        choices_ = triples_.choices(table, circuit.choices());
    }

    void begin(const Slice& slice) override { slice_ = slice; }

    void load(Wire out, std::size_t lane) override {
        Words& share = fresh(out);
        pads_.fill(lane, slice_.first_row, share);
        for (Word& pad : share) pad = -pad;
    }

    void emit(std::size_t outlet, Wire a) override { deliver(outlet, slice_.position, shares_[a]); }

    void end_table() override {
        map_words(sums_, std::plus(), sums_, triples_.totals(slice_.table, sums_.size()));
        deliver(totals_lane(slice_.table), 0, sums_);
    }

private:
    // It speaks first, so that the two servers never both wait to write.
    ByteView exchange(ByteView mine) override {
        calculation_.send(Message::openings, mine);
        return calculation_.receive(Message::openings, mine.size());
    }

    void product_of_masks(Wire wire, Words& out) override { triples_.products(wire, slice_, out); }

    void deliver(std::size_t lane, std::uint64_t first_row, const Words& share) {
        result_.resize(share.size());
        result_pads_.fill(lane, first_row, result_);
        add_words(bytes_of(share), result_);
        calculation_.send(Message::results, bytes_of(result_));
    }

    const Request& request_;
    Decapsulator key_;
    Keystream pads_; // of the current table
    Keystream result_pads_;
    Channel& calculation_;
    Words result_;
};

class Sharing final : public Protocol {
public:
    [[nodiscard]] std::size_t cell_size() const override { return sizeof(Word); }
    /// This bounds the memory.
    [[nodiscard]] std::size_t slice_budget() const override { return 512 * KiB; }

    [[nodiscard]] std::unique_ptr<RawCellSealer>
    sealer(const PublicKey& /*recipient*/, const FileKey& key, Rng /*rng*/) const override {
        return std::make_unique<PadSealer>(key);
    }
    [[nodiscard]] std::unique_ptr<RawCellOpener> opener(const SecretKey& /*secret_key*/,
                                                        const FileKey& key) const override {
        return std::make_unique<PadOpener>(key);
    }

    [[nodiscard]] std::unique_ptr<Collector> owner(const Collector::Setting& setting,
                                                   Seeds seeds) const override {
        return std::make_unique<Dealer>(setting, std::move(seeds.calculation),
                                        std::move(seeds.transformation));
    }

    [[nodiscard]] std::unique_ptr<Party> calculation(Seed seed, Rng& /*rng*/, TableCursor& tables,
                                                     Channel& owner,
                                                     Channel& transformation) const override {
        return std::make_unique<CalculationShares>(std::move(seed), tables, owner, transformation);
    }

    void transform(const Request& request, const SecretKey& key, Seed seed,
                   const FileKey& result_key, Rng& /*rng*/, Channel& calculation) const override {
        TransformationShares party(request, std::move(seed), key, result_key, calculation);
        evaluate(key.scheme(), request, party, nullptr);
    }
};

} // namespace

Keystream pads_of(const FileKey& key) {
    return Keystream(Hash("calc-pads").add(key.view()).key<Seed>());
}

std::unique_ptr<Protocol> sharing_protocol() {
    return std::make_unique<Sharing>();
}

} // namespace pkx::calc
