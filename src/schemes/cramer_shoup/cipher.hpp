// Cramer-Shoup encryption of group elements, for every variant and any group.
//
//   u_i = g_i^r_i    e = m prod h_j^r_j    alpha = H(u, e)    v = prod (c_j d_j^alpha)^r_j
//   verify: v = prod u_i^(x_i + alpha y_i)                    recover: m = e prod u_i^z_i
#pragma once

#include "core/error.hpp"
#include "groups/group.hpp"
#include "schemes/cramer_shoup/exponents.hpp"

#include <deque>

namespace pkx::cramer_shoup {

template <PrimeOrderGroup G>
using Elements = std::vector<typename G::Element>;

template <PrimeOrderGroup G>
void append_encoding(const G& group, const typename G::Element& element, Bytes& to) {
    to.resize(to.size() + group.encoded_size());
    group.encode(element, MutableByteView(to).last(group.encoded_size()));
}

/// Empty unless `bytes` is exactly `count` valid elements.
template <PrimeOrderGroup G>
std::optional<Elements<G>> decode_elements(const G& group, ByteView bytes, std::size_t count) {
    const std::size_t size = group.encoded_size();
    if (bytes.size() != count * size) return std::nullopt;
    Elements<G> elements;
    for (std::size_t i = 0; i < count; ++i) {
        auto element = group.decode(bytes.subspan(i * size, size));
        if (!element) return std::nullopt;
        elements.push_back(std::move(*element));
    }
    return elements;
}

template <PrimeOrderGroup G>
Bytes public_key_of(const G& group, const Variant& variant, const Exponents& key) {
    const std::vector<Scalar> logarithms = public_logarithms(variant, group.scalars(), key);
    std::vector<Product<typename G::Element>> batch;
    batch.reserve(logarithms.size());
    for (const Scalar& logarithm : logarithms) batch.push_back({{group.generator(), logarithm}});
    Bytes bytes;
    for (const auto& element : group.products(batch)) append_encoding(group, element, bytes);
    return bytes;
}

/// The group must outlive it.
template <PrimeOrderGroup G>
class Sender {
public:
    using Element = typename G::Element;

    struct Letter {
        Element message;
        std::vector<Scalar> coins; ///< from draw_coins
    };

    Sender(const G& group, const Variant& variant, ByteView public_key)
        : group_(group), variant_(variant) {
        auto elements = decode_elements(group, public_key, variant.public_elements());
        if (!elements) throw damaged("the public key holds an element that is not of its group");
        key_ = std::move(*elements);
    }

    /// Each ciphertext is the encodings of the u_i, e and v.
    [[nodiscard]] std::vector<Bytes> encrypt(std::span<const Letter> letters) const {
        std::vector<Bytes> ciphertexts = mask(letters);
        const Elements<G> tags = tag(letters, ciphertexts);
        for (std::size_t n = 0; n < letters.size(); ++n) {
            append_encoding(group_, tags[n], ciphertexts[n]);
        }
        return ciphertexts;
    }

private:
    const Element& g(std::size_t i) const { return i == 0 ? group_.generator() : key_[i - 1]; }
    const Element& c(std::size_t j) const { return key_[variant_.bases - 1 + 3 * j]; }
    const Element& d(std::size_t j) const { return key_[variant_.bases + 3 * j]; }
    const Element& h(std::size_t j) const { return key_[variant_.bases + 1 + 3 * j]; }

    /// The u_i and e of each letter, encoded.
    std::vector<Bytes> mask(std::span<const Letter> letters) const {
        std::vector<Product<Element>> batch;
        for (const Letter& letter : letters) {
            for (std::size_t i = 0; i < variant_.bases; ++i) {
                batch.push_back({{g(i), letter.coins[i]}});
            }
            Product<Element>& pad = batch.emplace_back();
            for (std::size_t j = 0; j < variant_.coins; ++j) pad.push_back({h(j), letter.coins[j]});
        }
        const Elements<G> results = group_.products(batch);
        auto next = results.begin();
        std::vector<Bytes> masked;
        for (const Letter& letter : letters) {
            Bytes& bytes = masked.emplace_back();
            for (std::size_t i = 0; i < variant_.bases; ++i)
                append_encoding(group_, *next++, bytes);
            append_encoding(group_, group_.multiply(letter.message, *next++), bytes);
            ct::declassify(bytes); // they are the start of the ciphertext
        }
        return masked;
    }

    /// The v of each letter. Raising d_j to alpha first is cheap where alpha is short.
    Elements<G> tag(std::span<const Letter> letters, std::span<const Bytes> masked) const {
        std::deque<Scalar> alphas;
        std::vector<Product<Element>> batch;
        for (const Bytes& bytes : masked) {
            const Scalar& alpha = alphas.emplace_back(challenge(group_.scalars(), bytes));
            for (std::size_t j = 0; j < variant_.coins; ++j) batch.push_back({{d(j), alpha}});
        }
        Elements<G> bases = group_.products(batch);
        batch.clear();
        auto base = bases.begin();
        for (const Letter& letter : letters) {
            Product<Element>& v = batch.emplace_back();
            for (std::size_t j = 0; j < variant_.coins; ++j, ++base) {
                *base = group_.multiply(c(j), *base);
                v.push_back({*base, letter.coins[j]});
            }
        }
        return group_.products(batch);
    }

    const G& group_;
    Variant variant_;
    Elements<G> key_;
};

/// The group must outlive it.
template <PrimeOrderGroup G>
class Receiver {
public:
    using Element = typename G::Element;

    struct Ciphertext {
        Elements<G> elements;
        Scalar alpha;

        [[nodiscard]] const Element& u(std::size_t i) const { return elements[i]; }
        [[nodiscard]] const Element& e() const { return elements[elements.size() - 2]; }
        [[nodiscard]] const Element& v() const { return elements.back(); }
    };

    /// `message` counts only where `valid` is set.
    struct Opened {
        ct::Mask valid;
        Element message;
    };

    Receiver(const G& group, const Variant& variant, Exponents key)
        : group_(group), variant_(variant), key_(std::move(key)) {}

    /// Empty unless every element is canonical and of the group, which anyone can check.
    [[nodiscard]] std::optional<Ciphertext> parse(ByteView bytes) const {
        auto elements = decode_elements(group_, bytes, variant_.ciphertext_elements());
        if (!elements) return std::nullopt;
        const ByteView hashed = bytes.first(bytes.size() - group_.encoded_size());
        return Ciphertext{std::move(*elements), challenge(group_.scalars(), hashed)};
    }

    [[nodiscard]] ct::Mask verify(const Ciphertext& ciphertext) const {
        Work work;
        plan_verification(ciphertext, work);
        return verdict(ciphertext, group_.products(work.batch));
    }

    /// Safe to use only where verify accepts.
    [[nodiscard]] Element recover(const Ciphertext& ciphertext) const {
        return group_.multiply(ciphertext.e(), product(group_, unmasking(ciphertext)));
    }

    /// Both steps for every ciphertext, as one batch.
    [[nodiscard]] std::vector<Opened> decrypt(std::span<const Ciphertext> ciphertexts) const {
        Work work;
        for (const Ciphertext& ciphertext : ciphertexts) {
            plan_verification(ciphertext, work);
            work.batch.push_back(unmasking(ciphertext));
        }
        const Elements<G> results = group_.products(work.batch);
        const std::size_t each = variant_.bases - variant_.keyed + 2;
        std::vector<Opened> opened;
        for (std::size_t n = 0; n < ciphertexts.size(); ++n) {
            const auto own = std::span(results).subspan(n * each, each);
            opened.push_back(
                {verdict(ciphertexts[n], own), group_.multiply(ciphertexts[n].e(), own.back())});
        }
        return opened;
    }

private:
    struct Work {
        std::vector<Product<Element>> batch;
        std::deque<Scalar> exponents; // a deque, since the batch refers to them as it grows
    };

    /// Plans what v must be, then each u_i that has no exponents of its own. Checking u_2 against
    /// u_1^w_2 directly takes three powers in all, where the original decryption takes four.
    void plan_verification(const Ciphertext& ciphertext, Work& work) const {
        const ScalarField& field = group_.scalars();
        Product<Element>& v = work.batch.emplace_back();
        for (std::size_t i = 0; i < variant_.keyed; ++i) {
            work.exponents.push_back(
                field.add(key_.x[i], field.multiply(ciphertext.alpha, key_.y[i])));
            v.push_back({ciphertext.u(i), work.exponents.back()});
        }
        for (std::size_t i = variant_.keyed; i < variant_.bases; ++i) {
            work.batch.push_back({{ciphertext.u(0), key_.w[i]}});
        }
    }

    ct::Mask verdict(const Ciphertext& ciphertext, std::span<const Element> expected) const {
        ct::Mask valid = group_.equal(ciphertext.v(), expected[0]);
        for (std::size_t i = variant_.keyed; i < variant_.bases; ++i) {
            valid &= group_.equal(ciphertext.u(i), expected[1 + i - variant_.keyed]);
        }
        return valid;
    }

    Product<Element> unmasking(const Ciphertext& ciphertext) const {
        Product<Element> powers;
        for (std::size_t i = 0; i < variant_.keyed; ++i) {
            powers.push_back({ciphertext.u(i), key_.z[i]});
        }
        return powers;
    }

    const G& group_;
    Variant variant_;
    Exponents key_;
};

} // namespace pkx::cramer_shoup
