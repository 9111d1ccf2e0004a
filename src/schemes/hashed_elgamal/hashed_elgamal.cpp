#include "schemes/hashed_elgamal/hashed_elgamal.hpp"

#include "core/error.hpp"
#include "core/whole_number.hpp"
#include "schemes/hashed_elgamal/receiver.hpp"
#include "schemes/hashed_elgamal/sender.hpp"

namespace pkx {
namespace hashed_elgamal {
namespace {

constexpr std::size_t least_bits = 2048;
constexpr std::size_t most_bits = 15360;
/// A sender can test linear relations between the digits, and short digits have short relations.
constexpr std::size_t least_digit_bits = 128;

/// That of factoring n, at the nearest usual size below; but no more than guessing one digit.
unsigned security_of(const Parameters& parameters) {
    constexpr std::array<std::pair<std::size_t, std::size_t>, 5> strengths{
        {{2048, 112}, {3072, 128}, {4096, 150}, {7680, 192}, {15360, 256}}};
    std::size_t factoring = 0;
    for (const auto& [bits, strength] : strengths) {
        if (parameters.bits >= bits) factoring = strength;
    }
    return static_cast<unsigned>(std::min(factoring, parameters.top_digit_bits()));
}

class HashedElGamal final : public Scheme {
public:
    explicit HashedElGamal(const Parameters& parameters)
        : Scheme({.name = "hashed-elgamal:" + std::to_string(parameters.bits) + "x" +
                          std::to_string(parameters.digits),
                  .tier = parameters.digits == 1 ? Tier::recommended : Tier::experimental,
                  .uses = {Use::encrypt},
                  .security_bits = security_of(parameters),
                  .public_key_bytes = parameters.public_key_size(),
                  .ciphertext_bytes = parameters.ciphertext_size(),
                  .most_recipients = parameters.bits > 4096 ? 128 : SIZE_MAX}),
          parameters_(parameters) {}

    SecretBytes generate_secret(Rng& rng, Progress& progress) const override {
        return generate_secret_key(parameters_, rng, progress);
    }
    [[nodiscard]] Buffer derive_public(ByteView secret_key) const override {
        return Receiver(parameters_, secret_key).public_key();
    }
    [[nodiscard]] std::unique_ptr<RawEncapsulator>
    encapsulator(ByteView public_key) const override {
        return std::make_unique<Sender>(parameters_, public_key);
    }
    [[nodiscard]] std::unique_ptr<RawDecapsulator>
    decapsulator(ByteView secret_key) const override {
        return std::make_unique<Receiver>(parameters_, secret_key);
    }

private:
    Parameters parameters_;
};

bool digits_are_long(const Parameters& parameters) {
    return parameters.digits != 0 && parameters.top_digit_bits() >= least_digit_bits;
}

void check(const Parameters& parameters) {
    if (parameters.bits < least_bits || parameters.bits > most_bits || parameters.bits % 2 != 0) {
        throw Error(Fault::usage,
                    "hashed-elgamal needs an even number of bits from " +
                        std::to_string(least_bits) + " to " + std::to_string(most_bits),
                    "use a size such as hashed-elgamal:3072x8");
    }
    if (digits_are_long(parameters)) return;
    Parameters allowed = parameters;
    allowed.digits =
        std::clamp<std::size_t>(allowed.digits, 1, allowed.prime_bits() / least_digit_bits);
    while (!digits_are_long(allowed)) --allowed.digits;
    throw Error(Fault::usage,
                "hashed-elgamal cannot cut a " + std::to_string(parameters.prime_bits()) +
                    "-bit secret into " + std::to_string(parameters.digits) +
                    " digits of at least " + std::to_string(least_digit_bits) + " bits",
                "use " + HashedElGamal(allowed).name());
}

} // namespace
} // namespace hashed_elgamal

std::unique_ptr<Scheme> make_hashed_elgamal(std::string_view parameters) {
    using namespace hashed_elgamal;
    const std::size_t x = parameters.find('x');
    if (x == std::string_view::npos) return nullptr;
    const auto bits = parse_whole_number(parameters.substr(0, x), UINT32_MAX);
    const auto digits = parse_whole_number(parameters.substr(x + 1), UINT32_MAX);
    if (!bits || !digits) return nullptr;
    check({*bits, *digits});
    return std::make_unique<HashedElGamal>(Parameters{*bits, *digits});
}

} // namespace pkx
