// Runs each secret operation with its secrets marked undefined, so that Valgrind reports any
// branch or address that depends on them.
//
//   check_constant_time keygen SCHEME > KEY      outside Valgrind, where it is quick
//   check_constant_time SCHEME BACKEND < KEY     under Valgrind
//   check_constant_time planted-leak             Valgrind must object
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

bool check(const Scheme& scheme, std::string_view backend_name) {
    for (const Backend candidate : available_backends()) {
        if (name_of(candidate) == backend_name) set_backend(candidate);
    }
    if (name_of(backend()) != backend_name) return false;
    set_thread_count(1);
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
    return check(find_scheme(arguments.at(0)), arguments.at(1));
}

} // namespace
} // namespace pkx

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape): a crash fails the check
    return pkx::run({argv + 1, argv + argc}) ? 0 : 1;
}
