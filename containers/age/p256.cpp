#include "containers/age/p256.hpp"

#include "core/libcrypto.hpp"

namespace pkx::age::p256 {
namespace {

constexpr int coordinate_size = 32;

using Number = Owned<BIGNUM>;
using Point = Owned<EC_POINT>;

/// The direct interface, since EVP would first start a provider, which takes over a millisecond.
class Curve {
public:
    /// Null unless it is on the curve.
    [[nodiscard]] Point decode(ByteView encoded) const {
        Point point = new_point();
        if (EC_POINT_oct2point(group_.get(), point.get(), encoded.data(), encoded.size(),
                               nullptr) != 1) {
            point.reset();
        }
        return point;
    }

    [[nodiscard]] Bytes encode(const Point& point) const {
        Bytes encoded(uncompressed_size);
        require_libcrypto(EC_POINT_point2oct(group_.get(), point.get(),
                                             POINT_CONVERSION_UNCOMPRESSED, encoded.data(),
                                             encoded.size(), nullptr) == encoded.size());
        return encoded;
    }

    /// Only a candidate that is thrown away takes another path.
    [[nodiscard]] Number draw_scalar(Rng& rng) const {
        Number scalar = new_secret();
        do {
            const auto coins = rng.draw<Secret<struct ScalarRole>>();
            require_libcrypto(BN_bin2bn(coins.view().data(), coordinate_size, scalar.get()) !=
                              nullptr);
        } while (BN_is_zero(scalar.get()) != 0 ||
                 BN_cmp(scalar.get(), EC_GROUP_get0_order(group_.get())) >= 0);
        return scalar;
    }

    /// Of the generator, if `base` is null. A single product is libcrypto's constant-time case, on
    /// which its own ECDH rests.
    [[nodiscard]] Point multiple(const Number& scalar, const EC_POINT* base = nullptr) const {
        Point product = new_point();
        require_libcrypto(EC_POINT_mul(group_.get(), product.get(),
                                       base == nullptr ? scalar.get() : nullptr, base,
                                       base == nullptr ? nullptr : scalar.get(), nullptr) == 1);
        return product;
    }

    [[nodiscard]] SecretBytes x_of(const Point& point) const {
        const Number x = new_secret();
        SecretBytes bytes(coordinate_size);
        require_libcrypto(EC_POINT_get_affine_coordinates(group_.get(), point.get(), x.get(),
                                                          nullptr, nullptr) == 1 &&
                          BN_bn2binpad(x.get(), bytes.data(), coordinate_size) == coordinate_size);
        return bytes;
    }

private:
    [[nodiscard]] Point new_point() const {
        return own(EC_POINT_new(group_.get()), EC_POINT_clear_free);
    }
    [[nodiscard]] static Number new_secret() {
        Number number = own(BN_new(), BN_clear_free);
        BN_set_flags(number.get(), BN_FLG_CONSTTIME);
        return number;
    }

    Owned<EC_GROUP> group_ = own(EC_GROUP_new_by_curve_name(NID_X9_62_prime256v1), EC_GROUP_free);
};

} // namespace

PublicKey::PublicKey(ByteView encoded) {
    // libcrypto would also take the point at infinity, and a third, "hybrid" spelling.
    const bool is_spelled_right =
        encoded.size() == compressed_size ||
        (encoded.size() == uncompressed_size && encoded[0] == POINT_CONVERSION_UNCOMPRESSED);
    const Curve curve;
    const Point point = curve.decode(encoded);
    if (!is_spelled_right || !point) throw damaged("the key is not a point of P-256");
    point_ = curve.encode(point);
}

PublicKey::Agreement PublicKey::agree(Rng& rng) const {
    const Curve curve;
    const Point theirs = curve.decode(point_);
    require_libcrypto(theirs != nullptr);
    const Number ephemeral = curve.draw_scalar(rng);
    return {curve.encode(curve.multiple(ephemeral)),
            curve.x_of(curve.multiple(ephemeral, theirs.get()))};
}

} // namespace pkx::age::p256
