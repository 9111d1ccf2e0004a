// The five schemes as Lafourcade, Robert and Sow print them, on plain integers, sharing no
// arithmetic with the engine.
#pragma once

#include "core/hash.hpp"
#include "schemes/cramer_shoup/exponents.hpp"
#include "support/integers.hpp"

namespace pkx::test {

using Integers = std::vector<mpz_class>;

inline Bytes encode_all(const Integers& values, std::size_t size) {
    Bytes bytes;
    for (const mpz_class& value : values) append(bytes, encoding(value, size));
    return bytes;
}

inline Integers decode_all(ByteView bytes, std::size_t size) {
    Integers values;
    for (; !bytes.empty(); bytes = bytes.subspan(size))
        values.push_back(integer(bytes.first(size)));
    return values;
}

/// A key pair of the paper's. Vectors g, x, y and z follow the paper's subscripts; for the short
/// schemes x is (a, b), y is (a', b') and z is (s) or (q).
class Paper {
public:
    /// The first base is always 2, as in the engine. A Fast scheme's g is whatever makes it so.
    Paper(const cramer_shoup::Variant& variant, const mpz_class& prime, Rng& rng)
        : variant_(variant), prime_(prime), order_(prime / 2), rng_(rng) {
        const std::size_t n = variant.bases;
        for (std::size_t i = 0; i < std::max<std::size_t>(n, 2); ++i) {
            x_.push_back(draw());
            y_.push_back(draw());
        }
        (this->*(variant.fast ? &Paper::make_fast_bases : &Paper::make_bases))();
        for (std::size_t j = 0; j < variant.coins; ++j) {
            const mpz_class& other = n == 1 ? h_[0] : g_.back();
            c_.push_back(pow(g_[j], x_[j]) * pow(other, x_.back()) % prime_);
            d_.push_back(pow(g_[j], y_[j]) * pow(other, y_.back()) % prime_);
        }
    }

    [[nodiscard]] std::size_t size() const { return divide_rounding_up(bit_length(prime_), 8); }

    [[nodiscard]] Integers public_key() const {
        Integers key(g_.begin() + 1, g_.end());
        for (std::size_t j = 0; j < c_.size(); ++j) key.insert(key.end(), {c_[j], d_[j], h_[j]});
        return key;
    }

    /// The same secret key, in the engine's fewer exponents.
    [[nodiscard]] cramer_shoup::Exponents exponents(const ScalarField& field) const {
        const auto scalar = [&](const mpz_class& value) {
            return field.reduce(encoding((value % order_ + order_) % order_, 0));
        };
        cramer_shoup::Exponents key;
        for (const mpz_class& w : w_) key.w.push_back(scalar(w));
        const int sign = variant_.fast ? 1 : -1;
        // The logarithm of the second base that c and d use, where the engine folds it in.
        mpz_class fold = 0;
        if (variant_.bases == 1) fold = -sign * z_[0];
        if (variant_.bases == 2) fold = w_[1];
        for (std::size_t i = 0; i < variant_.keyed; ++i) {
            key.x.push_back(scalar(x_[i] + fold * x_[1]));
            key.y.push_back(scalar(y_[i] + fold * y_[1]));
            key.z.push_back(scalar(sign * (variant_.bases == 2 ? z_[0] + fold * z_[1] : z_[i])));
        }
        return key;
    }

    [[nodiscard]] Integers encrypt(const mpz_class& m, const Integers& r) const {
        Integers ciphertext;
        mpz_class e = m;
        mpz_class sum = 0;
        for (std::size_t j = 0; j < r.size(); ++j) {
            ciphertext.push_back(pow(g_[j], r[j]));
            e = e * pow(h_[j], r[j]) % prime_;
            sum += r[j];
        }
        if (g_.size() > 1) ciphertext.push_back(pow(g_.back(), sum));
        ciphertext.push_back(e);
        const mpz_class alpha = hash(ciphertext);
        mpz_class v = 1;
        for (std::size_t j = 0; j < r.size(); ++j) {
            v = v * pow(c_[j], r[j]) * pow(d_[j], r[j] * alpha) % prime_;
        }
        ciphertext.push_back(v);
        return ciphertext;
    }

    [[nodiscard]] std::optional<mpz_class> decrypt(const Integers& ciphertext) const {
        const mpz_class alpha = hash({ciphertext.begin(), ciphertext.end() - 1});
        const mpz_class& e = ciphertext[g_.size()];
        mpz_class m = e;
        mpz_class v = 1;
        for (std::size_t i = 0; i < g_.size(); ++i) {
            m = m * pow(ciphertext[i], variant_.fast ? z_[i] : -z_[i]) % prime_;
            v = v * pow(ciphertext[i], x_[i] + alpha * y_[i]) % prime_;
        }
        if (g_.size() == 1) v = v * pow(e * pow(m, -1), x_[1] + alpha * y_[1]) % prime_;
        if (v != ciphertext.back()) return std::nullopt;
        return m;
    }

    [[nodiscard]] mpz_class pow(const mpz_class& base, const mpz_class& exponent) const {
        return power_mod(base, exponent, prime_);
    }
    mpz_class draw() { return 1 + random_integer(rng_, bit_length(order_) + 64) % (order_ - 1); }

private:
    [[nodiscard]] mpz_class hash(const Integers& elements) const {
        return integer(Hash("cramer-shoup-alpha").add(encode_all(elements, size())).digest());
    }

    /// Sections 2.1 to 2.3.
    void make_bases() {
        for (std::size_t i = 0; i < variant_.bases; ++i) {
            w_.push_back(i == 0 ? 1 : draw());
            g_.push_back(pow(2, w_[i]));
            z_.push_back(draw());
        }
        for (std::size_t j = 0; j < variant_.coins; ++j) {
            h_.push_back(pow(g_[j], z_[j]) * (g_.size() > 1 ? pow(g_.back(), z_.back()) : 1) %
                         prime_);
        }
    }

    /// Sections 3 and 4: k p = q s + t.
    void make_fast_bases() {
        Integers s;
        Integers t;
        while (s.size() < variant_.bases) {
            const mpz_class q = 2 + random_integer(rng_, bit_length(order_) / 2);
            const mpz_class kp = draw() * order_;
            if (kp % q == 0) continue;
            z_.push_back(q);
            s.push_back(kp / q % order_);
            t.push_back(kp % q);
        }
        const mpz_class to_first = power_mod(s[0], -1, order_);
        const mpz_class g = pow(2, to_first);
        for (const mpz_class& exponent : s) {
            w_.push_back(exponent * to_first);
            g_.push_back(pow(g, exponent));
        }
        for (std::size_t j = 0; j < variant_.coins; ++j) {
            h_.push_back(pow(g, g_.size() > 1 ? t[j] + t.back() : t[j]));
        }
    }

    cramer_shoup::Variant variant_;
    mpz_class prime_, order_;
    Rng& rng_;
    Integers w_, g_, x_, y_, z_, c_, d_, h_;
};

} // namespace pkx::test
