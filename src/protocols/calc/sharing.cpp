#include "protocols/calc/sharing.hpp"

#include <functional>
#include <numeric>

namespace pkx::calc {
namespace {

/// Sets out[i] to combine(in[i]...). Lengths are checked once, not in every row.
void map_words(std::span<Word> out, auto combine, const auto&... in) {
    [&](const auto*... words) {
        for (std::size_t i = 0; i < out.size(); ++i) out[i] = combine(words[i]...);
    }(std::span(in).first(out.size()).data()...);
}

Word sum_of(const Words& words) {
    return std::reduce(words.begin(), words.end());
}

void add_words(ByteView bytes, std::span<Word> to) {
    for (std::size_t i = 0; i < to.size(); ++i) to[i] += word_at(bytes, i);
}

void copy_words(ByteView bytes, std::span<Word> to) {
    std::memcpy(to.data(), bytes.data(), to.size_bytes());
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

/// One server's half of the triples, for any row.
class Triples {
public:
    explicit Triples(Seed seed) : stream_(std::move(seed)) {}

    /// Its share of a factor's mask. A wire has one mask and is opened once, however many products
    /// it enters.
    void masks(Wire wire, const Slice& slice, Words& out) const { fill(wire, slice, out); }
    /// The transformation server's share of the product of two masks. The calculation server's
    /// share is the owner's correction.
    void products(Wire wire, const Slice& slice, Words& out) const {
        fill(product_streams + wire, slice, out);
    }
    /// The same, for a whole sum of such products.
    [[nodiscard]] Word sum_of_products(std::size_t outlet) const {
        return stream_.at(2 * product_streams, outlet);
    }

private:
    static constexpr std::uint64_t product_streams = std::uint64_t{1} << 32;

    void fill(std::uint64_t stream, const Slice& slice, Words& out) const {
        out.resize(slice.rows);
        stream_.fill(stream, slice.position, out);
    }

    Keystream stream_;
};

/// What the two servers do alike. With d = x - a and e = y - b open, xy = de + db + ea + ab.
class Shares : public Party {
public:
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
        map_words(product, std::plus(), product, open_terms(a, b));
    }

    void add_to_sum(std::size_t outlet, Wire a) override { sums_[outlet] += sum_of(shares_[a]); }

    void add_products_to_sum(std::size_t outlet, Wire a, Wire b) override {
        sums_[outlet] += sum_of(open_terms(a, b));
    }

protected:
    /// Exactly one server adds in the terms that both know.
    Shares(const Circuit& circuit, Seed seed, bool adds_public_terms)
        : triples_(std::move(seed)), shares_(circuit.gates.size()), sums_(circuit.outlets.size()),
          masks_(shares_.size()), opened_(shares_.size()),
          public_part_(adds_public_terms ? ~Word{0} : 0) {}

    /// Swaps masked shares with the other server.
    virtual ByteView exchange(ByteView mine) = 0;
    /// This server's share of ab.
    virtual void product_of_masks(Wire wire, Words& out) = 0;

    Words& fresh(Wire wire) {
        shares_[wire].resize(slice_.rows);
        return shares_[wire];
    }

    Triples triples_;
    Slice slice_;
    std::vector<Words> shares_;
    Words sums_;

private:
    /// This server's share of de + db + ea, in each row.
    const Words& open_terms(Wire x, Wire y) {
        const auto terms = [public_part = public_part_](Word d, Word e, Word a, Word b) {
            return d * (b + (e & public_part)) + e * a;
        };
        terms_.resize(slice_.rows);
        map_words(terms_, terms, opened_[x], opened_[y], masks_[x], masks_[y]);
        return terms_;
    }

    std::vector<Words> masks_;
    std::vector<Words> opened_;
    Words mine_;
    Words terms_;
    Word public_part_;
};

class CalculationShares final : public Shares {
public:
    CalculationShares(const Circuit& circuit, Seed seed, TableCursor& tables, Channel& owner,
                      Channel& transformation)
        : Shares(circuit, std::move(seed), true), tables_(tables), owner_(owner),
          transformation_(transformation) {}

    void begin(const Slice& slice) override {
        slice_ = slice;
        tables_.move_to(slice);
    }

    void load(Wire out, std::size_t lane) override { copy_words(tables_.cells(lane), fresh(out)); }

    void emit(std::size_t /*outlet*/, Wire a) override {
        result_ = shares_[a];
        deliver(result_);
    }

    void finish() override {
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
        : Shares(request.circuit, std::move(seed), false), request_(request), key_(key),
          pads_(Seed()), result_pads_(pads_of(result_key)), calculation_(calculation) {}

    void begin(const Slice& slice) override {
        slice_ = slice;
        if (slice.first_row != 0) return;
        pads_ = pads_of(open_header(request_.tables[slice.table].header, key_));
    }

    void load(Wire out, std::size_t lane) override {
        Words& share = fresh(out);
        pads_.fill(lane, slice_.first_row, share);
        for (Word& pad : share) pad = -pad;
    }

    void emit(std::size_t outlet, Wire a) override { deliver(outlet, slice_.position, shares_[a]); }

    void finish() override {
        for (std::size_t i = 0; i < sums_.size(); ++i) sums_[i] += triples_.sum_of_products(i);
        deliver(sums_.size(), 0, sums_);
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
    Keystream pads_; // of the current table, from its first slice on
    Keystream result_pads_;
    Channel& calculation_;
    Words result_;
};

/// The owner knows both servers' masks, and sends what makes their shares of each product of masks
/// add up.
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
            map_words(mask, std::plus(), mask, scratch_);
        }
    }

    void multiply(Wire out, Wire a, Wire b) override {
        of_transformation_.products(out, slice(), scratch_);
        const auto correction = [](Word x, Word y, Word share) { return x * y - share; };
        map_words(scratch_, correction, masks_[a], masks_[b], scratch_);
        calculation().send(Message::corrections, bytes_of(scratch_));
    }

    void add_products_to_sum(std::size_t outlet, Wire a, Wire b) override {
        scratch_.resize(slice().rows);
        map_words(scratch_, std::multiplies(), masks_[a], masks_[b]);
        corrections_[outlet] += sum_of(scratch_);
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

    [[nodiscard]] std::unique_ptr<Collector> owner(const Plan& plan, const SecretKey& key,
                                                   Seeds seeds, Channel& calculation,
                                                   RowSink* rows) const override {
        return std::make_unique<Dealer>(plan, key, calculation, rows, std::move(seeds.calculation),
                                        std::move(seeds.transformation));
    }

    [[nodiscard]] std::unique_ptr<Party> calculation(const Circuit& circuit, Seed seed,
                                                     Rng& /*rng*/, TableCursor& tables,
                                                     Channel& owner,
                                                     Channel& transformation) const override {
        return std::make_unique<CalculationShares>(circuit, std::move(seed), tables, owner,
                                                   transformation);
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
