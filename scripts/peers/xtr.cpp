// Times Crypto++'s XTR agreement, without validation, at the sizes that match t30-q32 and t30-q64.
// Each line of output is a name and a median in nanoseconds.
//
//   c++ -std=c++20 -O2 xtr.cpp -lcryptopp
#include <cryptopp/osrng.h>
#include <cryptopp/xtrcrypt.h>

#include <algorithm>
#include <chrono>
#include <iostream>
#include <vector>

namespace {

using Bytes = std::vector<CryptoPP::byte>;

struct Party {
    Party(const CryptoPP::XTR_DH& domain, CryptoPP::RandomNumberGenerator& rng)
        : secret(domain.PrivateKeyLength()), published(domain.PublicKeyLength()),
          agreed(domain.AgreedValueLength()) {
        domain.GenerateKeyPair(rng, secret.data(), published.data());
    }

    bool agree(const CryptoPP::XTR_DH& domain, const Party& other) {
        return domain.Agree(agreed.data(), secret.data(), other.published.data(), false);
    }

    Bytes secret;
    Bytes published;
    Bytes agreed;
};

bool report(unsigned field_bits, unsigned order_bits) {
    CryptoPP::AutoSeededRandomPool rng;
    const CryptoPP::XTR_DH domain(rng, field_bits, order_bits);
    std::vector<std::chrono::nanoseconds> times;
    for (int sample = 0; sample < 301; ++sample) {
        Party alice(domain, rng);
        Party bob(domain, rng);
        const auto start = std::chrono::steady_clock::now();
        const bool done = alice.agree(domain, bob);
        times.emplace_back(std::chrono::steady_clock::now() - start);
        if (!done || !bob.agree(domain, alice) || alice.agreed != bob.agreed) return false;
    }
    std::sort(times.begin(), times.end());
    std::cout << "xtr-" << field_bits << "/" << order_bits << ' ' << times[times.size() / 2].count()
              << '\n';
    return true;
}

} // namespace

int main(int argc, char** /*argv*/) {
    if (argc > 1) { // any argument asks for the library's version
        const int version = CryptoPP::LibraryVersion();
        std::cout << version / 100 << '.' << version / 10 % 10 << '.' << version % 10 << '\n';
        return 0;
    }
    if (report(171, 160) && report(342, 200)) return 0;
    std::cerr << "xtr: the two parties disagree\n";
    return 1;
}
