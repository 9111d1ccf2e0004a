// Runs each secret operation with its secrets marked undefined, so that Valgrind reports any
// branch or address that depends on them.
//
//   check_constant_time keygen SCHEME > KEY      outside Valgrind, where it is quick
//   check_constant_time SCHEME BACKEND < KEY     under Valgrind
//   check_constant_time modexp BACKEND           under Valgrind
//   check_constant_time planted-leak             Valgrind must object
#include "arith/modexp/methods.hpp"
#include "core/cpu.hpp"
#include "core/library.hpp"
#include "core/parallel.hpp"
#include "schemes/kem.hpp"
#include "schemes/registry.hpp"
#include "schemes/signature.hpp"

#include <iostream>
#include <iterator>

namespace pkx {
namespace {

Rng secret_rng() {
    auto seed = Rng::system().draw<Seed>();
    ct::classify(seed.view());
    return Rng(std::move(seed));
}

bool check_kem(const KeyPair& keys) {
    Rng rng = secret_rng();
    auto sent = Encapsulator(keys.public_key).encapsulate(2, rng);
    sent[1].ciphertext[0] ^= 2; // rejection must be as silent as acceptance
    const std::vector<ByteView> ciphertexts{sent[0].ciphertext, sent[1].ciphertext};
    const auto received = Decapsulator(keys.secret_key).decapsulate(ciphertexts);
    return ct::declassify(ct::equal(received[0].view(), sent[0].key.view()) &
                          ~ct::equal(received[1].view(), sent[1].key.view()));
}

bool check_signature(const KeyPair& keys) {
    Rng rng = secret_rng();
    const Digest message{};
    return Verifier(keys.public_key).verify(message, Signer(keys.secret_key).sign(message, rng));
}

/// Every method in every layout, whichever the planner would choose for a scheme.
bool check_modexp() {
    using namespace modexp;
    constexpr std::size_t bits = 1024;
    Rng rng = secret_rng();
    Natural value(limbs_for(bits));
    rng.fill(mutable_bytes_of(value));
    value.front() |= 1;
    value.back() |= Limb{1} << (limb_bits - 1);
    const Modulus modulus(value, bits);
    const Natural base = multiply_add(value, value, modulus.random(rng));
    const Natural exponent = modulus.random(rng);
    const ModularProduct power{&modulus, {{base, {exponent, 130}}}};
    const std::array bundle{&power};

    const Natural expected = interleave(Layout::limbs, bundle)[0];
    if (vector_unit(modulus) == nullptr) return backend() == Backend::portable;
    ct::Mask agree = is_equal(spread_windows(power), expected);
    for (const Layout layout : {Layout::limbs, Layout::wide, Layout::lanes}) {
        agree &= is_equal(interleave(layout, bundle)[0], expected);
        agree &= is_equal(FixedBase(layout, modulus, base, 130).raise(bundle)[0], expected);
    }
    return ct::declassify(agree);
}

bool use_backend(std::string_view name) {
    for (const Backend candidate : available_backends()) {
        if (name_of(candidate) == name) set_backend(candidate);
    }
    set_thread_count(1);
    return name_of(backend()) == name;
}

bool check(const Scheme& scheme) {
    const std::string stored(std::istreambuf_iterator<char>(std::cin), {});
    const KeyPair keys = complete_keys(scheme, to_secret_bytes(bytes_of(stored)));
    ct::classify(keys.secret_key.bytes());
    return (scheme.info().ciphertext_bytes == 0 || check_kem(keys)) &&
           (!scheme.info().serves(Use::sign) || check_signature(keys));
}

bool run(const std::vector<std::string_view>& arguments) {
    initialise_libraries();
    if (arguments.at(0) == "planted-leak") {
        if (secret_rng().u64() % 2 == 0) std::cout << "even\n";
        return true;
    }
    if (arguments.at(0) == "keygen") {
        Rng rng = Rng::system();
        const Scheme& scheme = find_scheme(arguments.at(1));
        return !!(std::cout << text_of(scheme.generate_secret(rng, Progress::ignored())));
    }
    if (!use_backend(arguments.at(1))) return false;
    return arguments.at(0) == "modexp" ? check_modexp() : check(find_scheme(arguments.at(0)));
}

} // namespace
} // namespace pkx

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape): a crash fails the check
    return pkx::run({argv + 1, argv + argc}) ? 0 : 1;
}
