#include "protocols/calc/conversion.hpp"

#include "arith/modexp.hpp"
#include "core/codec.hpp"
#include "core/parallel.hpp"

namespace pkx::calc {
namespace {

constexpr Microseconds product_cost(1);

Natural natural_in(const Modulus& modulus, ByteView bytes) {
    std::optional<Natural> number = modulus.decode(bytes);
    if (!number) throw damaged("a number in a conversion is not reduced");
    return std::move(*number);
}

std::vector<Natural> numbers_in(const Modulus& modulus, ByteView bytes) {
    std::vector<Natural> numbers;
    for (ByteReader reader(bytes, "a conversion"); reader.remaining() != 0;) {
        numbers.push_back(natural_in(modulus, reader.raw(modulus.encoded_size())));
    }
    return numbers;
}

Bytes encode_numbers(const Modulus& modulus, std::span<const Natural> numbers) {
    const std::size_t size = modulus.encoded_size();
    Bytes bytes(numbers.size() * size);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        modulus.encode(numbers[i], std::span(bytes).subspan(i * size));
    }
    return bytes;
}

Natural raise(const Modulus& modulus, const Natural& base, LimbView exponent) {
    const ModularProduct product{&modulus, {{base, {exponent, limb_bits * exponent.size()}}}};
    return modular_products({&product, 1}).front();
}

/// Montgomery's trick: one exponentiation in all, and three products for each.
std::vector<Natural> inverses_of(const Modulus& modulus, std::span<const Natural> numbers) {
    std::vector<Natural> results;
    Natural running = residue_of(modulus, 1);
    for (const Natural& number : numbers) {
        results.push_back(running);
        running = modulus.multiply(running, number);
    }
    running = raise(modulus, running, residue_of(modulus, -Word{2})); // Fermat: p - 2
    for (std::size_t i = numbers.size(); i-- > 0;) {
        results[i] = modulus.multiply(results[i], running);
        running = modulus.multiply(running, numbers[i]);
    }
    return results;
}

/// Multiplies the last of each `width` numbers by the next factor.
void multiply_last(const Modulus& modulus, MutableByteView records, std::size_t width,
                   std::span<const Natural> factors) {
    const std::size_t size = modulus.encoded_size();
    parallel_for(factors.size(), product_cost, [&](std::size_t i) {
        const MutableByteView last = records.subspan(((i + 1) * width - 1) * size, size);
        modulus.encode(modulus.multiply(natural_in(modulus, last), factors[i]), last);
    });
}

} // namespace

Transformer::Transformer(const SafePrimeGroup& group, const SecretKey& key, Rng rng)
    : group_(group), encryptor_(group, key.public_key().bytes()), decryptor_(group, key.bytes()),
      rng_(std::move(rng)) {
    // The encryption of 1 is (g^r, K), and (g^r, 1) is then an encryption of 1/K.
    const Natural one = residue_of(group.modulus(), 1);
    std::vector<ElGamalPair> pair = encryptor_.encrypt({&one, 1}, rng_);
    k_ = std::exchange(pair[0].c2, one);
    k_inverse_ = decryptor_.decrypt(pair)[0];
}

std::vector<Natural> Transformer::times_power(const Natural& base, ByteView question) const {
    const Modulus& modulus = group_.modulus();
    ByteReader reader(question, "a conversion");
    const Natural factor = raise(modulus, base, std::array<Limb, 1>{reader.u32()});
    std::vector<Natural> values = numbers_in(modulus, reader.rest());
    for (Natural& value : values) value = modulus.multiply(value, factor);
    return values;
}

Bytes Transformer::answer(Message kind, ByteView question) {
    const Modulus& modulus = group_.modulus();
    if (kind == Message::to_arithmetic) {
        std::vector<Natural> values = decryptor_.decrypt(pairs_in(group_, question));
        parallel_for(values.size(), product_cost,
                     [&](std::size_t i) { values[i] = modulus.multiply(values[i], k_); });
        return encode_numbers(modulus, values);
    }
    if (kind == Message::raise_degree) return encode_numbers(modulus, times_power(k_, question));
    const auto pairs = encryptor_.encrypt(times_power(k_inverse_, question), rng_);
    Bytes cells(pairs.size() * 2 * modulus.encoded_size());
    encode_pairs(group_, pairs, cells);
    return cells;
}

Bytes Converter::ask_blinded(Message kind, std::optional<std::uint32_t> degree, Bytes records,
                             std::size_t width, std::size_t answer_width) {
    const std::size_t size = modulus_.encoded_size();
    // The paper's alpha or beta, from all residues: a square would show the Legendre symbol.
    std::vector<Natural> blinds(records.size() / (width * size));
    for (Natural& blind : blinds) blind = modulus_.random(rng_);
    multiply_last(modulus_, records, width, blinds);
    ByteWriter question;
    if (degree) question.u32(*degree);
    Bytes answer =
        to_bytes(ask_(kind, question.raw(records).view(), blinds.size() * answer_width * size));
    multiply_last(modulus_, answer, answer_width, inverses_of(modulus_, blinds));
    return answer;
}

ArithmeticForm Converter::to_arithmetic(ByteView cells) {
    const Bytes answer = ask_blinded(Message::to_arithmetic, std::nullopt, to_bytes(cells), 2, 1);
    return {numbers_in(modulus_, answer), 1};
}

ArithmeticForm Converter::at_degree(const ArithmeticForm& form, std::uint32_t degree) {
    if (degree == form.degree) return form;
    const Bytes answer = ask_blinded(Message::raise_degree, degree - form.degree,
                                     encode_numbers(modulus_, form.values), 1, 1);
    return {numbers_in(modulus_, answer), degree};
}

Bytes Converter::to_stored(const ArithmeticForm& form) {
    return ask_blinded(Message::to_stored, form.degree, encode_numbers(modulus_, form.values), 1,
                       2);
}

} // namespace pkx::calc
