// The blinded conversions of Jogan, Matsuzawa and Takeda, section 5.4. In arithmetic form every
// value m of degree d is m K^d, with one K = h^r, so the ratios of values are in plain sight.
#pragma once

#include "protocols/calc/channel.hpp"
#include "protocols/calc/residues.hpp"
#include "schemes/keys.hpp"

#include <functional>

namespace pkx::calc {

struct ArithmeticForm {
    std::vector<Natural> values;
    std::uint32_t degree = 0;
};

/// The transformation server's side. It sees each value times a random number.
class Transformer {
public:
    Transformer(const SafePrimeGroup& group, const SecretKey& key, Rng rng);

    /// `kind` is to_arithmetic, raise_degree or to_stored.
    [[nodiscard]] Bytes answer(Message kind, ByteView question);

private:
    [[nodiscard]] std::vector<Natural> times_power(const Natural& base, ByteView question) const;

    const SafePrimeGroup& group_;
    ElGamalEncryptor encryptor_;
    ElGamalDecryptor decryptor_;
    Rng rng_;
    Natural k_;
    Natural k_inverse_;
};

/// The calculation server's side.
class Converter {
public:
    /// Returns a Transformer's answer, which has `size` bytes.
    using Ask = std::function<ByteView(Message kind, ByteView question, std::size_t size)>;

    Converter(const SafePrimeGroup& group, Ask ask, Rng rng)
        : modulus_(group.modulus()), ask_(std::move(ask)), rng_(std::move(rng)) {}

    [[nodiscard]] ArithmeticForm to_arithmetic(ByteView cells);
    /// The same values at a degree no lower. Only values of one degree can be added.
    [[nodiscard]] ArithmeticForm at_degree(const ArithmeticForm& form, std::uint32_t degree);
    [[nodiscard]] Bytes to_stored(const ArithmeticForm& form);

private:
    /// Blinds the last number of each record of the question, and unblinds that of the answer's.
    [[nodiscard]] Bytes ask_blinded(Message kind, std::optional<std::uint32_t> degree,
                                    Bytes records, std::size_t width, std::size_t answer_width);

    const Modulus& modulus_;
    Ask ask_;
    Rng rng_;
};

} // namespace pkx::calc
