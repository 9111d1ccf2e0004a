#include "protocols/calc/same_r.hpp"

#include "protocols/calc/conversion.hpp"

namespace pkx::calc {
namespace {

class ElGamalSealer final : public RawCellSealer {
public:
    ElGamalSealer(const SafePrimeGroup& group, const PublicKey& recipient, Rng rng)
        : group_(group), key_(group, recipient.bytes()), rng_(std::move(rng)) {}

    void seal(std::size_t /*lane*/, std::uint64_t /*first_row*/, std::span<const Word> values,
              MutableByteView cells) override {
        std::vector<Natural> messages;
        for (const Word value : values) messages.push_back(residue_of(group_.modulus(), value));
        encode_pairs(group_, key_.encrypt(messages, rng_), cells);
    }

private:
    const SafePrimeGroup& group_;
    ElGamalEncryptor key_;
    Rng rng_;
};

class ElGamalOpener final : public RawCellOpener {
public:
    ElGamalOpener(const SafePrimeGroup& group, const SecretKey& key)
        : group_(group), key_(group, key.bytes()) {}

    void open(std::size_t /*lane*/, std::uint64_t /*first_row*/, ByteView cells,
              Words& values) const override {
        values.clear();
        for (const Natural& message : key_.decrypt(pairs_in(group_, cells))) {
            values.push_back(word_of_residue(group_.modulus(), message));
        }
    }

private:
    const SafePrimeGroup& group_;
    ElGamalDecryptor key_;
};

class SameRCalculation final : public Party {
public:
    SameRCalculation(const SafePrimeGroup& group, Rng rng, TableCursor& tables, Channel& owner,
                     Channel& transformation)
        : modulus_(group.modulus()), tables_(tables), owner_(owner),
          transformation_(transformation),
          converter_(
              group,
              [&transformation](Message kind, ByteView question, std::size_t size) {
                  transformation.send(kind, question);
                  return transformation.receive(Message::converted, size);
              },
              std::move(rng)) {}

    void begin_table(std::size_t /*table*/, const Circuit& circuit) override {
        wires_.assign(circuit.gates.size(), {});
        sums_.assign(circuit.outlets.size(), constant(0, 1));
        choices_ = receive_choices(circuit, owner_);
    }

    void begin(const Slice& slice) override {
        rows_ = slice.rows;
        tables_.move_to(slice, owner_);
        transformation_.keep_alive(slice.position + slice.rows);
    }

    void load(Wire out, std::size_t lane) override {
        wires_[out] = converter_.to_arithmetic(tables_.cells(lane));
    }
    void set(Wire out, Word k) override { wires_[out] = constant(k, rows_); }
    void add(Wire out, Wire a, Wire b) override { wires_[out] = sum(wires_[a], wires_[b]); }
    void scale(Wire out, Wire a, Word k) override {
        wires_[out] = product(wires_[a], constant(k, rows_));
    }
    void prepare(std::span<const Wire> /*factors*/) override {}
    void multiply(Wire out, Wire a, Wire b) override {
        wires_[out] = product(wires_[a], wires_[b]);
    }
    void select(Wire out, std::span<const Wire> operands, std::size_t first_choice) override {
        wires_[out] = {constant(0, rows_).values, wires_[operands[0]].degree};
        for (const Wire wire : operands) {
            const ArithmeticForm choice = constant(choices_[first_choice++], rows_);
            wires_[out] = sum(wires_[out], product(wires_[wire], choice));
        }
    }

    void add_to_sum(std::size_t outlet, Wire a) override { accumulate(outlet, wires_[a]); }
    void add_products_to_sum(std::size_t outlet, Wire a, Wire b) override {
        accumulate(outlet, product(wires_[a], wires_[b]));
    }
    void emit(std::size_t /*outlet*/, Wire a) override {
        owner_.send(Message::results, converter_.to_stored(wires_[a]));
    }

    void end_table() override {
        Bytes cells;
        for (const ArithmeticForm& total : sums_) append(cells, converter_.to_stored(total));
        (void)owner_.receive(Message::done, 0);
        owner_.send(Message::results, cells);
    }

    void finish() override { transformation_.send(Message::done, {}); }

private:
    /// A public number is its own arithmetic form, of degree zero.
    [[nodiscard]] ArithmeticForm constant(Word k, std::size_t rows) const {
        return {std::vector(rows, residue_of(modulus_, k))};
    }

    ArithmeticForm sum(const ArithmeticForm& a, const ArithmeticForm& b) {
        if (a.degree > b.degree) return sum(b, a);
        ArithmeticForm result = converter_.at_degree(a, b.degree);
        for (std::size_t i = 0; i < result.values.size(); ++i) {
            result.values[i] = modulus_.add(result.values[i], b.values[i]);
        }
        return result;
    }

    [[nodiscard]] ArithmeticForm product(const ArithmeticForm& a, const ArithmeticForm& b) const {
        if (a.degree > UINT32_MAX - b.degree) throw damaged("the request's degree is too high");
        ArithmeticForm result{{}, a.degree + b.degree};
        for (std::size_t i = 0; i < a.values.size(); ++i) {
            result.values.push_back(modulus_.multiply(a.values[i], b.values[i]));
        }
        return result;
    }

    void accumulate(std::size_t outlet, const ArithmeticForm& rows) {
        Natural total(modulus_.size());
        for (const Natural& value : rows.values) total = modulus_.add(total, value);
        sums_[outlet] = sum(sums_[outlet], {{total}, rows.degree});
    }

    const Modulus& modulus_;
    TableCursor& tables_;
    Channel& owner_;
    Channel& transformation_;
    Converter converter_;
    std::size_t rows_ = 0;
    std::vector<ArithmeticForm> wires_;
    std::vector<ArithmeticForm> sums_;
    Words choices_;
};

class SameR final : public Protocol {
public:
    explicit SameR(const SafePrimeGroup& group) : group_(group) {}

    [[nodiscard]] std::size_t cell_size() const override { return 2 * group_.encoded_size(); }
    /// Each number may cost an exponentiation, so this bounds the time between two messages.
    [[nodiscard]] std::size_t slice_budget() const override { return 4 * KiB; }

    [[nodiscard]] std::unique_ptr<RawCellSealer>
    sealer(const PublicKey& recipient, const FileKey& /*key*/, Rng rng) const override {
        return std::make_unique<ElGamalSealer>(group_, recipient, std::move(rng));
    }
    [[nodiscard]] std::unique_ptr<RawCellOpener> opener(const SecretKey& secret_key,
                                                        const FileKey& /*key*/) const override {
        return std::make_unique<ElGamalOpener>(group_, secret_key);
    }

    [[nodiscard]] std::unique_ptr<Collector> owner(const Collector::Setting& setting,
                                                   Seeds /*seeds*/) const override {
        return std::make_unique<Collector>(setting);
    }

    [[nodiscard]] std::unique_ptr<Party> calculation(Seed /*seed*/, Rng& rng, TableCursor& tables,
                                                     Channel& owner,
                                                     Channel& transformation) const override {
        return std::make_unique<SameRCalculation>(group_, rng.fork(), tables, owner,
                                                  transformation);
    }

    void transform(const Request& /*request*/, const SecretKey& key, Seed /*seed*/,
                   const FileKey& /*result_key*/, Rng& rng, Channel& calculation) const override {
        Transformer transformer(group_, key, rng.fork());
        for (;;) {
            const auto [kind, question] = calculation.receive();
            if (kind == Message::done) return;
            if (kind < Message::to_arithmetic || kind > Message::to_stored) {
                throw calculation.malformed("a message out of turn");
            }
            calculation.send(Message::converted, transformer.answer(kind, question));
        }
    }

private:
    const SafePrimeGroup& group_;
};

} // namespace

std::unique_ptr<Protocol> same_r_protocol(const SafePrimeGroup& group) {
    return std::make_unique<SameR>(group);
}

} // namespace pkx::calc
