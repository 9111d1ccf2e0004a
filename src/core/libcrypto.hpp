// OpenSSL's libcrypto, which is loaded when one of its functions is first called. Most runs call
// none, and merely linking it would add a third to their time on a small file.
//
// Each function in the list below gets a namesake in this namespace, which calls find first. One
// that is missing from the list fails to link.
#pragma once

#include "core/error.hpp"

// Only the direct interface has Blowfish's key schedule.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/blowfish.h>
#include <openssl/core_names.h>
#include <openssl/decoder.h>
#include <openssl/ec.h>
#include <openssl/evp.h>
#include <openssl/param_build.h>
#include <openssl/rsa.h>

#include <array>
#include <memory>

namespace pkx {

/// For calls that no input can make fail.
void require_libcrypto(bool succeeded);

template <class Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;

template <class Object>
Owned<Object> own(Object* object, typename Owned<Object>::deleter_type release) {
    require_libcrypto(object != nullptr);
    return {object, release};
}

[[nodiscard]] void* libcrypto_function(const char* name);

/// A function's name, as a template argument.
template <std::size_t N>
struct SymbolName {
    consteval explicit SymbolName(const char (&name)[N]) : text(std::to_array(name)) {}
    std::array<char, N> text;
};

template <SymbolName name, class Signature>
struct LoadedLate;

template <SymbolName name, class Result, class... Parameters>
struct LoadedLate<name, Result(Parameters...)> {
    using Pointer = Result (*)(Parameters...);

    Result operator()(Parameters... arguments) const { return Pointer(*this)(arguments...); }

    operator Pointer() const { // NOLINT(*-explicit-*): it stands in for a function
        static const auto loaded = reinterpret_cast<Pointer>(libcrypto_function(name.text.data()));
        return loaded;
    }
};

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares the name
#define PKX_LATE(name) inline constexpr LoadedLate<SymbolName(#name), decltype(::name)> name{};
// NOLINTBEGIN(readability-identifier-naming)
PKX_LATE(BF_encrypt)
PKX_LATE(BN_CTX_free)
PKX_LATE(BN_CTX_secure_new)
PKX_LATE(BN_bin2bn)
PKX_LATE(BN_bn2bin)
PKX_LATE(BN_bn2binpad)
PKX_LATE(BN_clear_free)
PKX_LATE(BN_cmp)
PKX_LATE(BN_div)
PKX_LATE(BN_free)
PKX_LATE(BN_is_zero)
PKX_LATE(BN_mul)
PKX_LATE(BN_new)
PKX_LATE(BN_num_bits)
PKX_LATE(BN_secure_new)
PKX_LATE(BN_set_flags)
PKX_LATE(BN_sub)
PKX_LATE(BN_value_one)
PKX_LATE(EC_GROUP_free)
PKX_LATE(EC_GROUP_get0_order)
PKX_LATE(EC_GROUP_new_by_curve_name)
PKX_LATE(EC_POINT_clear_free)
PKX_LATE(EC_POINT_get_affine_coordinates)
PKX_LATE(EC_POINT_mul)
PKX_LATE(EC_POINT_new)
PKX_LATE(EC_POINT_oct2point)
PKX_LATE(EC_POINT_point2oct)
PKX_LATE(EVP_BytesToKey)
PKX_LATE(EVP_CIPHER_CTX_ctrl)
PKX_LATE(EVP_CIPHER_CTX_free)
PKX_LATE(EVP_CIPHER_CTX_new)
PKX_LATE(EVP_CIPHER_CTX_set_padding)
PKX_LATE(EVP_CIPHER_fetch)
PKX_LATE(EVP_CIPHER_free)
PKX_LATE(EVP_DecodeBlock)
PKX_LATE(EVP_DecryptFinal_ex)
PKX_LATE(EVP_DecryptInit_ex2)
PKX_LATE(EVP_DecryptUpdate)
PKX_LATE(EVP_DigestSign)
PKX_LATE(EVP_DigestSignInit)
PKX_LATE(EVP_DigestSignInit_ex)
PKX_LATE(EVP_DigestVerify)
PKX_LATE(EVP_DigestVerifyInit)
PKX_LATE(EVP_DigestVerifyInit_ex)
PKX_LATE(EVP_EncodeBlock)
PKX_LATE(EVP_MD_CTX_free)
PKX_LATE(EVP_MD_CTX_new)
PKX_LATE(EVP_MD_CTX_reset)
PKX_LATE(EVP_PKEY_CTX_free)
PKX_LATE(EVP_PKEY_CTX_new_from_name)
PKX_LATE(EVP_PKEY_CTX_new_from_pkey)
PKX_LATE(EVP_PKEY_CTX_set_group_name)
PKX_LATE(EVP_PKEY_CTX_set_kem_op)
PKX_LATE(EVP_PKEY_CTX_set_rsa_keygen_bits)
PKX_LATE(EVP_PKEY_decapsulate)
PKX_LATE(EVP_PKEY_decapsulate_init)
PKX_LATE(EVP_PKEY_decrypt)
PKX_LATE(EVP_PKEY_decrypt_init_ex)
PKX_LATE(EVP_PKEY_derive)
PKX_LATE(EVP_PKEY_derive_init)
PKX_LATE(EVP_PKEY_derive_set_peer_ex)
PKX_LATE(EVP_PKEY_encapsulate)
PKX_LATE(EVP_PKEY_encapsulate_init)
PKX_LATE(EVP_PKEY_encrypt)
PKX_LATE(EVP_PKEY_encrypt_init_ex)
PKX_LATE(EVP_PKEY_free)
PKX_LATE(EVP_PKEY_fromdata)
PKX_LATE(EVP_PKEY_fromdata_init)
PKX_LATE(EVP_PKEY_generate)
PKX_LATE(EVP_PKEY_get_bn_param)
PKX_LATE(EVP_PKEY_get_raw_private_key)
PKX_LATE(EVP_PKEY_get_size)
PKX_LATE(EVP_PKEY_keygen_init)
PKX_LATE(EVP_PKEY_todata)
PKX_LATE(EVP_md5)
PKX_LATE(OSSL_DECODER_CTX_free)
PKX_LATE(OSSL_DECODER_CTX_new_for_pkey)
PKX_LATE(OSSL_DECODER_from_data)
PKX_LATE(OSSL_PARAM_BLD_free)
PKX_LATE(OSSL_PARAM_BLD_new)
PKX_LATE(OSSL_PARAM_BLD_push_BN)
PKX_LATE(OSSL_PARAM_BLD_to_param)
PKX_LATE(OSSL_PARAM_construct_end)
PKX_LATE(OSSL_PARAM_construct_octet_string)
PKX_LATE(OSSL_PARAM_construct_utf8_string)
PKX_LATE(OSSL_PARAM_free)
PKX_LATE(OpenSSL_version)
// NOLINTEND(readability-identifier-naming)
#undef PKX_LATE

} // namespace pkx
